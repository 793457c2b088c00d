"""Checks the candidates, races them, and then tries the rules that result.

A candidate runs under rules that choose it at every size, and not under a variable that forces it.
So what is checked and timed is what a rule does: no fallback, and the parameters of a rule.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from .. import errors
from ..algorithms.offer import Algorithm
from ..algorithms.screen import screen
from ..check.grouping import example_text
from ..errors import VmbError
from ..launch.jobs import Job
from ..launch.launches import Launches, digest
from ..launch.outcomes import FAILURES, Kind, Outcome
from ..results.series import ALGORITHM
from .contest import DEFAULT, FEWEST_ROUNDS, TUNED, Contest, Figures, no_figures
from .rules import Rule

_MOST_TRIALS = 3


def _is_objection(outcome: Outcome) -> bool:
    """A case that the program has skipped is none."""
    return outcome.kind in FAILURES or not outcome.result


def _reason(outcome: Outcome) -> str:
    word = "refused" if outcome.kind is Kind.UNSUPPORTED else outcome.kind.value
    return f"{word} on {outcome.job.ranks} ranks: {example_text(outcome)}"


def _under(job: Job, label: str, variables: Mapping[str, str], key: str = "") -> Job:
    return replace(
        job,
        variables=(*variables.items(), (ALGORITHM, label)),
        algorithm="" if label == DEFAULT else label,
        name=f"{job.name}-{label}{key}",
    )


@dataclass
class Tuner:
    launches: Launches
    contests: Sequence[Contest]
    write: Callable[[Sequence[Rule], str], dict[str, str]]  # under a name; gives the variables
    bypasses: Mapping[str, str]  # so that checks reach the algorithm, where a device would choose
    rounds: int

    def _alone(self, contest: Contest, algorithm: Algorithm) -> dict[str, str]:
        ranks = contest.timing.ranks
        name = f"candidates/{contest.collective}-{ranks}-{algorithm.name}"
        return self.write([Rule(algorithm, ranks)], name)

    def _objection(self, jobs: Sequence[Job]) -> Outcome | None:
        return next(filter(_is_objection, screen(self.launches, jobs)), None)

    def _time(self, job: Job, into: Figures) -> Outcome | None:
        """Returns what ended the launch early."""
        *_, account = self.launches.attempts(job.name, job)
        if not account.ended_well or len(account.results(0)) < len(job.cases):
            return account.ending(0)
        for result in account.results(0):
            into[result["size"]].append(result["latency_us"])
        return None

    def _time_default(self, contest: Contest, into: Figures, key: str) -> None:
        if ending := self._time(_under(contest.timing, DEFAULT, {}, key), into):
            raise VmbError(f"{contest} fails without any rule: {_reason(ending)}", errors.RUNTIME)

    def screen_candidates(self, deadline: float) -> None:
        """One that is wrong on any rank count is dropped on all."""
        self._time_default(self.contests[0], no_figures(), "-first")  # proves the launcher
        for contest in self.contests:
            for algorithm in list(contest.candidates):
                if self.launches.seconds > deadline:
                    contest.drop(algorithm, "not checked within --budget")
                    continue
                self.launches.progress.show(f"Checking {contest} with {algorithm.name}")
                variables = {**self._alone(contest, algorithm), **self.bypasses}
                jobs = [_under(job, algorithm.name, variables) for job in contest.checks]
                if objection := self._objection(jobs):
                    for one in self.contests if objection.kind in FAILURES else [contest]:
                        one.drop(algorithm, _reason(objection))

    def race(self, deadline: float) -> int:
        """Returns the rounds that were made."""
        for turn in range(self.rounds):
            if self.launches.seconds > deadline:
                return turn
            entries = [(c, a) for c in self.contests if c.candidates for a in (None, *c.candidates)]
            random.Random(turn).shuffle(entries)
            for number, (contest, algorithm) in enumerate(entries, 1):
                place = f"Round {turn + 1} of {self.rounds}, [{number}/{len(entries)}]"
                self.launches.progress.show(
                    f"{place} {contest}: {algorithm.name if algorithm else DEFAULT}"
                )
                if not algorithm:
                    self._time_default(contest, contest.figures[DEFAULT], f"-{turn}")
                    continue
                job = _under(
                    contest.timing, algorithm.name, self._alone(contest, algorithm), f"-{turn}"
                )
                if ending := self._time(job, contest.figures[algorithm.name]):
                    for one in self.contests:
                        one.drop(algorithm, _reason(ending))
            for contest in self.contests:
                if contest.candidates and turn + 1 >= FEWEST_ROUNDS:
                    contest.drop_clear_losers()
        return self.rounds

    def _fails_only_with(
        self, contest: Contest, variables: Mapping[str, str], key: str
    ) -> Outcome | None:
        """The sizes that keep the default also keep its faults."""
        tuned = screen(
            self.launches, [_under(job, TUNED, variables, key) for job in contest.checks]
        )
        if not (objections := list(filter(_is_objection, tuned))):
            return None
        usual = screen(self.launches, [_under(job, DEFAULT, {}) for job in contest.checks])
        known = {one.job.arguments for one in usual if _is_objection(one)}
        return next((one for one in objections if one.job.arguments not in known), None)

    def _try(self, contest: Contest, variables: Mapping[str, str], key: str) -> Outcome | None:
        self.launches.progress.show(f"Trying the rules: {contest}")
        if objection := self._fails_only_with(contest, variables, key):
            return objection
        contest.trial = {DEFAULT: no_figures(), TUNED: no_figures()}
        for turn in range(self.rounds):
            for label in random.Random(turn).sample([DEFAULT, TUNED], 2):
                if label == DEFAULT:
                    self._time_default(contest, contest.trial[DEFAULT], f"{key}-{turn}")
                elif ending := self._time(
                    _under(contest.timing, TUNED, variables, f"{key}-{turn}"), contest.trial[TUNED]
                ):
                    return ending
        return None

    def _prune(self, contest: Contest, is_first: bool) -> bool:
        """The race favours lucky candidates, so the first trial must show each gain again."""
        gains = contest.measured_gains()
        doubtful = [
            size
            for size in contest.choices
            if gains[size].high < 1 or (is_first and gains[size].low <= 1)
        ]
        for size in doubtful:
            del contest.choices[size]
        return bool(doubtful)

    def settle(self) -> dict[str, str]:
        """Tries the rules until they need no change. Returns the variables that load them."""
        for trial in range(_MOST_TRIALS):
            if not (rules := [rule for contest in self.contests for rule in contest.rules()]):
                break
            variables, has_changed = self.write(rules, TUNED), False
            key = f"-{digest([str(rule) for rule in rules])}"
            for contest in self.contests:
                contest.trial = {}
                if contest.choices and (objection := self._try(contest, variables, key)):
                    contest.dropped["the rules as a whole"] = _reason(objection)
                    contest.choices, contest.trial, has_changed = {}, {}, True
                elif contest.choices:
                    has_changed |= self._prune(contest, trial == 0)
            if not has_changed:
                return variables
        for contest in self.contests:
            contest.choices, contest.trial = {}, {}
        return {}
