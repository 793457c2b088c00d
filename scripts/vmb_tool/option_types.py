"""The kinds of value that options take, each known by its placeholder."""

import math
import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(text.lower().replace(",", " ").split())) or [text]


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def read(text: str) -> list[str]:
        for word in _items(text):
            if word not in choices:
                raise ArgumentTypeError(f"'{word}' is not one of {', '.join(choices)}")
        return _items(text)

    return read


def _counts(text: str) -> list[int]:
    return [_count(item) for item in _items(text)]


def percent(text: str) -> float:
    try:
        value = float(text.strip().removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ArgumentTypeError(f"'{text}' is not a percentage such as 5 or 2.5%")
    return value


def seed(text: str) -> int:
    if not text.strip().isdecimal():
        raise ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def _duration(text: str) -> float:
    """In seconds."""
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) *([smh])", text.strip().lower())
    if not parts or float(parts[1]) == 0:
        raise ArgumentTypeError(f"'{text}' is not a time such as 90s, 10m or 1.5h")
    return float(parts[1]) * {"s": 1, "m": 60, "h": 3600}[parts[2]]


_KINDS: dict[str, Callable[[str], object]] = {
    **{"N": _count, "SECONDS": _count, "N,...": _counts, "PERCENT": percent, "TIME": _duration},
    **dict.fromkeys(("DIR", "FILE", "FOLDER", "RESULTS"), Path),
}


@dataclass(frozen=True)
class Adder:
    parser: Any  # or a group of its options

    def __call__(self, usage: str, meaning: str, usual: str = "", **more: Any) -> None:
        """`usage` is like '--large' or '-m --sizes SIZES', or 'names PROGRAM' for a plain word."""
        *names, placeholder = words = usage.split()
        if placeholder.startswith("-"):
            names, more = words, {"action": "store_true"}
        else:
            more = {"metavar": placeholder, "type": _KINDS.get(placeholder, str), **more}
        if usual:
            meaning, more = f"{meaning} (default: {usual})", {"default": usual, **more}
        self.parser.add_argument(*names, help=meaning, **more)
