"""`vmb check`: runs the matrix and the pairwise combinations, a soak, or each algorithm."""

from __future__ import annotations

import os
import shlex
from argparse import Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace

from .. import errors
from ..algorithms.offer import find_offer
from ..algorithms.screen import by_launch, screen
from ..combinations.combination import Combination, simplest
from ..combinations.covering import cover
from ..combinations.dimensions import takes_part
from ..combinations.draws import rounds
from ..combinations.legality import Legality
from ..errors import VmbError, note
from ..launch.cases import describe_jobs
from ..launch.jobs import Job, describe_plan, numbered
from ..launch.launcher import Launcher, choose_launcher
from ..launch.launches import Launches
from ..launch.out_folder import out_folder
from ..launch.outcomes import FINDINGS, Outcome
from ..launch.programs import Program, select
from ..launch.progress import Progress
from ..launch.store import Store
from ..outputs import files_named_in, protect
from ..results.folder import CONFIRMATION_PREFIX
from ..results.records import Record
from ..results.stops import UNFINISHED
from .algorithms import named_by_algorithm, plan_algorithm_jobs, summary
from .causes import SHORT_WAIT
from .combined import Combined
from .conclusion import SUGGESTIONS_FILE, Conclusion, Confirm
from .confirm import Confirmer, Evidence, Repeats
from .expectations import read_expectations
from .facts import fact_names
from .findings import FINDINGS_FILE
from .grouping import group
from .junit import write_junit
from .matrix import plan_jobs, programs_by_memory
from .sharing import Sharing
from .soak import choose_seed, soak
from .strays import Strays


def _run_matrix(
    launches: Launches, confirmer: Confirmer, jobs: Sequence[Job]
) -> tuple[list[Outcome], Confirm]:
    sharing = Sharing(launches, confirmer)
    sharing.run(jobs)
    launches.progress.show("Repeating each finding in a fresh process")
    while True:
        outcomes = [outcome for job in jobs for outcome in sharing.outcomes[job]]
        # A finding that no fresh process repeats may be the work of other commands.
        doubted = [
            one.job
            for (kind, _), members in group(outcomes).items()
            if kind in FINDINGS and confirmer.confirm(members).repeats is Repeats.NO
            for one in members
        ]
        if not sharing.isolate(doubted):
            break
    strays = Strays(launches, sharing.outcomes)

    def confirm(members: Sequence[Outcome]) -> Evidence:
        first = members[0]
        return strays.evidence.get((first.kind, first.subject)) or confirmer.confirm(members)

    return [*outcomes, *strays.trace(sharing.sightings)], confirm


def _hosts(programs: Sequence[Program], arguments: Namespace, memory: str) -> list[Combination]:
    return [
        Combination(program, ranks, memory)
        for program in filter(takes_part, programs)
        for ranks in sorted(arguments.ranks)
        if program.runs_on(ranks)
    ]


def _start(arguments: Namespace, launcher: Launcher, plan: Record, jobs: Sequence[Job]) -> Launches:
    launcher.require_installed()
    # Open MPI 4 otherwise idles for a second or two after every launch that fails.
    os.environ.setdefault("OMPI_MCA_odls_base_sigkill_timeout", "0")
    inputs = [*files_named_in([*launcher.template, *arguments.program_options])]
    protect(
        [("--junit", arguments.junit)],
        [*inputs, *filter(None, [arguments.expect])],
        [arguments.out],
    )
    store = Store(out_folder(arguments), plan, arguments.soak or 0)
    store.out.reserve([FINDINGS_FILE, SUGGESTIONS_FILE], inputs=filter(None, [arguments.expect]))
    if arguments.junit:  # or a check that is killed would leave the pass of an earlier one
        write_junit(arguments.junit, "unknown MPI library", [], [], [UNFINISHED])
    return Launches(store, launcher, arguments.timeout, Progress(jobs))


def _show(jobs: Iterable[Job], launcher: Launcher) -> int:
    print("\n".join(shlex.join(job.command(launcher)) for job in jobs))
    return errors.OK


def _check_matrix(arguments: Namespace, programs: Sequence[Program], conclusion: Conclusion) -> int:
    if not (jobs := plan_jobs(programs, arguments)):
        raise VmbError("these programs have nothing to check on these rank counts")
    launcher = choose_launcher(arguments.launcher, oversubscribe=True)
    described = describe_jobs(numbered(jobs))
    legality = Legality(arguments.dir, arguments.program_options, SHORT_WAIT)  # all are small
    legal = legality.accepted(
        row
        for memory, members in programs_by_memory(programs, arguments).items()
        for row in cover(_hosts(members, arguments, memory), legality.accepted)
    )
    pairwise = numbered(list(legal.values()), len(jobs) + 1)
    if arguments.dry_run:
        return _show([*jobs, *pairwise], launcher)
    plan = describe_plan("check", [*jobs, *pairwise], launcher, described.variables)
    launches = _start(arguments, launcher, plan, [*described.accepted, *pairwise])
    confirmer = Confirmer(launches)
    outcomes, confirm_matrix = _run_matrix(launches, confirmer, described.accepted)
    combined = Combined(launches, confirmer, legality, thorough=False)
    outcomes += [*combined.run(dict(zip(legal, pairwise))), *described.refused]

    def confirm(members: Sequence[Outcome]) -> Evidence:
        return combined.evidence(members[0]) or confirm_matrix(members)

    return conclusion.draw(launches, outcomes, confirm, described.variables)


def _check_soak(arguments: Namespace, programs: Sequence[Program], conclusion: Conclusion) -> int:
    hosts = [
        one
        for memory, members in programs_by_memory(programs, arguments).items()
        for one in _hosts(members, arguments, memory)
    ]
    if not hosts:
        raise VmbError("these programs have no options to combine on these rank counts")
    launcher = choose_launcher(arguments.launcher, oversubscribe=True)
    legality = Legality(arguments.dir, arguments.program_options)
    # A bad option of the user's must not pass for an illegal draw.
    plain = [legality.job_of(simplest(one.program, one.ranks, one.memory, {})) for one in hosts]
    described = describe_jobs(plain)
    seed = choose_seed(arguments.seed, arguments.out)
    note(f"soaking with --seed {seed}")
    draws = rounds(hosts, legality, seed)
    if arguments.dry_run:
        return _show(next(draws, {}).values(), launcher)
    plan = describe_plan("soak", plain, launcher, described.variables) | {"seed": seed}
    launches = _start(arguments, launcher, plan, [])
    confirmer = Confirmer(launches)
    combined = Combined(launches, confirmer, legality, thorough=True)
    outcomes = [*soak(launches, combined, draws, arguments.soak), *described.refused]

    def confirm(members: Sequence[Outcome]) -> Evidence:
        return combined.evidence(members[0]) or confirmer.confirm(members)

    status = conclusion.draw(launches, outcomes, confirm, described.variables)
    print(f"The same commands are drawn again with --seed {seed}")
    return status


def _check_algorithms(
    arguments: Namespace, programs: Sequence[Program], conclusion: Conclusion
) -> int:
    offer = find_offer(programs, arguments.variable)
    if not (jobs := list(plan_algorithm_jobs(offer, programs, arguments))):
        raise VmbError("the library has no algorithm for these programs on these rank counts")
    launcher = choose_launcher(arguments.launcher, oversubscribe=True)
    described = describe_jobs(numbered(jobs))
    if arguments.dry_run:
        return _show(jobs, launcher)
    plan = describe_plan("algorithms", jobs, launcher, described.variables)
    launches = _start(arguments, launcher, plan, described.accepted)
    # So that a launch that does not start is its algorithm's doing.
    for job in described.accepted[:1]:
        launches.alone(f"{CONFIRMATION_PREFIX}unforced", replace(job, variables=(), algorithm=""))
    outcomes = [
        named_by_algorithm(one)
        for batch in by_launch(described.accepted)
        for one in screen(launches, batch)
    ]
    outcomes += described.refused
    lines = list(summary(offer, outcomes))
    return conclusion.draw(
        launches, outcomes, Confirmer(launches).confirm, described.variables, lines, offer.doubts
    )


def check(arguments: Namespace, programs: Sequence[Program]) -> int:
    expectations = (
        read_expectations(arguments.expect, fact_names(programs)) if arguments.expect else []
    )
    if arguments.seed is not None and not arguments.soak:
        raise VmbError("--seed is for --soak; the seed of the programs' data goes after --")
    if arguments.large and arguments.soak:
        raise VmbError("--large adds to the matrix, which --soak does not run")
    if arguments.algorithms and (arguments.large or arguments.soak):
        raise VmbError("--algorithms has commands of its own; leave out --large and --soak")
    if arguments.variable and not arguments.algorithms:
        raise VmbError("--variable needs --algorithms")
    arguments.ranks = arguments.ranks or [2, 3, 4, *[6] * arguments.algorithms]
    chosen = select(programs, arguments.names) if arguments.names else programs
    run = (
        _check_soak
        if arguments.soak
        else _check_algorithms
        if arguments.algorithms
        else _check_matrix
    )
    return run(arguments, chosen, Conclusion(arguments, programs, expectations))
