"""The options of `vmb sweep`."""

from __future__ import annotations

import argparse

from ..launch.options import add_launch_options
from ..option_types import count, counts


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="+", metavar="PROGRAM", help="a program, a pattern or a family")
    add("-m", "--sizes", metavar="SIZES", help="as the programs' -m: 1:4M, or 8,4k,1M")
    add("--ranks", type=counts, default=[2], metavar="N,...", help="rank counts (default: 2)")
    add(
        "--vary",
        action="append",
        default=[],
        metavar="OPTION=A,B",
        help="a launch for each value of a program option (on,off for a flag), or of a variable "
        "such as UCX_TLS or env:NAME (inherit leaves it as it is; | parts values that have commas)",
    )
    add("--repeat", type=count, default=1, metavar="N", help="launch everything N times")
    add_launch_options(parser, 600)
