"""The options of every command that launches programs."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..option_types import count, some_of
from .jobs import MEMORY_KINDS


def add_programs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--programs",
        type=Path,
        metavar="DIR",
        help="build tree or installation prefix (default: the one that vmb is part of)",
    )


def add_launch_options(parser: argparse.ArgumentParser, timeout: int) -> None:
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="a new folder for results, or that of an unfinished run (default: a new one)",
    )
    add(
        "--launcher",
        metavar="COMMAND",
        help="such as 'srun -n {ranks}' (default: $MPIEXEC, srun in a Slurm job, or mpiexec)",
    )
    add_programs_option(parser)
    add(
        "--memory",
        type=some_of(MEMORY_KINDS),
        default=["host"],
        metavar="KIND,...",
        help=f"any of {', '.join(MEMORY_KINDS)} (default: host)",
    )
    add(
        "--timeout",
        type=count,
        default=timeout,
        metavar="SECONDS",
        help="a launch with no progress for this long has hung (default: %(default)s)",
    )
    add("--dry-run", action="store_true", help="print the commands and run nothing")
