"""What became of a case."""

from __future__ import annotations

import enum
from dataclasses import dataclass

from ..results.records import Record
from .jobs import Case, Job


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
