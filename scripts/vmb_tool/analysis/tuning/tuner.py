"""Checks the candidates, races them, and then tries the rules that result.

A candidate runs under rules that choose it at every size, and not under a variable that forces it.
So what is checked and timed is what a rule does: no fallback, and the parameters of a rule.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ... import errors
from ...errors import VmbError
from ...launch.launches import Launches, digest
from ...model.jobs import Job
from ...model.outcomes import FAILURES, Outcome
from ...model.series import ALGORITHM
from ...plans.algorithms import Algorithm
from ..findings.triage import screen
from .contest import DEFAULT, FEWEST_ROUNDS, TUNED, Contest, Figures, Loss, Rule, no_figures

_MOST_TRIALS = 3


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

    def _time(
        self, contest: Contest, label: str, variables: Mapping[str, str], key: str, into: Figures
    ) -> Outcome | None:
        """Returns what ended the launch early."""
        *_, account = self.launches.attempts(job := _under(contest.timing, label, variables, key))
        if account.ended_well and len(account.results(0)) == len(job.cases):
            for result in account.results(0):
                into[result["size"]].append(result["latency_us"])
            return None
        if label == DEFAULT:
            raise VmbError(
                f"{contest} fails without any rule: {account.ending(0).reason}", errors.RUNTIME
            )
        return account.ending(0)

    def _objections(
        self, contest: Contest, label: str, variables: Mapping[str, str], key: str = ""
    ) -> Iterator[Outcome]:
        """A case that the program has skipped is none."""
        jobs = [_under(job, label, variables, key) for job in contest.checks]
        return (
            one for one in screen(self.launches, jobs) if one.kind in FAILURES or not one.result
        )

    def screen_candidates(self, deadline: float) -> None:
        """One that is wrong on any rank count is dropped on all."""
        self._time(self.contests[0], DEFAULT, {}, "-first", no_figures())  # proves the launcher
        for contest in self.contests:
            for algorithm in list(contest.candidates):
                if self.launches.seconds > deadline:
                    contest.drop(algorithm, Loss.OUT_OF_TIME)
                    continue
                self.launches.progress.show(f"Checking {contest} with {algorithm.name}")
                variables = {**self._alone(contest, algorithm), **self.bypasses}
                if objection := next(self._objections(contest, algorithm.name, variables), None):
                    for one in self.contests if objection.kind in FAILURES else [contest]:
                        one.drop(algorithm, objection)

    def race(self, deadline: float) -> int:
        """Returns the rounds that were made."""
        for turn in range(self.rounds):
            if self.launches.seconds > deadline:
                return turn
            entries = [(c, a) for c in self.contests if c.candidates for a in (None, *c.candidates)]
            random.Random(turn).shuffle(entries)
            for number, (contest, algorithm) in enumerate(entries, 1):
                label = algorithm.name if algorithm else DEFAULT
                place = f"Round {turn + 1} of {self.rounds}, [{number}/{len(entries)}]"
                self.launches.progress.show(f"{place} {contest}: {label}")
                variables = self._alone(contest, algorithm) if algorithm else {}
                ending = self._time(contest, label, variables, f"-{turn}", contest.figures[label])
                if ending and algorithm:
                    for one in self.contests:
                        one.drop(algorithm, ending)
            for contest in self.contests:
                if contest.candidates and turn + 1 >= FEWEST_ROUNDS:
                    contest.drop_clear_losers()
        return self.rounds

    def _try(self, contest: Contest, variables: Mapping[str, str], key: str) -> Outcome | None:
        self.launches.progress.show(f"Trying the rules: {contest}")
        if objections := list(self._objections(contest, TUNED, variables, key)):
            # The sizes that keep the default also keep its faults.
            known = {one.job.arguments for one in self._objections(contest, DEFAULT, {})}
            if new := [one for one in objections if one.job.arguments not in known]:
                return new[0]
        contest.trial = {DEFAULT: no_figures(), TUNED: no_figures()}
        for turn in range(self.rounds):
            for label in random.Random(turn).sample([DEFAULT, TUNED], 2):
                own, into = variables if label == TUNED else {}, contest.trial[label]
                if ending := self._time(contest, label, own, f"{key}-{turn}", into):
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
                    contest.dropped[TUNED] = objection
                    contest.choices, contest.trial, has_changed = {}, {}, True
                elif contest.choices:
                    has_changed |= self._prune(contest, trial == 0)
            if not has_changed:
                return variables
        for contest in self.contests:
            contest.choices, contest.trial = {}, {}
        return {}
