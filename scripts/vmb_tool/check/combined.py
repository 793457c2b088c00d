"""Runs combinations of options, and lists each failure under the options that it needs."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..combinations.combination import Combination
from ..combinations.legality import Legality
from ..launch.jobs import Job
from ..launch.launches import Launches
from ..launch.outcomes import EARLY_ENDS, FINDINGS, Kind, Outcome
from ..launch.restarts import give_up
from .causes import Causes
from .confirm import Confirmer, Evidence
from .probes import Failure, Probes
from .sharing import Sharing
from .strays import Strays

_LEFT_OUT = "its options have ended too many launches of the same operation"


class _Batch(Sharing):
    """An early end is traced as soon as it comes, so that the same fault can be avoided."""

    def __init__(
        self,
        launches: Launches,
        confirmer: Confirmer,
        causes: Causes,
        jobs: Mapping[Combination, Job],
        deadline: float,
    ) -> None:
        super().__init__(launches, confirmer)
        self.combination_of = {job: one for one, job in jobs.items()}
        self._causes = causes
        self._deadline = deadline

    def _still_wanted(self, jobs: Sequence[Job]) -> Sequence[Job]:
        if self._launches.seconds > self._deadline:
            return []
        for job in jobs:
            if self._causes.is_spent(self.combination_of[job]):
                self.outcomes[job] = [give_up(job, case, _LEFT_OUT) for case in job.cases]
        return [job for job in jobs if job not in self.outcomes]

    def _is_own_doing(self, ending: Outcome) -> bool:
        job = ending.job
        is_whole = ending.kind in EARLY_ENDS and len(job.cases) == 1
        if is_whole and (traced := self._causes.explain(Failure(self.combination_of[job], ending))):
            self._doubted.pop(job, None)
            self.outcomes[job] = [traced]
            return True
        alone = self._run_alone(job)  # with the whole timeout
        return ending.kind not in EARLY_ENDS or any(one.kind in EARLY_ENDS for one in alone)


class Combined:
    def __init__(
        self, launches: Launches, confirmer: Confirmer, legality: Legality, *, thorough: bool
    ) -> None:
        self._launches = launches
        self._confirmer = confirmer
        self._causes = Causes(launches, confirmer, Probes(launches, legality), thorough=thorough)
        self._of_strays: dict[tuple[Kind, str], Evidence] = {}

    def evidence(self, outcome: Outcome) -> Evidence | None:
        return self._of_strays.get((outcome.kind, outcome.subject)) or self._causes.evidence(
            outcome
        )

    def run(self, jobs: Mapping[Combination, Job], deadline: float = math.inf) -> list[Outcome]:
        """No command starts after the deadline, which is in the seconds of the launches."""
        batch = _Batch(self._launches, self._confirmer, self._causes, jobs, deadline)
        batch.run(list(jobs.values()))
        outcomes, failures = [], []
        for one in (one for job in jobs.values() for one in batch.outcomes.get(job, ())):
            if one.kind in FINDINGS and not one.subject:
                failures.append(Failure(batch.combination_of[one.job], one))
            elif one.kind is Kind.PASSED:  # a soak has more of these than memory has room for
                outcomes.append(replace(one, result=None, run=None))
            else:
                outcomes.append(one)
        # The shortest have the least to shrink, and then stand for the others.
        failures.sort(key=lambda one: len(one.combination.choices))
        outcomes += self._causes.explain_all(failures)
        strays = Strays(self._launches, batch.outcomes)
        races, unexplained = self._causes.races, []
        for sighting in (one for one in batch.sightings if strays.is_stray(one.failure)):
            failure = Failure(batch.combination_of[sighting.failure.job], sighting.failure)
            if raced := races.join_proven(failure) or races.explain(failure):
                outcomes.append(raced)
            else:
                unexplained.append(sighting)
        outcomes += strays.trace(unexplained)
        self._of_strays = strays.evidence | self._of_strays
        return outcomes
