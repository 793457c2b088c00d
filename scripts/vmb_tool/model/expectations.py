"""A site's known failures: one a line, as `field=pattern` words that must all match."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import VmbError
from .outcomes import Outcome
from .programs import Program
from .records import Record, read_text

Facts = Mapping[str, str]  # of one case: the name and text of each field that it has

_RENAMED = {"benchmark": "program", "datatype": "type"}


def _fact_name(name: str) -> str:
    return _RENAMED.get(name, name).replace("-", "_")


def fact_names(programs: Iterable[Program]) -> list[str]:
    own = (_fact_name(name) for one in programs for name in (*one.fields, *one.settings))
    return list(dict.fromkeys(["library", "kind", "size", "algorithm", *own]))


def facts_from(case: Record, library: str, kind: str) -> Facts:
    """`case` has the fields and settings that identify a result."""
    values = {"library": library, "kind": kind, **case, "op": case.get("user_op") or case.get("op")}
    return {
        _fact_name(name): str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in values.items()
        if value is not None
    }


def facts_of(outcome: Outcome, library: str) -> Facts:
    return facts_from(outcome.fields, library, outcome.kind.value)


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
        given, _, values = word.partition("=")
        name = _fact_name(given.lower())
        if not values or (fields and name not in fields):
            raise VmbError(f"{place}: '{word}' is not FIELD=PATTERN; fields: {', '.join(fields)}")
        patterns.setdefault(name, []).extend(map(_bare, values.split(",")))
    return Expectation(place, patterns) if patterns else None


def read_expectations(path: Path, fields: Collection[str] = ()) -> list[Expectation]:
    lines = enumerate(read_text(path).splitlines(), 1)
    parsed = (parse_expectation(line, f"{path}:{number}", fields) for number, line in lines)
    return list(filter(None, parsed))
