"""The options of `vmb links`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from ..launch.options import add_launch_options
from ..option_types import count, duration, percent, some_of

DEFAULT_THRESHOLD = 50.0
_CALLS = ("send", "put", "get", "accumulate")


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--ranks",
        type=count,
        default=os.environ.get("SLURM_NTASKS"),
        metavar="N",
        help="to launch (default: the tasks of the Slurm job)",
    )
    add(
        "--by",
        type=lambda text: text.strip().lower(),
        choices=("node", "rank"),
        default="node",
        help="what is paired (default: node)",
    )
    add(
        "--via",
        type=some_of(_CALLS),
        default=["send"],
        metavar="CALL,...",
        help=f"any of {', '.join(_CALLS)} (default: send)",
    )
    add("--serial", action="store_true", help="run one pair at a time")
    add("--sample", type=count, metavar="N", help="give each only N partners")
    add("--duration", type=duration, default=0, metavar="TIME", help="repeat for 90s, 10m or 1h")
    add(
        "--threshold",
        type=percent,
        default=DEFAULT_THRESHOLD,
        metavar="PERCENT",
        help="a link is slow if its windows take this much longer than is typical (default: 50)",
    )
    add(
        "--from",
        dest="records",
        type=Path,
        metavar="RESULTS",
        help="launch nothing, and judge records of osu_all_pairs without a retest",
    )
    add_launch_options(parser, 120)
