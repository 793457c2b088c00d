"""What a line of known failures can say about a case."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..launch.outcomes import Outcome
from ..launch.programs import Program
from ..results.records import Record

Facts = Mapping[str, str]  # of one case: the name and text of each field that it has

_RENAMED = {"benchmark": "program", "datatype": "type"}


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def fact_names(programs: Iterable[Program]) -> list[str]:
    own = (_RENAMED.get(name, name) for program in programs for name in program.fields)
    return list(dict.fromkeys(["library", "kind", "size", "algorithm", *own]))


def facts_from(case: Record, library: str, kind: str) -> Facts:
    """`case` has the fields that identify a result."""
    values: Record = {"library": library, "kind": kind}
    values |= {_RENAMED.get(name, name): value for name, value in case.items()}
    values["op"] = case.get("user_op") or values.get("op")
    return {name: _text(value) for name, value in values.items() if value is not None}


def facts_of(outcome: Outcome, library: str) -> Facts:
    return facts_from(outcome.fields, library, outcome.kind.value)
