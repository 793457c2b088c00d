"""What became of a case."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..results.records import Record, Run
from ..results.stops import Ledger, Stop, stop_in
from .jobs import Case, Job

WORK_LEFT = "some cases could not be run"


class Kind(str, enum.Enum):
    WRONG = "wrong"
    ERROR = "error"
    CRASH = "crash"
    HANG = "hang"
    WARNING = "warning"
    UNSUPPORTED = "unsupported"
    NOT_RUN = "not-run"
    PASSED = "passed"


EARLY_ENDS = (Kind.ERROR, Kind.CRASH, Kind.HANG)  # one fault can show as any of these
FAILURES = (Kind.WRONG, *EARLY_ENDS)
FINDINGS = (*FAILURES, Kind.WARNING)  # what is worth repeating


@dataclass(frozen=True)
class Outcome:
    job: Job
    case: Case
    kind: Kind
    result: Record | None = None
    reason: str = ""
    calls: tuple[str, ...] = ()  # in which ranks ended the launch
    skipped: int = 0  # how many of the job's cases its launch left out
    subject: str = ""  # what it is listed under, if not what its job and case suggest
    cleared: bool = False  # it happened in this job, but is not known to be this job's doing
    given_up: bool = False  # not run, because failures like it had ended too many launches
    run: Run | None = field(default=None, compare=False)  # that it is a part of, or ended

    @property
    def fields(self) -> Record:
        """Those of a result record that name its case."""
        job = self.job
        of_job = {"benchmark": job.program.name, "ranks": job.ranks, "memory": job.memory}
        return self.case.fields | of_job | ({"algorithm": job.algorithm} if job.algorithm else {})


def stops_among(outcomes: Iterable[Outcome]) -> list[Stop]:
    stops = []
    for one in outcomes:
        if one.kind in FAILURES and not one.result:
            kind = one.kind.value if one.kind in EARLY_ENDS else "error"
            stops.append(stop_in(one.run or Run({}), kind, one.reason, one.fields))
    return stops


def has_work_left(outcomes: Iterable[Outcome]) -> bool:
    return any(one.kind is Kind.NOT_RUN and not one.given_up for one in outcomes)


def ledger_of(outcomes: Sequence[Outcome], gaps: Sequence[str] = ()) -> Ledger:
    unsupported = {one.job.program.name for one in outcomes if one.kind is Kind.UNSUPPORTED}
    return Ledger(
        stops_among(outcomes),
        all(one.kind is not Kind.NOT_RUN for one in outcomes),
        [*gaps, *[WORK_LEFT] * has_work_left(outcomes)],
        sorted(unsupported),
    )


def untested_memory(outcomes: Sequence[Outcome], asked: Iterable[str]) -> list[str]:
    """A sentence for the kinds on which no case ran. Some programs take no host memory."""
    tested = {one.job.memory for one in outcomes if one.kind is not Kind.UNSUPPORTED}
    kinds = ({*asked} - {"host"} | {one.job.memory for one in outcomes} or {"host"}) - tested
    return [f"nothing ran on {', '.join(sorted(kinds))} memory"] if kinds else []
