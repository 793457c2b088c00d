"""The options of `vmb check`."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..algorithms.options import add_variable_option
from ..launch.options import add_launch_options
from ..option_types import counts, duration, seed


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="PROGRAM", help="programs, patterns or families (default: all)")
    add(
        "--ranks",
        type=counts,
        metavar="N,...",
        help="the smallest runs the whole matrix, the others a part "
        "(default: 2,3,4; with --algorithms also 6)",
    )
    add("--large", action="store_true", help="add transfers past 2 GiB")
    add(
        "--soak",
        type=duration,
        metavar="TIME",
        help="in place of the matrix, run random combinations of options for 90s, 10m or 1h",
    )
    add(
        "--algorithms",
        action="store_true",
        help="in place of the matrix, force each algorithm in turn",
    )
    add_variable_option(parser)
    add("--seed", type=seed, metavar="N", help="of a soak (default: a new one, which is printed)")
    add("--dir", type=Path, metavar="DIR", help="where MPI-IO writes its files (default: here)")
    add("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    add("--expect", type=Path, metavar="FILE", help="known failures, which leave the status at 0")
    add_launch_options(parser, 20)
