"""Folds thousands of failed cases into a few findings, by what they have in common."""

from __future__ import annotations

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..launch.jobs import on_memory
from ..launch.outcomes import EARLY_ENDS, FAILURES, Kind, Outcome
from .confirm import Evidence
from .findings import HEADINGS, KNOWN, Finding, finding_id

_OP_CLASSES = {
    "logical ops": ("MPI_LAND", "MPI_LOR", "MPI_LXOR"),
    "bitwise ops": ("MPI_BAND", "MPI_BOR", "MPI_BXOR"),
    "MAX and MIN": ("MPI_MAX", "MPI_MIN"),
    "SUM and PROD": ("MPI_SUM", "MPI_PROD"),
}
CLASS_OF_OP = {op: name for name, ops in _OP_CLASSES.items() for op in ops}
PAIR_TYPES = (
    "MPI_2INT",
    *(f"MPI_{value}_INT" for value in ("SHORT", "LONG", "FLOAT", "DOUBLE", "LONG_DOUBLE")),
)
_WINDOW = re.compile(r"(?<=with window )\w+")
_LONGEST_LIST = 12

Groups = dict[tuple[Kind, str], list[Outcome]]


def _plain_reason(outcome: Outcome) -> str:
    return re.sub(r"^osu_\w+: (rank \d+: )?", "", outcome.reason)


def subject_of(outcome: Outcome, op_matters: bool = False, job_mostly_right: bool = True) -> str:
    job, case = outcome.job, outcome.case
    if outcome.subject:
        return outcome.subject
    if outcome.kind in (Kind.UNSUPPORTED, Kind.NOT_RUN):
        return re.sub(r"\d{3,}", "...", _plain_reason(outcome)) or "skipped by the program"
    where = on_memory(job.memory)
    if case.user_op:
        return f"user ops in {job.topic.removesuffix(' in place')}{where}"
    if case.op and case.datatype in PAIR_TYPES and job_mostly_right:
        return f"pair types in {job.program.family} calls{where}"
    if case.op in CLASS_OF_OP and op_matters:
        return f"{CLASS_OF_OP[case.op or '']} in {job.program.family} calls{where}"
    query = case.fields.get("check") if outcome.result else None
    return f"{job.topic or job.program.name}{f', {query}' if query else ''}{where}"


def _merge_windows(groups: Groups) -> Groups:
    """The same cases failing on several kinds of window are one fault."""
    alike = defaultdict(list)
    for (kind, subject), members in groups.items():
        cases = frozenset(one.case.apart_from("window", "sync") for one in members)
        alike[kind, _WINDOW.sub("", subject), cases].append(subject)
    merged: Groups = {}
    for (kind, _, _), subjects in alike.items():
        windows = " or ".join(name for subject in subjects for name in _WINDOW.findall(subject))
        members = [one for subject in subjects for one in groups[kind, subject]]
        merged[kind, _WINDOW.sub(windows, subjects[0])] = members
    return merged


def _one_fault(subject: str, outcome: Outcome) -> str:
    """Tells apart the faults that libraries are known to have side by side."""
    case, mismatch = outcome.case, (outcome.result or {}).get("mismatch")
    if subject.startswith("MAX and MIN"):
        sign = "unsigned" if re.match("MPI_U(NSIGNED|INT)", case.datatype or "") else "signed"
        return subject.replace("MIN", f"MIN of {sign} types", 1)
    if subject.startswith("pair types") and mismatch:
        if "fetched" in str(mismatch.get("what")):
            return f"fetched {subject}"
        return f"{'MAXLOC and MINLOC' if 'LOC' in (case.op or '') else 'copies'} of {subject}"
    return subject


def _scopes_with_right_ops(outcomes: Sequence[Outcome]) -> set[object]:
    """The commands, types and sizes at which a whole class of ops changes data rightly."""
    classes: dict[tuple[object, str], bool] = defaultdict(lambda: True)
    for one in outcomes:
        if one.case.op in CLASS_OF_OP:
            scope = one.job, one.case.datatype, one.case.size
            classes[scope, CLASS_OF_OP[one.case.op]] &= one.kind is Kind.PASSED
    return {scope for (scope, _), is_right in classes.items() if is_right}


def group(outcomes: Sequence[Outcome]) -> Groups:
    """An op is to blame where most others, or a class of them, are right on the same data."""
    balance: Counter[object] = Counter()
    for one in outcomes:
        for scope in (one.job, (one.job, one.case.datatype, one.case.size)):
            balance[scope] += 1 if one.kind is Kind.PASSED else -1
    with_right_ops = _scopes_with_right_ops(outcomes)
    groups: Groups = defaultdict(list)
    for one in outcomes:
        if one.kind is not Kind.PASSED:
            scope = one.job, one.case.datatype, one.case.size
            op_matters = balance[scope] > 0 or scope in with_right_ops
            op_matters |= "--wrap" in one.job.arguments
            subject = subject_of(one, op_matters, balance[one.job] > 0)
            groups[one.kind, _one_fault(subject, one)].append(one)
    merged = _merge_windows(groups)
    return {key: merged[key] for key in sorted(merged, key=lambda key: list(Kind).index(key[0]))}


def _listed(values: Iterable[object]) -> str:
    words = list(dict.fromkeys(str(value) for value in values if value is not None))
    rest = len(words) - _LONGEST_LIST
    return ", ".join(words) if rest < 2 else f"{', '.join(words[:_LONGEST_LIST])} and {rest} more"


def example_text(outcome: Outcome) -> str:
    mismatch = (outcome.result or {}).get("mismatch")
    if not mismatch:
        reason = _plain_reason(outcome)
        names_case = not outcome.case.fields or f"size {outcome.case.size}" in reason
        return reason if names_case else f"{outcome.case}: {reason}"
    if mismatch.get("wrong_elements") == 0:
        return f"{outcome.case}: {mismatch.get('what')}"
    names = ("index", "inputs", "expected", "observed")
    facts = [f"{name} {mismatch[name]}" for name in names if mismatch.get(name) not in (None, "")]
    return f"{outcome.case}: {mismatch.get('what') or 'data'}, {', '.join(facts)}"


def _call(outcome: Outcome) -> object:
    mismatch = (outcome.result or {}).get("mismatch") or {}
    in_mpi = [call for call in outcome.calls if call.startswith("MPI_")]
    return mismatch.get("call") or (in_mpi[0] if in_mpi else None)


def describe(
    key: tuple[Kind, str], outcomes: Sequence[Outcome], evidence: Evidence | None, known: bool
) -> Finding:
    kind, subject = key
    count = f"{len(outcomes)} case{'s' * (len(outcomes) > 1)}"
    role = "seen in" if outcomes[0].cleared else "programs"
    name = finding_id(kind, subject) if evidence else ""
    details = {"id": name, role: _listed(one.job.program.name for one in outcomes)}
    if evidence:
        details |= {
            "calls": _listed(map(_call, outcomes)),
            "ops": _listed(one.case.user_op or one.case.op for one in outcomes),
            "types": _listed(one.case.datatype for one in outcomes),
            "sizes": _listed(sorted(one.case.size for one in outcomes if one.case.fields)),
            "ranks": _listed(sorted(one.job.ranks for one in outcomes)),
            "windows": _listed(one.case.fields.get("window") for one in outcomes),
            "example": example_text(evidence.outcome),
            "confirmed": evidence.repeats.value,
        }
    elif outcomes[0].subject:
        details["example"] = _plain_reason(outcomes[0])
    names_kind = known or kind in (*EARLY_ENDS, Kind.WARNING)
    return Finding(
        KNOWN if known else HEADINGS[kind],
        f"{subject} ({kind.value}, {count})" if names_kind else f"{subject} ({count})",
        {field: text for field, text in details.items() if text},
        shlex.join(evidence.command) if evidence else "",
        kind in FAILURES and not known,
        kind.value,
        [one.fields for one in (evidence.outcome, *outcomes)] if evidence else [],
        list(evidence.others[:_LONGEST_LIST]) if evidence else [],
        dict(evidence.outcome.job.variables) if evidence else {},
    )
