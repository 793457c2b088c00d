"""Runs all the cases of a job, going on past those that end their launch."""

from __future__ import annotations

import enum
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from .. import errors
from ..errors import VmbError
from ..results.records import Record
from .jobs import Case, Job
from .launcher import CRASH_MARK, Launcher
from .store import Launch, Store

# A program's own watchdog names the call, so it gets the first chance.
_GRACE_SECONDS = 5
_HANG_WEIGHT = 5  # a hang costs the time of several crashes
GAVE_UP = "too many earlier cases of the same command ended their launch"


class Kind(str, enum.Enum):
    WRONG = "wrong"
    ERROR = "error"
    CRASH = "crash"
    HANG = "hang"
    WARNING = "warning"
    UNSUPPORTED = "unsupported"
    NOT_RUN = "not-run"
    PASSED = "passed"


FAILURES = (Kind.WRONG, Kind.ERROR, Kind.CRASH, Kind.HANG)
_KIND_OF_VERDICT = {"failed": Kind.WRONG, "warning": Kind.WARNING, "skipped": Kind.UNSUPPORTED}
_KIND_OF_STATUS = {
    errors.FAILED: Kind.ERROR,
    errors.USAGE: Kind.NOT_RUN,
    errors.RUNTIME: Kind.NOT_RUN,
    errors.TIMEOUT: Kind.HANG,
    errors.UNSUPPORTED: Kind.UNSUPPORTED,
}


@dataclass(frozen=True)
class Outcome:
    job: Job
    job_cases: Sequence[Case]
    skipped: int  # how many of them its launch left out
    case: Case
    kind: Kind
    result: Record | None = None
    reason: str = ""


def _ending(launch: Launch) -> Kind:
    """Why a launch stopped early. Launchers garble statuses, so the program's words come first."""
    end = launch.run.end if launch.run else None
    status = end.get("status") if end else launch.status
    cause = launch.cause
    if ": out of memory" in cause:
        return Kind.NOT_RUN
    if CRASH_MARK in cause:
        return Kind.CRASH  # even if the library's signal handler then hangs
    if launch.stalled or ": no progress for " in cause:
        return Kind.HANG
    if "MPI error in " in cause and status != errors.UNSUPPORTED:
        return Kind.ERROR
    if not launch.run:
        return Kind.UNSUPPORTED if status == errors.UNSUPPORTED else Kind.NOT_RUN
    if end or status in (errors.TIMEOUT, errors.UNSUPPORTED):
        return _KIND_OF_STATUS.get(status or 0, Kind.CRASH)
    return Kind.CRASH


def _ended_well(launch: Launch) -> bool:
    if not launch.run or not launch.run.end or launch.stalled:
        return False
    return launch.status == launch.run.end.get("status")


@dataclass
class Runner:
    store: Store
    launcher: Launcher
    timeout: int
    most_restarts: int
    library: str | None = None  # known once a launch has worked

    def launch(self, name: str, job: Job, skip: int = 0) -> Launch:
        command, timeout = job.command(self.launcher, skip), self.timeout * job.slowness
        if "--timeout" not in job.options:
            command += ["--timeout", str(timeout)]
        launch = self.store.launch(name, command, timeout + _GRACE_SECONDS)
        started = launch.run.description.get("ranks") if launch.run else None
        if started not in (None, job.ranks):
            launch.discard_records()
            raise self._launcher_error(launch, f"it started {started} rank(s), not {job.ranks}")
        if launch.run:
            self.library = self.library or launch.run.library
        elif not self.library and launch.status not in (errors.UNSUPPORTED, errors.RUNTIME):
            raise self._launcher_error(launch, launch.cause)
        return launch

    def _launcher_error(self, launch: Launch, cause: str) -> VmbError:
        return VmbError(
            f"the first launch did not get going: {cause}\n"
            f"  command: {shlex.join(launch.command)}\n"
            f"  output:  {launch.stem}.stderr\n"
            "  The launcher must belong to the MPI library that the programs were built with "
            "(see --launcher), and rank 0 must be able to write to --out."
        )

    def run(self, name: str, job: Job, cases: Sequence[Case], done: int = 0) -> Iterator[Outcome]:
        part = restarts = 0
        while done < len(cases):
            part += 1
            launch = self.launch(f"{name}.{part}", job, done)
            outcome = partial(Outcome, job, cases, done)
            for case, result in zip(cases[done:], launch.results):
                kind = _KIND_OF_VERDICT.get(result["validation"], Kind.PASSED)
                yield outcome(case, kind, result, str(result.get("reason") or ""))
            done += len(launch.results)
            if launch.status is None or _stopped_at_failure(launch):
                continue
            kind = _ending(launch)
            if done >= len(cases):
                if not _ended_well(launch):  # heap damage often shows only in MPI_Finalize
                    kind = Kind.HANG if kind is Kind.HANG else Kind.CRASH
                    yield outcome(cases[-1], kind, reason=launch.cause)
                return
            if kind not in FAILURES and not launch.results:
                cause = launch.cause
                yield from (outcome(case, kind, reason=cause) for case in cases[done:])
                return
            yield outcome(cases[done], kind, reason=launch.cause)
            done += 1
            restarts += _HANG_WEIGHT if kind is Kind.HANG else 1
            if restarts >= self.most_restarts:
                yield from (outcome(case, Kind.NOT_RUN, reason=GAVE_UP) for case in cases[done:])
                return


def _stopped_at_failure(launch: Launch) -> bool:
    """Without --keep-going, some families stop at the first wrong result."""
    if "--keep-going" in launch.command or not launch.results or not _ended_well(launch):
        return False
    return bool(launch.results[-1]["validation"] == "failed")
