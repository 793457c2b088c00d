"""Runs the jobs of a check, and traces their failures as far as further launches can."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from ...launch.launches import Launches
from ...model.causes import Origin
from ...model.findings import Repeats
from ...model.jobs import Job, numbered
from ...model.outcomes import FAILURES, FINDINGS, Kind, Outcome, give_up
from ...plans.combinations import Legality
from ...plans.pairwise import Pairwise
from ...plans.parts import part_of, stages
from .culprits import Culprits
from .damage import trace_damage, unaccounted
from .grouping import group
from .options import NeededOptions
from .repeats import Repeater
from .sharing import Sharing

_OPENING_CALLS = {"MPI_Win_create", "MPI_Win_allocate", "MPI_Win_create_dynamic", "MPI_File_open"}
REFUSED, FELL_BACK = "refused", "fell-back"  # as the programs' codes


class Triage:
    def __init__(self, launches: Launches, legality: Legality, *, thorough: bool = False) -> None:
        launches.shortens = True
        self.launches = launches
        self.repeater = Repeater(launches)
        self._options = NeededOptions(self.repeater, legality, thorough=thorough)

    def run(self, jobs: Sequence[Job], deadline: float = math.inf) -> list[Outcome]:
        """No command starts after the deadline, which is in the seconds of the launches."""
        sharing = Sharing(self.repeater, self._options, deadline)
        sharing.run(jobs)
        while sharing.isolate(self._unrepeated(jobs, sharing.outcomes)):
            pass
        outcomes, combined = [], []
        for one in (one for job in jobs for one in sharing.outcomes.get(job, ())):
            if one.job.combination and one.kind in FINDINGS and not one.cause:
                combined.append(one)
            else:  # a soak has more passes than memory has room for
                outcomes.append(
                    replace(one, result=None, run=None) if one.kind is Kind.PASSED else one
                )
        self._options.note_hangs(outcomes)
        outcomes += self._options.explain_all(combined)
        others = []
        for one in unaccounted(sharing.seen, sharing.outcomes):
            if raced := self._options.as_race(one, has_passed=True):
                outcomes.append(raced)
            else:
                others.append(one)
        return [*outcomes, *trace_damage(self.repeater, others, sharing.outcomes)]

    def _unrepeated(
        self, jobs: Sequence[Job], counted: Mapping[Job, list[Outcome]]
    ) -> Iterator[Job]:
        """A finding of the matrix that no fresh process repeats may be other commands' work."""
        outcomes = [one for job in jobs if not job.combination for one in counted[job]]
        for (kind, _), members in group(outcomes).items():
            if kind in FINDINGS and self.repeater.evidence_for(members).repeats is Repeats.NO:
                yield from (one.job for one in members)

    def run_parts(self, jobs: Iterable[Job]) -> list[Outcome]:
        """More ranks and longer runs would only show a failed part failing again."""
        outcomes: list[Outcome] = []
        for stage in stages(jobs):
            failed = {part_of(one.job) for one in outcomes if one.kind in FINDINGS}
            self.launches.progress.drop([job for job in stage if part_of(job) in failed])
            wanted = [job for job in stage if part_of(job) not in failed]
            # A program that has left damage runs apart, or that would be traced in every stage.
            apart = {o.job.program for o in outcomes if o.cause and o.cause.origin is Origin.DAMAGE}
            outcomes += self.run([job for job in wanted if job.program in apart])
            outcomes += self.run([job for job in wanted if job.program not in apart])
        return outcomes

    def follow_up(
        self, plans: Sequence[Pairwise], outcomes: Sequence[Outcome], count: int
    ) -> list[Outcome]:
        """Runs what the first `count` jobs have left to try, around the faults that they found."""
        jobs: list[Job] = []
        for plan in plans:
            culprits = Culprits(one for one in outcomes if one.job.combination in plan.rows)
            jobs += plan.stand_ins(culprits.passed, culprits.doom)
            jobs += plan.long_runs(culprits.doom)
        jobs = numbered(jobs, count + 1)
        self.launches.progress.add(jobs)
        return self.run(jobs)

    def soak(self, rounds: Iterable[Iterable[Job]], seconds: float) -> list[Outcome]:
        outcomes: list[Outcome] = []
        drawn = failed = 0
        for legal in rounds:
            if (left := seconds - self.launches.seconds) <= 0 and drawn:
                break
            time_left = timedelta(seconds=max(0, round(left)))
            self.launches.progress.show(
                f"{time_left} left: {drawn} commands so far, {failed} failed"
            )
            jobs = numbered(list(legal), drawn + 1)
            # However short the soak, it checks something.
            of_round = self.run(jobs, seconds if drawn else math.inf)
            outcomes += of_round
            drawn += len(jobs)
            failed += sum(one.kind in FAILURES for one in of_round)
        return outcomes


def _is_refusal(ending: Outcome) -> bool:
    """A component refuses a window or a file by failing to open it. A forced barrier can refuse the
    library's own call, in MPI_Finalize."""
    cannot_open = ending.kind is Kind.ERROR and not _OPENING_CALLS.isdisjoint(ending.calls)
    at_end = "MPI_Finalize" in ending.calls and ending.code == "unsupported-operation"
    return cannot_open or at_end or (ending.kind is Kind.UNSUPPORTED and bool(ending.calls))


def screen(launches: Launches, jobs: Sequence[Job]) -> Iterator[Outcome]:
    """Jobs share a launch only with those of their algorithm, which is to blame whichever fails.

    So nothing is traced, and a job that ends a launch gets no second one.
    """
    for launch in launches.shared(list(jobs)):
        for outcomes in launch.finished:
            last, rest = outcomes[-1], outcomes[-1].job.cases[len(outcomes) :]
            if last.result or not _is_refusal(last):
                yield from [*outcomes, *give_up(last.job, rest)]
                continue
            recorded = [one for one in outcomes if one.result]
            refusal = replace(last, kind=Kind.UNSUPPORTED, code=REFUSED, reason="")
            cases = last.job.cases[len(recorded) :] or [last.case]
            yield from [*recorded, *(replace(refusal, case=case) for case in cases)]
