"""`vmb compare --run`: launches both sides in pairs, until each row is decided or time is up."""

from __future__ import annotations

import random
import time
from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import errors
from ..errors import VmbError, note
from ..launch.cases import Described, describe_jobs
from ..launch.jobs import Job, describe_plan, left_out, refuse_reserved
from ..launch.launcher import choose_launcher
from ..launch.launches import Launches
from ..launch.out_folder import out_folder
from ..launch.outcomes import WORK_LEFT, Kind, has_work_left, stops_among
from ..launch.programs import find_programs, select
from ..launch.progress import Progress
from ..launch.restarts import run_alone
from ..launch.store import Store
from ..outputs import files_named_in, protect
from ..results.circumstances import is_unbound
from ..results.loading import ResultSet
from ..results.records import Run
from ..results.series import FAILING
from ..results.stops import Ledger
from .comparison import Comparison, compare_sides
from .paired import PairedJudge
from .rows import CANNOT_TELL, WITHIN_NOISE
from .sides import Side, as_side

_Command = tuple[str, int]  # program and rank count
_Open = dict[_Command, tuple[int, ...]]  # the sizes to launch; () for all


@dataclass
class _Contender:
    name: str
    launches: Launches
    jobs: dict[_Command, Job]
    results: ResultSet = field(default_factory=ResultSet)
    _narrowed: dict[tuple[_Command, tuple[int, ...]], Job] = field(default_factory=dict)

    def _job(self, command: _Command, sizes: tuple[int, ...]) -> Job:
        job = self.jobs[command]
        has_counts = any(word.startswith("--co") for word in job.arguments)
        if not sizes or has_counts or {case.size for case in job.cases} <= {*sizes}:
            return job
        if (command, sizes) not in self._narrowed:
            words = ",".join(map(str, sizes)) if len(sizes) > 1 else f"{sizes[0]}:{sizes[0]}"
            fewer = describe_jobs([replace(job, arguments=(*job.arguments, "-m", words))]).accepted
            self._narrowed[command, sizes] = fewer[0] if fewer else job
        return self._narrowed[command, sizes]

    def launch(self, number: int, command: _Command, sizes: tuple[int, ...]) -> None:
        job = replace(self._job(command, sizes), name=f"{number:04}-{command[0]}")
        outcomes = list(run_alone(self.launches, job))
        recorded = {id(one.run): one.run for one in outcomes if one.run and one.result}
        self.results.runs += recorded.values()
        self.results.stops += stops_among(outcomes)
        self.results.is_whole &= all(one.kind is not Kind.NOT_RUN for one in outcomes)
        if has_work_left(outcomes) and WORK_LEFT not in self.results.gaps:
            self.results.gaps.append(WORK_LEFT)
        if any(one.kind is Kind.UNSUPPORTED for one in outcomes):
            self.results.unsupported.append(job.program.name)
        if stops_among(outcomes):
            self.launches.store.out.save_progress(self.results.stops)

    def conclude(self, *, has_work_left: bool) -> None:
        found = self.results
        ledger = Ledger(found.stops, found.is_whole, found.gaps, sorted({*found.unsupported}))
        self.launches.store.out.conclude(ledger, has_work_left=has_work_left)

    @property
    def side(self) -> Side:
        return as_side(self.name, self.results)


def _jobs(arguments: Namespace, build: Path | None) -> tuple[Described, list[str]]:
    """With the user's words that name nothing to launch."""
    programs = find_programs([build] if build else arguments.roots)
    options = (*arguments.program_options, *(("-m", arguments.sizes) if arguments.sizes else ()))
    chosen = select(programs, arguments.sets)
    jobs = [Job(one, n, options) for one in chosen for n in arguments.ranks if one.runs_on(n)]
    if not jobs:
        raise VmbError("none of these programs runs on the rank counts given with --ranks")
    described = describe_jobs(jobs)
    for reason in dict.fromkeys(one.reason for one in described.refused):
        note(f"left out: {reason}")
    return described, left_out(
        programs, arguments.sets, (job.program for job in described.accepted)
    )


def _contenders(arguments: Namespace) -> list[_Contender]:
    if not arguments.launchers and not arguments.programs:
        raise VmbError("--run needs two sides: --launchers A B, --programs A B, or both")
    refuse_reserved(arguments.program_options)
    launchers = [choose_launcher(text) for text in arguments.launchers or (None, None)]
    plans = [_jobs(arguments, build) for build in arguments.programs or (None, None)]
    for launcher in launchers:
        launcher.require_installed()
    words = [*arguments.program_options, *(word for one in launchers for word in one.template)]
    outputs = ("--csv", arguments.csv), ("--html", arguments.html)
    protect(outputs, files_named_in(words), [arguments.out])
    contenders = []
    for letter, launcher, (described, gaps) in zip("ab", launchers, plans):
        folder, jobs = out_folder(arguments) / letter, described.accepted
        store = Store(folder, describe_plan("compare", jobs, launcher, described.variables))
        launches = Launches(store, launcher, arguments.timeout, Progress([]))
        commands = {(job.program.name, job.ranks): job for job in jobs}
        contenders.append(_Contender(str(folder), launches, commands, ResultSet(gaps=gaps)))
    for one, other in (contenders, contenders[::-1]):
        if lacking := sorted({name for name, _ in other.jobs.keys() - one.jobs.keys()}):
            one.results.gaps.append(f"only one side can run {', '.join(lacking)}")
    return contenders


def _still_open(comparison: Comparison) -> _Open:
    sizes = defaultdict(set)
    for table in comparison.tables:
        for row in table.rows:
            is_sound = not {row.validation_a, row.validation_b} & {*FAILING}
            if row.verdict in (CANNOT_TELL, WITHIN_NOISE) and row.ratio and is_sound:
                sizes[table.a.case["benchmark"], int(table.a.case["ranks"])].add(row.size)
    return {command: tuple(sorted(sizes[command])) for command in sorted(sizes)}


def _warn_of_unbound_ranks(name: str, runs: Sequence[Run]) -> None:
    if any(map(is_unbound, runs)):
        note(
            f"warning: the ranks of {name} are not bound to cores of their own, which adds noise; "
            "give its launcher an option such as --bind-to core or --cpu-bind=cores"
        )


def alternate(arguments: Namespace) -> tuple[Comparison, str]:
    """Also returns a sentence on how sure its verdicts are."""
    deadline = time.monotonic() + arguments.seconds
    a, b = _contenders(arguments)
    waiting: _Open = {command: () for command in a.jobs if command in b.jobs}
    if not waiting:
        raise VmbError("no program can run on both sides", errors.UNSUPPORTED)
    rows = sum(len(a.jobs[command].cases) for command in waiting)
    judge = PairedJudge(arguments.threshold / 100, arguments.risk / 100 / rows)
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
        for contender in (a, b) if rounds == 1 else ():
            _warn_of_unbound_ranks(contender.name, contender.results.runs)
        comparison = compare_sides(a.side, b.side, None, judge)
        waiting = _still_open(comparison)
        a.launches.progress.show(f"round {rounds}: {sum(map(len, waiting.values()))} size(s) open")
    a.launches.progress.clear()
    for contender in a, b:
        contender.conclude(has_work_left=bool(waiting) or WORK_LEFT in comparison.gaps)
    ending = "The time ran out (see --seconds)." if waiting else "No row is left open."
    return comparison, (
        f"{number} pairs of launches. {ending} Between equal sides, the chance of any regression "
        f"in the whole table is at most {arguments.risk:g}%."
    )
