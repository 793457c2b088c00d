"""The options of `vmb bundle`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from ..option_types import count


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the results of vmb check")
    add("id", metavar="ID", help="a finding's id, or a part of it that no other has")
    add("--out", type=Path, metavar="DIR", help="a new folder (default: named after the id)")
    add(
        "--cc",
        default=os.environ.get("MPICC") or "mpicc",
        metavar="COMMAND",
        help="the library's C compiler (default: $MPICC, or mpicc)",
    )
    add(
        "--launcher",
        dest="other_launcher",
        metavar="COMMAND",
        help="such as 'srun -n {ranks}' (default: that of the check)",
    )
    add(
        "--timeout",
        type=count,
        default=20,
        metavar="SECONDS",
        help="a program that runs for this long has hung (default: %(default)s)",
    )
