"""A site's known failures: one a line, as `field=pattern` words that must all match."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import VmbError
from ..results.records import read_text
from .facts import Facts


def _bare(text: str) -> str:
    return re.sub(r"^(mpi|osu)_", "", text.strip().lower())


@dataclass(frozen=True)
class Expectation:
    place: str
    patterns: dict[str, list[str]]

    def allows(self, name: str, value: str) -> bool:
        patterns, parts = self.patterns.get(name, ["*"]), value.count(",") + 1
        # A value with commas of its own, as in buffer_offset=8,16, was read as several patterns.
        joined = (",".join(patterns[n : n + parts]) for n in range(0, len(patterns), parts))
        return any(fnmatchcase(_bare(value), one) for one in (*patterns, *joined))

    def is_about(self, facts: Facts) -> bool:
        """The case is one of this line's, whatever became of it."""
        names = self.patterns.keys() - {"kind"}
        return all(self.allows(name, facts.get(name, "-")) for name in names)

    def matches(self, facts: Facts) -> bool:
        return self.is_about(facts) and self.allows("kind", facts.get("kind", "-"))


def parse_expectation(line: str, place: str, fields: Collection[str] = ()) -> Expectation | None:
    """With `fields`, no others are allowed."""
    try:
        words = shlex.split(re.sub(r"\s*([=,])\s*", r"\1", line), comments=True)
    except ValueError as error:
        raise VmbError(f"{place}: {error}") from error
    patterns: dict[str, list[str]] = {}
    for word in words:
        name, _, values = word.partition("=")
        if not values or (fields and name.lower() not in fields):
            raise VmbError(f"{place}: '{word}' is not FIELD=PATTERN; fields: {', '.join(fields)}")
        patterns.setdefault(name.lower(), []).extend(map(_bare, values.split(",")))
    return Expectation(place, patterns) if patterns else None


def read_expectations(path: Path, fields: Collection[str] = ()) -> list[Expectation]:
    lines = enumerate(read_text(path).splitlines(), 1)
    parsed = (parse_expectation(line, f"{path}:{number}", fields) for number, line in lines)
    return list(filter(None, parsed))


def _listed(values: Iterable[str]) -> str:
    """A file's name may hold what a line or a pattern gives a meaning."""
    return ",".join(dict.fromkeys(re.sub(r"[,\n\[]", "?", value) for value in values))


def suggest(groups: Iterable[Sequence[Facts]]) -> str:
    """A file for --expect that accepts these cases, at any size and rank count."""
    lines = ["# For vmb check --expect. Keep the lines of the failures that you accept."]
    for facts in groups:
        names = dict.fromkeys(
            name for one in facts for name in one if name not in ("size", "ranks")
        )
        values = {name: _listed(one.get(name, "-") for one in facts) for name in names}
        lines.append(" ".join(f"{name}={shlex.quote(text)}" for name, text in values.items()))
    return "\n".join(lines) + "\n"
