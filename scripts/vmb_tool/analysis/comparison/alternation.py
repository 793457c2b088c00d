"""Launches both sides in pairs, until each row is decided or time is up."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ... import errors
from ...errors import VmbError, note
from ...launch.catalogue import describe_jobs
from ...launch.launches import Launches
from ...model.jobs import Job
from ...model.loading import ResultSet
from ...model.outcomes import Outcome, completeness, has_work_left
from ...model.series import FAILING
from ...model.stops import Ledger, ledger_of, stops_among
from .rows import UNDECIDED, PairedJudge
from .sides import Side
from .tables import Comparison, compare_sides

_Command = tuple[str, int]  # program and rank count
_Open = dict[_Command, tuple[int, ...]]  # the sizes to launch; () for all


class Contender:
    def __init__(self, launches: Launches, jobs: Sequence[Job], gaps: Sequence[str]) -> None:
        self.launches = launches
        self.jobs = {(job.program.name, job.ranks): job for job in jobs}
        self.gaps = list(gaps)
        self.outcomes: list[Outcome] = []

    def _job(self, command: _Command, sizes: tuple[int, ...]) -> Job:
        job = self.jobs[command]
        has_counts = any(word.startswith("--co") for word in job.arguments)
        if not sizes or has_counts or {case.size for case in job.cases} <= {*sizes}:
            return job
        words = ",".join(map(str, sizes)) if len(sizes) > 1 else f"{sizes[0]}:{sizes[0]}"
        fewer = describe_jobs([replace(job, arguments=(*job.arguments, "-m", words))]).accepted
        return fewer[0] if fewer else job

    def launch(self, number: int, command: _Command, sizes: tuple[int, ...]) -> None:
        job = replace(self._job(command, sizes), name=f"{number:04}-{command[0]}")
        self.outcomes += (ran := list(self.launches.alone(job)))
        if stops_among(ran):
            self.launches.store.out.save_progress(stops_among(self.outcomes))

    @property
    def ledger(self) -> Ledger:
        return ledger_of(self.outcomes, completeness(self.outcomes, (), self.gaps).gaps)

    @property
    def side(self) -> Side:
        runs = {id(one.run): one.run for one in self.outcomes if one.run and one.result}
        results = ResultSet(**vars(self.ledger), runs=list(runs.values()))
        return Side(str(self.launches.store.out.name), results)


def _still_open(comparison: Comparison) -> _Open:
    sizes = defaultdict(set)
    for table in comparison.tables:
        for row in table.rows:
            is_sound = not {row.validation_a, row.validation_b} & {*FAILING}
            if row.verdict in UNDECIDED and row.ratio and is_sound:
                sizes[table.a.case["benchmark"], int(table.a.case["ranks"])].add(row.size)
    return {command: tuple(sorted(sizes[command])) for command in sorted(sizes)}


def _warn_of_unbound_ranks(side: Side) -> None:
    places = (
        list(zip(run.per_rank("hosts"), run.per_rank("binding"))) for run in side.results.runs
    )
    if any(len(set(of_ranks)) < len(of_ranks) for of_ranks in places):
        note(
            f"warning: the ranks of {side.name} are not bound to cores of their own, which adds "
            "noise; give its launcher an option such as --bind-to core or --cpu-bind=cores"
        )


def alternate(
    a: Contender, b: Contender, seconds: float, threshold: float, risk: float
) -> tuple[Comparison, int, bool]:
    """Also returns the pairs of launches that were made, and whether rows are left open."""
    deadline = time.monotonic() + seconds
    for one, other in ((a, b), (b, a)):
        if lacking := sorted({name for name, _ in other.jobs.keys() - one.jobs.keys()}):
            one.gaps.append(f"only one side can run {', '.join(lacking)}")
    waiting: _Open = {command: () for command in a.jobs if command in b.jobs}
    if not waiting:
        raise VmbError("no program can run on both sides", errors.UNSUPPORTED)
    judge = PairedJudge(threshold, risk / sum(len(a.jobs[command].cases) for command in waiting))
    coin = random.Random(0)  # the same tosses again when the command resumes
    number = rounds = 0
    while waiting and (rounds == 0 or time.monotonic() < deadline):
        for command, sizes in waiting.items():
            if rounds > 0 and time.monotonic() >= deadline:
                break
            number += 1
            for contender in coin.sample([a, b], 2):
                contender.launch(number, command, sizes)
        rounds += 1
        comparison = compare_sides(a.side, b.side, None, judge)
        for side in (comparison.a, comparison.b) if rounds == 1 else ():
            _warn_of_unbound_ranks(side)
        waiting = _still_open(comparison)
        a.launches.progress.show(f"round {rounds}: {sum(map(len, waiting.values()))} size(s) open")
    a.launches.progress.clear()
    is_unfinished = bool(waiting) or has_work_left([*a.outcomes, *b.outcomes])
    for contender in a, b:
        contender.launches.store.out.conclude(contender.ledger, has_work_left=is_unfinished)
    return comparison, number, bool(waiting)
