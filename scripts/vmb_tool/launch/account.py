"""How far a launch got and how it ended, by its own events and records.

The launcher's exit status accuses nobody: srun gives 137 for any step that it cut short.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from .. import errors
from ..model.jobs import Case, Job
from ..model.outcomes import FAILURES, MISFIT, NO_START, RECORDS_LOST, UNCHECKED, Kind, Outcome
from ..model.records import Record, Run, read_text
from .events import events_named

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
    """Steps are numbered from 0, in the order of their launch."""

    steps: Sequence[Step]
    runs: Sequence[Run | None]  # for each step
    state: Record  # as in NAME.launch.json; it has no status if vmb was stopped during the launch
    log: Path

    @cached_property
    def aborts(self) -> list[Record]:
        """The most telling first. A rank without memory makes the others fail too."""
        aborts = events_named(self.state["events"], "abort")
        return sorted(aborts, key=lambda abort: abort["kind"] not in ("memory", "disk"))

    @cached_property
    def _events(self) -> dict[int, list[Record]]:
        """By step."""
        found = defaultdict(list)
        for event in self.state["events"]:
            if event.get("command") is not None:
                found[event["command"]].append(event)
        return found

    def _end_event(self, step: int) -> Record | None:
        return next(iter(events_named(self._events.get(step, ()), "end")), None)

    def results(self, step: int) -> list[Record]:
        run = self.runs[step]
        return run.results if run else []

    def end_of(self, step: int) -> Record | None:
        """A launcher may drop the last output of a job that it kills, so the records count too."""
        run = self.runs[step]
        return self._end_event(step) or (run.end if run else None)

    @cached_property
    def steps_begun(self) -> int:
        """A rank that was only slow runs on for a moment after its watchdog has given up."""
        hung = [abort.get("command") for abort in self.aborts if abort["kind"] == "hang"]
        if known := [step for step in hung if step is not None]:
            return int(max(known)) + 1
        recorded = (step for step, run in enumerate(self.runs) if run)
        return max([*self._events, *recorded, -1]) + 1

    @property
    def interrupted(self) -> bool:
        return self.state["status"] is None and not self.aborts

    @property
    def hung_at_start(self) -> bool:
        return any((one["kind"], one.get("call")) == ("hang", "MPI_Init") for one in self.aborts)

    @cached_property
    def ended_well(self) -> bool:
        if self.aborts or self.state["stalled"] or not self.end_of(len(self.steps) - 1):
            return False
        # Once one rank has left with a failing status, a launcher may kill the others.
        failing = any((self.end_of(step) or {}).get("status") for step in range(len(self.steps)))
        has_finalized = bool(events_named(self.state["events"], "finalized"))
        return has_finalized or failing or self.state["status"] == errors.OK

    def lacks_records(self, step: int) -> bool:
        """The events tell of records that the file system has not shown."""
        run, end = self.runs[step], self._end_event(step)
        if end and (run or end.get("results") or end["status"] in (errors.OK, errors.FAILED)):
            return not (run and run.end) and self._can_be_complete(step, end)
        reached = max((event.get("case") or 0 for event in self._events.get(step, ())), default=0)
        before = [case for case in self.steps[step].cases[:-1] if case.number < reached]
        return len(self.results(step)) < len(before)

    @property
    def has_all_records(self) -> bool:
        return not any(map(self.lacks_records, range(self.steps_begun)))

    def _can_be_complete(self, step: int, end: Record) -> bool:
        """After a full disk the rest of the file never comes."""
        promised = int(end.get("results", 0))
        return end["status"] != errors.RUNTIME or len(self.results(step)) < promised

    def recorded(self, step: int) -> list[Outcome]:
        is_checked = bool((run := self.runs[step]) and run.settings.get("validation"))
        outcomes = []
        for case, result in zip(self.steps[step].cases, self.results(step)):
            kind, code = _KIND_OF_VERDICT.get(result["validation"]), result.get("code") or ""
            if not kind:
                kind, code = (Kind.NOT_RUN, UNCHECKED) if is_checked else (Kind.PASSED, "")
            if result.get("leak") and kind is not Kind.WRONG:
                kind = Kind.LEAK
            why = {"code": code, "reason": result.get("reason") or ""}
            outcomes.append(self._outcome(step, case, kind, result=result, **why))
        return outcomes

    def ending(self, step: int) -> Outcome:
        """What ended a step early, set against the first case without a record, or the last."""
        cases, done = self.steps[step].cases, len(self.results(step))
        kind, code, reason = self._cause(step)
        if done >= len(cases) and kind is not Kind.HANG and not self.lacks_records(step):
            kind = Kind.CRASH  # heap damage often shows only in MPI_Finalize
        case, is_stall = cases[min(done, len(cases) - 1)], self.state["short"] and kind is Kind.HANG
        calls = tuple(abort["call"] for abort in self.aborts if abort.get("call"))
        return self._outcome(
            step, case, kind, code=code, reason=reason, calls=calls, is_stall=is_stall
        )

    @cached_property
    def finished(self) -> list[list[Outcome]]:
        """For each step that has had its turn. If the launch did not start, all have."""
        count = self.steps_begun - 1 if self.interrupted else self.steps_begun or len(self.steps)
        return [self._outcomes(step) for step in range(count)]

    def _outcomes(self, step: int) -> list[Outcome]:
        """The cases after a crash, an error or a hang have none."""
        recorded = self.recorded(step)
        rest = self.steps[step].cases[len(recorded) :]
        if not rest and (self.ended_well or step + 1 < self.steps_begun):
            return recorded
        ending = self.ending(step)
        others = () if ending.kind in FAILURES else rest[1:]
        return [*recorded, ending, *(replace(ending, case=case) for case in others)]

    def _outcome(self, step: int, case: Case, kind: Kind, **more: Any) -> Outcome:
        one, run = self.steps[step], self.runs[step]
        earlier = [other.job for other in self.steps[:step]] if kind in FAILURES else ()
        return Outcome(one.job, case, kind, earlier=earlier, skipped=one.skip, run=run, **more)

    def _cause(self, step: int) -> tuple[Kind, str, str]:
        """With a code and a reason."""
        job, end, was_last = self.steps[step].job, self.end_of(step), step + 1 >= self.steps_begun
        if self.lacks_records(step):
            return Kind.NOT_RUN, RECORDS_LOST, "its records did not arrive in the folder of results"
        if was_last and self.aborts:
            abort = self.aborts[0]
            kind = _KIND_OF_ABORT.get(abort["kind"], Kind.CRASH)
            return kind, abort["code"], abort["message" if kind in FAILURES else "text"]
        if was_last and self.state["stalled"]:
            return Kind.HANG, "", "no progress in the time allowed, so vmb stopped it"
        # --describe has accepted it, but knows neither the nodes nor the groups on them.
        if end and job.combination and end.get("status") == errors.USAGE:
            return Kind.UNSUPPORTED, MISFIT, end["message"]
        if end and end.get("status"):
            return _KIND_OF_STATUS.get(end["status"], Kind.NOT_RUN), end["code"], end["message"]
        # MPI_Init uses collectives too, and an algorithm is forced only once a launch has worked.
        if self.steps_begun or job.algorithm:
            return Kind.CRASH, "", self._quote
        return Kind.NOT_RUN, NO_START, self._quote

    @cached_property
    def _quote(self) -> str:
        """For the reader only, when the launch died without a word of its own."""
        text = "\n".join(read_text(path) for path in (self.log, self.log.with_suffix(".stdout")))
        lines = [line for line in text.splitlines() if re.search(r"\w", line)]
        telling = [line for line in lines if _WORTH_QUOTING.search(line)][:1]
        words = " ".join(telling or ([] if self.steps_begun else lines[:3])).split()
        return " ".join(words)[:_LONGEST_QUOTE] or f"status {self.state['status']}"
