"""How far a launch got and how it ended, by its own events and records.

The launcher's exit status accuses nobody: srun gives 137 for any step that it cut short.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import errors
from ..results.records import Record, Run, read_text
from .events import Events
from .jobs import Case, Job
from .outcomes import Kind, Outcome

_KIND_OF_VERDICT = {
    "passed": Kind.PASSED,
    "failed": Kind.WRONG,
    "warning": Kind.WARNING,
    "skipped": Kind.UNSUPPORTED,
}
_KIND_OF_ABORT = {
    "error": Kind.ERROR,
    "hang": Kind.HANG,
    "memory": Kind.NOT_RUN,
    "disk": Kind.NOT_RUN,
    "unsupported": Kind.UNSUPPORTED,
}
_KIND_OF_STATUS = {
    errors.FAILED: Kind.ERROR,
    errors.TIMEOUT: Kind.HANG,
    errors.UNSUPPORTED: Kind.UNSUPPORTED,
}
_MISFITS = "combinations that do not fit their groups of ranks"
_UNCHECKED = "it ran with -c, but nothing was compared"
_LONGEST_QUOTE = 400
_WORTH_QUOTING = re.compile(r"signal|segmentation|corrupt|free\(\)|assert|error|abort", re.I)


@dataclass(frozen=True)
class Step:
    """One command of a launch."""

    job: Job
    skip: int
    records: Path

    @property
    def cases(self) -> Sequence[Case]:
        return self.job.cases[self.skip :]


@dataclass(frozen=True)
class Account:
    command: list[str]
    steps: Sequence[Step]
    runs: Sequence[Run | None]  # for each step
    events: Events
    status: int | None  # None: vmb itself was stopped during the launch
    stalled: bool
    log: Path

    def results(self, step: int) -> list[Record]:
        run = self.runs[step]
        return run.results if run else []

    def end_of(self, step: int) -> Record | None:
        """A launcher may drop the last output of a job that it kills, so the records count too."""
        run = self.runs[step]
        return self.events.end_of(step) or (run.end if run else None)

    @property
    def steps_begun(self) -> int:
        recorded = (step + 1 for step, run in enumerate(self.runs) if run)
        return max(self.events.commands_begun, *recorded, 0)

    @property
    def interrupted(self) -> bool:
        return self.status is None and not self.events.aborts

    @property
    def ended_well(self) -> bool:
        if self.events.aborts or self.stalled or not self.end_of(len(self.steps) - 1):
            return False
        # Once one rank has left with a failing status, a launcher may kill the others.
        failing = any((self.end_of(step) or {}).get("status") for step in range(len(self.steps)))
        return self.events.finalized or failing or self.status == errors.OK

    def lacks_records(self, step: int) -> bool:
        """The events tell of records that the file system has not shown."""
        run, end = self.runs[step], self.events.end_of(step)
        if end and (run or end.get("results") or end["status"] in (errors.OK, errors.FAILED)):
            return not (run and run.end) and self._can_be_complete(step, end)
        reached = self.events.last_case_of(step)
        before = [case for case in self.steps[step].cases[:-1] if case.number < (reached or 0)]
        return len(self.results(step)) < len(before)

    @property
    def has_all_records(self) -> bool:
        return not any(map(self.lacks_records, range(len(self.steps))))

    def _can_be_complete(self, step: int, end: Record) -> bool:
        """After a full disk the rest of the file never comes."""
        promised = int(end.get("results", 0))
        return end["status"] != errors.RUNTIME or len(self.results(step)) < promised

    def recorded(self, step: int) -> list[Outcome]:
        one, run = self.steps[step], self.runs[step]
        is_checked = bool(run and run.settings.get("validation"))
        outcomes = []
        for case, result in zip(one.cases, self.results(step)):
            kind, reason = _KIND_OF_VERDICT.get(result["validation"]), result.get("reason") or ""
            if not kind:
                kind, reason = (Kind.NOT_RUN, _UNCHECKED) if is_checked else (Kind.PASSED, "")
            outcomes.append(
                Outcome(one.job, case, kind, result, str(reason), skipped=one.skip, run=run)
            )
        return outcomes

    def ending(self, step: int) -> Outcome:
        """What ended a step early, set against the first case without a record, or the last."""
        one, done = self.steps[step], len(self.results(step))
        kind, reason = self._cause(step)
        if done >= len(one.cases) and kind is not Kind.HANG and not self.lacks_records(step):
            kind = Kind.CRASH  # heap damage often shows only in MPI_Finalize
        calls = tuple(abort["call"] for abort in self.events.aborts if abort.get("call"))
        case = one.cases[min(done, len(one.cases) - 1)]
        ending = Outcome(one.job, case, kind, None, reason, calls, one.skip, run=self.runs[step])
        # --describe has accepted it, but knows neither the nodes nor the groups on them.
        if one.job.is_combination and (self.end_of(step) or {}).get("status") == errors.USAGE:
            return replace(ending, kind=Kind.UNSUPPORTED, subject=_MISFITS)
        return ending

    def _cause(self, step: int) -> tuple[Kind, str]:
        program, end = self.steps[step].job.program.name, self.end_of(step)
        was_last = step + 1 >= self.steps_begun
        if self.lacks_records(step):
            return Kind.NOT_RUN, "its records did not arrive in the folder of results"
        if was_last and self.events.aborts:
            abort = self.events.aborts[0]
            return _KIND_OF_ABORT.get(abort["kind"], Kind.CRASH), f"{program}: {abort['message']}"
        if was_last and self.stalled:
            return Kind.HANG, "no progress in the time allowed, so vmb stopped it"
        if end and end.get("status"):
            kind = _KIND_OF_STATUS.get(end["status"], Kind.NOT_RUN)
            return kind, f"{program}: {end.get('message')}"
        # MPI_Init uses collectives too, and an algorithm is forced only once a launch has worked.
        is_crash = self.steps_begun or self.steps[step].job.algorithm
        return Kind.CRASH if is_crash else Kind.NOT_RUN, self._quote()

    def _quote(self) -> str:
        """For the reader only, when the launch died without a word of its own."""
        text = "\n".join(read_text(path) for path in (self.log, self.log.with_suffix(".stdout")))
        lines = [line for line in text.splitlines() if re.search(r"\w", line)]
        telling = [line for line in lines if _WORTH_QUOTING.search(line)][:1]
        words = " ".join(telling or ([] if self.steps_begun else lines[:3])).split()
        return " ".join(words)[:_LONGEST_QUOTE] or f"status {self.status}"
