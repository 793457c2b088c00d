"""Repeats a failure in a fresh process: heap damage can surface in a later, innocent case."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..launch.jobs import Case, Job
from ..launch.launches import Launches, digest
from ..launch.outcomes import EARLY_ENDS, Kind, Outcome
from ..launch.restarts import Referee, run_alone
from ..results.folder import CONFIRMATION_PREFIX

_EARLIER_SUSPECTS = 3
_CASES_TRIED_OF_A_FINDING = 3


class Repeats(str, enum.Enum):
    ALONE = "yes, alone in a fresh process"
    IN_LAUNCH = "yes, but only after the earlier cases of its launch"
    AS_EARLY_END = "yes: alone in a fresh process, it ends the launch instead"
    IN_SHARED_LAUNCH = "yes, but only when these commands share a launch"
    AT_TIMES = "as a race: such a command both passed and failed in a launch of its own"
    NOT_TRIED = "no: its command passed in another launch, and this one was not repeated"
    NO = "no: it did not happen again, so it may be a race"


@dataclass(frozen=True)
class Evidence:
    outcome: Outcome
    repeats: Repeats
    command: list[str]
    others: Sequence[str] = ()  # commands of other programs that fail with the same options


def stalls_alike(stall: Outcome, hang: Outcome) -> bool:
    """The same call of the same case, at any size or offset."""
    where = ("size", "offset")
    same_case = stall.case.apart_from(*where) == hang.case.apart_from(*where)
    return stall.kind is Kind.HANG and same_case and bool({*stall.calls} & {*hang.calls})


class Confirmer:
    def __init__(self, launches: Launches) -> None:
        self._launches = launches
        self._hangs: dict[tuple[Job, Case], Evidence] = {}  # seen alone, and slow to see again

    def _again(
        self, job: Job, skip: int = 0, *, hasty: bool = False, attempt: int = 0
    ) -> Iterator[Outcome]:
        """The same command gets the same name, so the store runs it only once."""
        words = [*job.command(self._launches.launcher, skip), *(["hasty"] if hasty else [])]
        words += [str(attempt), str(job.slowness)] if attempt or job.is_combination else []
        name = f"{CONFIRMATION_PREFIX}{job.program.name}-{digest(words)}"
        referee = Referee()
        referee.hasty = hasty
        return run_alone(self._launches, replace(job, name=name), skip, referee)

    def _alone(self, outcome: Outcome, case: Case, *, is_sure: bool = True) -> Evidence | None:
        if outcome.kind in EARLY_ENDS and (known := self._hangs.get((outcome.job, case))):
            return known
        job = outcome.job.narrowed_to(case)
        command = job.command(self._launches.launcher)
        # What has outlasted the timeout once need not do so twice.
        seen_to_hang = is_sure and outcome.kind is Kind.HANG and case == outcome.case
        if seen_to_hang and any(stalls_alike(a, outcome) for a in self._again(job, hasty=True)):
            self._hangs[outcome.job, case] = Evidence(outcome, Repeats.ALONE, command)
            return self._hangs[outcome.job, case]
        wanted = EARLY_ENDS if outcome.kind in EARLY_ENDS else (outcome.kind,)
        for again in self._again(job):
            if again.kind in wanted:
                found = replace(again, job=outcome.job, case=case, skipped=outcome.skipped)
                evidence = Evidence(found, Repeats.ALONE, command)
                if again.kind is Kind.HANG:
                    self._hangs[outcome.job, case] = evidence
                return evidence
            if outcome.kind is Kind.WRONG and again.kind in EARLY_ENDS:
                return Evidence(outcome, Repeats.AS_EARLY_END, command)
        return None

    def _in_launch(self, outcome: Outcome) -> Evidence:
        command = outcome.job.command(self._launches.launcher, outcome.skipped)
        for again in self._again(outcome.job, outcome.skipped):
            if again.kind is outcome.kind:
                return Evidence(again, Repeats.IN_LAUNCH, command)
            if again.result is None:
                break
        return Evidence(outcome, Repeats.NO, command)

    def repeat(self, outcome: Outcome, attempts: int) -> Evidence | None:
        """Its command as it is, and not hasty."""
        for attempt in range(attempts):
            for again in self._again(outcome.job, attempt=attempt):
                if again.kind is outcome.kind:
                    command = outcome.job.command(self._launches.launcher)
                    return Evidence(again, Repeats.ALONE, command)
        return None

    def blame(self, outcome: Outcome, *, is_sure: bool = True) -> Evidence:
        """For a launch that ended early: which case does that on its own?

        A hang is not sure if its launch was hasty.
        """
        cases = outcome.job.cases
        earlier = cases[outcome.skipped : cases.index(outcome.case)]
        for case in [outcome.case, *reversed(earlier[-_EARLIER_SUSPECTS:])]:
            if evidence := self._alone(outcome, case, is_sure=is_sure):
                return evidence
        return self._in_launch(outcome)

    def confirm(self, outcomes: Sequence[Outcome]) -> Evidence:
        """The simplest of a finding's cases that happens again."""
        simplest = list(outcomes)  # the first early end is the one that `blame` traced
        if outcomes[0].kind not in EARLY_ENDS:
            simplest.sort(key=lambda one: (one.job.ranks, one.case.size))
        by_job = {one.job: one for one in reversed(simplest)}
        tried = [one for one in simplest if by_job[one.job] is one][:_CASES_TRIED_OF_A_FINDING]
        for outcome in tried:
            if evidence := self._alone(outcome, outcome.case):
                return evidence
        return self._in_launch(tried[0])
