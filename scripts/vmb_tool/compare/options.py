"""The options of `vmb compare`."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..option_types import percent


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sets", nargs="+", type=Path, metavar="SET", help="folder, records or OMB's text output")
    add("--by", metavar="TRAIT", help="compare within one set by memory, sync, window, ...")
    add(
        "--threshold",
        type=percent,
        default=5.0,
        metavar="PERCENT",
        help="the smallest slowdown that counts (default: 5)",
    )
    add("--csv", type=Path, metavar="FILE", help="also write the rows as CSV")
