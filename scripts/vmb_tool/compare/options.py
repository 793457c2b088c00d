"""The options of `vmb compare`."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

from ..errors import VmbError
from ..option_types import count, counts, percent

DEFAULT_THRESHOLD = 5.0


def _risk(text: str) -> float:
    if not 0 < percent(text) < 50:
        raise argparse.ArgumentTypeError(f"'{text}' is not above 0 and below 50%")
    return percent(text)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sets",
        nargs="+",
        metavar="SET",
        help="folder, records or OMB's text output; with --run, a program, pattern or family",
    )
    # These keep the abbreviations that later options would make ambiguous.
    add("--h", action="help", help=argparse.SUPPRESS)
    add("--t", dest="threshold", type=percent, default=argparse.SUPPRESS, help=argparse.SUPPRESS)
    add("--by", metavar="TRAIT", help="compare within one set by memory, sync, window, ...")
    add(
        "--threshold",
        type=percent,
        default=DEFAULT_THRESHOLD,
        metavar="PERCENT",
        help="the smallest slowdown that counts (default: 5)",
    )
    add("--html", type=Path, metavar="FILE", help="also write one self-contained page")
    add("--csv", type=Path, metavar="FILE", help="also write the rows as CSV")
    add("--all-rows", action="store_true", help="print the tables of two checks too")
    _add_run_options(parser.add_argument_group("launching both sides").add_argument)


def _add_run_options(add: Callable[..., object]) -> None:
    add("--run", action="store_true", help="launch A and B in turns until each row is decided")
    add("--launchers", nargs=2, metavar=("A", "B"), help="each such as 'srun -n {ranks}'")
    add("--programs", nargs=2, type=Path, metavar=("A", "B"), help="build trees or prefixes")
    add("-m", "--sizes", metavar="SIZES", help="as the programs' -m")
    add("--ranks", type=counts, default=[2], metavar="N,...", help="rank counts (default: 2)")
    add("--seconds", type=count, default=300, metavar="N", help="time budget (default: 300)")
    add(
        "--risk",
        type=_risk,
        default=1.0,
        metavar="PERCENT",
        help="the chance of any false regression in the table (default: 1)",
    )
    add("--timeout", type=count, default=600, metavar="SECONDS", help="as for sweep")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="gets a folder of results for each side (default: a new one)",
    )


def require_run_for_its_options(arguments: argparse.Namespace) -> None:
    if arguments.run and arguments.by:
        raise VmbError("--run makes its own two sides, so it takes no --by")
    for name in ("launchers", "programs", "sizes"):
        if getattr(arguments, name) and not arguments.run:
            raise VmbError(f"--{name} needs --run")
