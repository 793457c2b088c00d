"""The options of `vmb tune`."""

from __future__ import annotations

import argparse

from ..launch.options import add_launch_options
from ..option_types import count, counts, duration, percent


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "names",
        nargs="*",
        metavar="PROGRAM",
        help="collectives (default: all that rules can steer)",
    )
    add(
        "--ranks", type=counts, required=True, metavar="N,...", help="the rules hold for only these"
    )
    add("-m", "--sizes", default="4:1M:4", help="as the programs' -m (default: %(default)s)")
    add(
        "--budget",
        type=duration,
        default="30m",
        metavar="TIME",
        help="start no round of candidates after this long (default: %(default)s)",
    )
    add(
        "--rounds",
        type=count,
        default=9,
        metavar="N",
        help="launches of each candidate, and of the result (default: 9)",
    )
    add(
        "--threshold",
        type=percent,
        default=5.0,
        metavar="PERCENT",
        help="the smallest gain that counts (default: 5)",
    )
    add_launch_options(parser, 20)
