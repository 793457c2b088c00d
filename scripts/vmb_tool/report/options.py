"""The options of `vmb report`."""

from __future__ import annotations

import argparse
from pathlib import Path


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="folder, records or OMB's text output")
    add("--html", type=Path, metavar="FILE", help="write one self-contained page")
    add("--png", type=Path, metavar="DIR", help="write the plots")
    add("--csv", type=Path, metavar="FILE", help="write every row")
