"""`vmb sweep`: programs x rank counts x memory kinds x options, repeated in shuffled order."""

from __future__ import annotations

import itertools
import random
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .. import errors
from ..errors import VmbError, note
from ..launch.cases import Described, describe_jobs
from ..launch.jobs import Job, describe_plan, left_out, memory_options, numbered, refuse_reserved
from ..launch.launcher import choose_launcher
from ..launch.launches import Launches
from ..launch.out_folder import out_folder
from ..launch.outcomes import Kind, Outcome, has_work_left, ledger_of, stops_among, untested_memory
from ..launch.programs import Program, select
from ..launch.progress import Progress
from ..launch.restarts import run_alone
from ..launch.store import Store
from .vary import alternatives, combine


def _combinations(programs: Sequence[Program], arguments: Namespace) -> list[Job]:
    refuse_reserved(arguments.program_options)
    sizes = ("-m", arguments.sizes) if arguments.sizes else ()
    jobs = []
    for program, ranks in itertools.product(programs, arguments.ranks):
        if not program.runs_on(ranks):
            note(f"{program.name} does not run on {ranks} rank(s): left out")
            continue
        axes = [alternatives(vary, program) for vary in arguments.vary]
        kinds = program.memory_kinds(arguments.memory)
        for memory, varied in itertools.product(kinds, itertools.product(*axes)):
            options, variables = combine(varied)
            words = (*memory_options(memory), *arguments.program_options, *options, *sizes)
            jobs.append(Job(program, ranks, words, memory, variables=variables))
    if not jobs:
        raise VmbError("none of these programs runs on the rank counts given with --ranks")
    return jobs


def _supported(described: Described) -> list[Job]:
    for one in described.refused:
        if one.kind is Kind.UNSUPPORTED:
            note(f"unsupported: {one.job}: {one.reason}")
    if described.accepted:
        return described.accepted
    for one in described.refused:
        if one.kind is Kind.NOT_RUN:
            raise VmbError(one.reason)
    raise VmbError("this build can run none of these launches", errors.UNSUPPORTED)


def _shuffled(jobs: Sequence[Job], repeat: int) -> list[Job]:
    """Each round has every job once. The order is fixed, so that a killed sweep can resume."""
    if repeat == 1:
        return list(jobs)
    return [job for turn in range(repeat) for job in random.Random(turn).sample(jobs, len(jobs))]


def _tell_problems(outcomes: Sequence[Outcome]) -> None:
    for kind in Kind:
        same = [outcome for outcome in outcomes if outcome.kind is kind]
        if same and kind is not Kind.PASSED:
            more = f" and {len(same) - 1} more" if len(same) > 1 else ""
            reason = f": {same[0].reason}" if same[0].reason else ""
            note(f"{kind.value}: {same[0].job}, {same[0].case}{more}{reason}")


def _status(counts: Counter[Kind], gaps: Sequence[str], untested: Sequence[str]) -> int:
    if counts[Kind.WRONG] or counts[Kind.ERROR] or counts[Kind.CRASH]:
        return errors.FAILED
    if counts[Kind.HANG]:
        return errors.TIMEOUT
    if gaps:
        return errors.RUNTIME
    return errors.UNSUPPORTED if untested else errors.OK


def sweep(arguments: Namespace, programs: Sequence[Program]) -> int:
    launcher = choose_launcher(arguments.launcher)
    planned = _combinations(select(programs, arguments.names), arguments)
    described = describe_jobs(planned)
    jobs = numbered(_shuffled(_supported(described), arguments.repeat))
    lack_ranks = [one for one in described.refused if one.kind is Kind.NOT_RUN]
    for _, of_job in itertools.groupby(lack_ranks, lambda one: one.job):
        _tell_problems(list(of_job))
    if arguments.dry_run:
        for job in jobs:
            print(shlex.join(job.command(launcher)))
        return errors.OK
    launcher.require_installed()
    plan = describe_plan("sweep", jobs, launcher, described.variables)
    store = Store(out_folder(arguments), plan)
    launches = Launches(store, launcher, arguments.timeout, Progress(jobs))
    outcomes: list[Outcome] = []
    for job in jobs:
        ran = list(run_alone(launches, job))
        launches.progress.clear()
        _tell_problems(ran)
        outcomes += ran
        if stops_among(ran):
            store.out.save_progress(stops_among(outcomes))
    counts = Counter(one.kind for one in (*lack_ranks, *outcomes))
    outcomes += described.refused
    ledger = ledger_of(outcomes, left_out(programs, arguments.names, (j.program for j in planned)))
    untested = untested_memory(outcomes, arguments.memory)
    gaps = [*ledger.gaps, *untested]
    store.out.conclude(replace(ledger, gaps=gaps), has_work_left=has_work_left(outcomes))
    labels = {kind: "measured" if kind is Kind.PASSED else kind.value for kind in counts}
    summary = ", ".join(f"{count} {labels[kind]}" for kind, count in counts.most_common())
    print(*(f"INCOMPLETE: {gap}.\n" for gap in gaps), sep="", end="")
    print(f"Cases: {summary}. Results are in {arguments.out}")
    return _status(counts, ledger.gaps, untested)
