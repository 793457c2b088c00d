"""A program's options, as its --help lists them."""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import NamedTuple

import build

_ENTRY = re.compile(r"^  (?:-(.), )?--([a-z0-9-]+)(.*)\n((?: {3,}.*\n)*)", re.MULTILINE)


class Option(NamedTuple):
    name: str
    letter: str | None
    argument: str  # none, required or attached
    default: str | None


@functools.cache
def options_of(program: Path) -> dict[str, Option]:
    options = {}
    for letter, name, placeholder, text in _ENTRY.findall(build.answer_to(program, "--help")):
        argument = {"": "none", " ": "required", "[": "attached"}[placeholder[:1]]
        default = re.search(r"Default: (\S+)\.$", " ".join(text.split()))
        options[name] = Option(name, letter or None, argument, default[1] if default else None)
    return options
