"""The options of `vmb compare`."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..option_types import percent

DEFAULT_THRESHOLD = 5.0


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sets", nargs="+", type=Path, metavar="SET", help="folder, records or OMB's text output")
    # Keeps the abbreviation of --help that --html would make ambiguous.
    add("--h", action="help", help=argparse.SUPPRESS)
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
