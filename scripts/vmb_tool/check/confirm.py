"""Repeats a failure in a fresh process: heap damage can surface in a later, innocent case."""

from __future__ import annotations

import enum
import hashlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..launch.jobs import Case, list_cases
from ..launch.runner import Kind, Outcome, Runner
from ..results.records import CONFIRMATION_PREFIX

_EARLY_ENDS = (Kind.ERROR, Kind.CRASH, Kind.HANG)  # one fault can show as any of these
_EARLIER_SUSPECTS = 3
_CASES_TRIED_OF_A_FINDING = 3


class Repeats(str, enum.Enum):
    ALONE = "yes, alone in a fresh process"
    IN_LAUNCH = "yes, but only after the earlier cases of its launch"
    AS_EARLY_END = "yes: alone in a fresh process, it ends the launch instead"
    NO = "no: it did not happen again, so it may be a race"


@dataclass(frozen=True)
class Evidence:
    outcome: Outcome
    repeats: Repeats
    command: list[str]


class Confirmer:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    def _name(self, outcome: Outcome, command: Sequence[str]) -> str:
        """The same command gets the same name, so the store runs it only once."""
        digest = hashlib.sha256(ascii(shlex.join(command)).encode()).hexdigest()[:10]
        return f"{CONFIRMATION_PREFIX}{outcome.job.program.name}-{digest}"

    def _alone(self, outcome: Outcome, case: Case) -> Evidence | None:
        job = outcome.job.narrowed_to(case)
        repeat = ((outcome.result or {}).get("mismatch") or {}).get("repeat")
        if repeat and case.variant and not case.user_op:
            # Only the program knows which options pick this variant.
            words = shlex.split(repeat)
            options = words[words.index(str(job.program.path)) + 1 :]
            job = replace(job, options=tuple(options), selection=())
        cases = list_cases(job)
        skip = cases.index(case) if case in cases else 0
        command = job.command(self._runner.launcher, skip)
        wanted = _EARLY_ENDS if outcome.kind in _EARLY_ENDS else (outcome.kind,)
        for again in self._runner.run(self._name(outcome, command), job, cases, skip):
            if again.case != cases[skip]:
                break
            if again.kind in wanted:
                return Evidence(again, Repeats.ALONE, command)
            if outcome.kind is Kind.WRONG and again.kind in _EARLY_ENDS:
                return Evidence(outcome, Repeats.AS_EARLY_END, command)
        return None

    def _in_launch(self, outcome: Outcome) -> Evidence:
        job, skip = outcome.job, outcome.skipped
        command = job.command(self._runner.launcher, skip)
        name = self._name(outcome, command)
        for again in self._runner.run(name, job, outcome.job_cases, skip):
            if again.kind is outcome.kind:
                return Evidence(again, Repeats.IN_LAUNCH, command)
            if again.result is None:
                break
        return Evidence(outcome, Repeats.NO, command)

    def blame(self, outcome: Outcome) -> Evidence:
        """For a launch that ended early: which case does that on its own?"""
        earlier = outcome.job_cases[outcome.skipped : outcome.job_cases.index(outcome.case)]
        for case in [outcome.case, *reversed(earlier[-_EARLIER_SUSPECTS:])]:
            if evidence := self._alone(outcome, case):
                return evidence
        return self._in_launch(outcome)

    def confirm(self, outcomes: Sequence[Outcome]) -> Evidence:
        """The simplest of a finding's cases that happens again."""
        simplest = list(outcomes)  # the first early end is the one that `blame` traced
        if outcomes[0].kind not in _EARLY_ENDS:
            simplest.sort(key=lambda one: (one.job.ranks, one.case.size))
        by_job = {one.job: one for one in reversed(simplest)}
        tried = [one for one in simplest if by_job[one.job] is one][:_CASES_TRIED_OF_A_FINDING]
        for outcome in tried:
            if evidence := self._alone(outcome, outcome.case):
                return evidence
        return self._in_launch(tried[0])
