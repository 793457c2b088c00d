"""A finding, its evidence, and the file in which `vmb check` leaves them."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import VmbError
from .causes import Cause
from .folder import File, read_conclusion
from .jobs import Job
from .migrations import complete_entry
from .outcomes import FAILURES, Kind, Outcome
from .records import Record


class Repeats(enum.Enum):
    ALONE = enum.auto()
    IN_LAUNCH = enum.auto()  # after the earlier cases of its command
    AS_EARLY_END = enum.auto()  # alone, a wrong result ends the launch instead
    IN_SHARED_LAUNCH = enum.auto()
    AT_TIMES = enum.auto()
    NOT_TRIED = enum.auto()
    NO = enum.auto()


@dataclass(frozen=True)
class Evidence:
    outcome: Outcome
    repeats: Repeats
    command: list[str]
    others: dict[str, Job] = field(default_factory=dict)  # by program: one that fails likewise
    victim: Outcome | None = None  # in which its damage surfaced


@dataclass(frozen=True)
class Finding:
    kind: Kind
    cause: Cause
    outcomes: Sequence[Outcome]
    evidence: Evidence | None  # none for cases that did not run
    is_known: bool  # to --expect

    @property
    def fails(self) -> bool:
        return self.kind in FAILURES and not self.is_known


@dataclass(frozen=True)
class Entry:
    """A finding in words, as it is saved and shown."""

    heading: str
    title: str
    details: dict[str, str] = field(default_factory=dict)
    command: str = ""
    fails: bool = True
    kind: str = ""
    cases: list[Record] = field(default_factory=list)  # the example, then all of them
    others: list[str] = field(default_factory=list)  # short commands of other programs
    variables: dict[str, str] = field(default_factory=dict)  # that force its algorithm
    subject: str = ""  # the title without its count of cases
    cause: Record = field(default_factory=dict)


@dataclass(frozen=True)
class SavedCheck:
    findings: list[Entry]
    stopped: list[list[str]]  # program, memory, type and op of the cases that left no record
    library: str = ""
    launcher: Sequence[str] = ()
    variables: dict[str, str] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)  # what kept it from being a pass


def load_findings(folder: Path) -> SavedCheck | None:
    """None unless `vmb check` has finished in it."""
    if (saved := read_conclusion(folder, File.FINDINGS)) is None:
        return None
    try:
        findings = [Entry(**complete_entry(one)) for one in saved["findings"]]
        return SavedCheck(**{**saved, "findings": findings})
    except (KeyError, TypeError) as error:
        raise VmbError(f"{folder / File.FINDINGS} is not a list of findings") from error
