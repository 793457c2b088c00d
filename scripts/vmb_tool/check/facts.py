"""What a line of known failures can say about an outcome."""

from __future__ import annotations

from ..launch.outcomes import Outcome
from .expectations import Facts

_RENAMED = ("benchmark", "datatype")  # to `program` and `type`


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "-" if value is None else str(value)


def facts_of(outcome: Outcome, library: str) -> Facts:
    job, case = outcome.job, outcome.case
    facts = {
        **dict.fromkeys(("size", "window", "sync")),
        **{name: value for name, value in case.fields.items() if name not in _RENAMED},
        "library": library,
        "kind": outcome.kind.value,
        "program": job.program.name,
        "op": case.user_op or case.op,
        "type": case.datatype,
        "ranks": job.ranks,
        "memory": job.memory,
    }
    return {name: _text(value) for name, value in facts.items()}
