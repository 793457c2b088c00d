"""`vmb links`: surveys all pairs, retests the suspects, and gives the verdict."""

from __future__ import annotations

import itertools
import shlex
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from .. import errors
from ..errors import VmbError
from ..launch.cases import describe_jobs
from ..launch.jobs import Job, describe_plan, memory_options, refuse_reserved
from ..launch.launcher import choose_launcher
from ..launch.launches import Launches
from ..launch.out_folder import out_folder
from ..launch.outcomes import Kind
from ..launch.programs import Program, select
from ..launch.progress import Progress
from ..launch.store import Store
from ..results.folder import CONFIRMATION_PREFIX
from ..results.loading import load_results
from ..results.records import parse_records, read_text
from ..results.stops import UNEXPLAINED, Ledger
from .diagnosis import WRONG, Culprit, corrupting, diagnose
from .retest import MOST_SUSPECTS, confirmed
from .survey import Link, Survey
from .verdict import HOSTS_FILE, VERDICT_FILE, Tally, conclude

_STATUS_OF_ENDING = {
    Kind.UNSUPPORTED: errors.UNSUPPORTED,
    Kind.HANG: errors.TIMEOUT,
    Kind.NOT_RUN: errors.RUNTIME,
}


def _survey(launches: Launches, job: Job, name: str, *more: str) -> list[Survey]:
    """The last is whole. Any before it were cut off when vmb was stopped."""
    launches.progress.show(f"{name}: {job}")
    job = replace(job, arguments=(*job.arguments, *more))
    *_, account = accounts = list(launches.attempts(name, job))
    if len(account.results(0)) == len(job.cases) and account.ended_well:
        return [Survey(run) for one in accounts if (run := one.runs[0]) and run.links]
    ending = account.ending(0)
    launches.progress.clear()
    raise VmbError(
        f"{name} ended early: {ending.reason}", _STATUS_OF_ENDING.get(ending.kind, errors.FAILED)
    )


def _further_corruption(others: Sequence[Survey], known: set[Link]) -> list[Culprit]:
    """Wrong data counts wherever it was seen, since it may not come again."""
    found = (one for survey in others for one in corrupting(survey))
    return list({one.key: one for one in found if not one.links.keys() <= known}.values())


def _examine(launches: Launches, job: Job, turn: int, arguments: Namespace, tally: Tally) -> None:
    name = f"{job.name}-{turn}"
    pairing = ["--by", arguments.by, *["--serial"] * arguments.serial]
    pairing += ["--sample", str(arguments.sample)] if arguments.sample else []
    *others, survey = _survey(launches, job, name, *pairing, "--seed", str(turn))

    def measure(links: Sequence[Link], attempt: int) -> Survey:
        listed = ",".join(f"{a}:{b}" for a, b in links)
        retest = f"{CONFIRMATION_PREFIX}{name}-{attempt + 1}"
        others.extend(_survey(launches, job, retest, "--links", listed))
        return others[-1]

    suspects = diagnose(survey, tally.factor)
    named = confirmed(survey, suspects, measure, tally.factor)
    untried = max(0, sum(one.symptom != WRONG for one in suspects) - MOST_SUSPECTS)
    tally.untried += untried
    tally.cleared += len(suspects) - len(named) - untried
    tally.add(job.topic, survey, [*named, *_further_corruption(others, survey.wrong_links())])


def judge_records(arguments: Namespace) -> int:
    results = load_results(arguments.records)
    if not (surveys := [Survey(run) for run in results.runs if run.links]):
        raise VmbError(f"{arguments.records} has no records of osu_all_pairs")
    folder = out_folder(arguments)
    for path in (folder / HOSTS_FILE, folder / VERDICT_FILE):
        if path.exists():
            raise VmbError(f"{path} exists, and would be replaced; choose a new --out")
    gaps = [*results.gaps, *(str(stop) for stop in results.stops if stop.kind != UNEXPLAINED)]
    tally = Tally(1 + arguments.threshold / 100, known_gaps=gaps)
    for survey in surveys:
        if survey.run.end or gaps:
            tally.add(survey.via, survey, diagnose(survey, tally.factor))
        else:  # a stop cut it off, and the command that resumed made it again
            tally.blame(survey.via, corrupting(survey))
    known = {link for survey in surveys for link in survey.wrong_links()}
    for path in results.confirmations:
        for again in (
            Survey(run) for run in parse_records(read_text(path), path).runs if run.links
        ):
            tally.blame(again.via, _further_corruption([again], known))
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in tally.files().items():
        (folder / name).write_text(text, encoding="utf-8")
    return conclude(tally, folder)


def links(arguments: Namespace, programs: Sequence[Program]) -> int:
    if not arguments.ranks:
        raise VmbError("outside a Slurm job, give --ranks, and place them with --launcher")
    refuse_reserved(arguments.program_options)
    (program,) = select(programs, ["all-pairs"])
    jobs = [
        Job(
            program,
            arguments.ranks,
            (*memory_options(memory), "-c", "--via", via, *arguments.program_options),
            memory,
            topic=via if memory == "host" else f"{via} on {memory}",
            name=f"{via}-{memory}",
        )
        for memory, via in itertools.product(arguments.memory, arguments.via)
    ]
    launcher, described = choose_launcher(arguments.launcher), describe_jobs(jobs)
    for refusal in described.refused:
        raise VmbError(
            refusal.reason, errors.UNSUPPORTED if refusal.kind is Kind.UNSUPPORTED else errors.USAGE
        )
    if arguments.dry_run:
        print("\n".join(shlex.join([*job.command(launcher), "--by", arguments.by]) for job in jobs))
        return errors.OK
    launcher.require_installed()
    choices = {name: getattr(arguments, name) for name in ("by", "serial", "sample", "threshold")}
    plan = describe_plan("links", jobs, launcher, described.variables) | choices
    store = Store(out_folder(arguments), plan)
    store.out.reserve([HOSTS_FILE, VERDICT_FILE])
    first = described.accepted[0].narrowed_to(described.accepted[0].cases[0])
    witness = replace(first, arguments=(*first.arguments, "--links", "0:1"))
    launches = Launches(
        store, launcher, arguments.timeout, Progress([]), stays_on_hosts=True, witness=witness
    )
    tally = Tally(1 + arguments.threshold / 100)
    for turn in itertools.count(1):
        for job in described.accepted:
            _examine(launches, job, turn, arguments, tally)
        if launches.seconds >= arguments.duration:
            break
    launches.progress.clear()
    for name, text in tally.files().items():
        store.out.write_text(name, text)
    store.out.conclude(Ledger(whole=True, gaps=tally.gaps))
    return conclude(tally, arguments.out)
