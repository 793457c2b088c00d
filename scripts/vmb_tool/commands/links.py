"""`vmb links`: surveys all pairs, retests the suspects, and gives the verdict."""

import itertools
import os
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace

from ..analysis.links.survey import LINK_THRESHOLD
from ..analysis.links.tally import Tally, examine, tally_records
from ..errors import VmbError
from ..launch.catalogue import Described, describe_jobs
from ..launch.launcher import Launcher, choose_launcher
from ..launch.options import add_launch_options, out_folder, programs_of, refuse_reserved, start
from ..model.folder import File
from ..model.jobs import Job, memory_options
from ..model.loading import load_results
from ..model.programs import select
from ..model.stops import Ledger
from ..option_types import Adder, some_of
from ..render.links import tally_files, tally_text

SUMMARY = "name the nodes and links that are slow or corrupt data"
_CALLS = ("send", "put", "get", "accumulate")


def add_options(add: Adder) -> None:
    tasks = os.environ.get("SLURM_NTASKS")
    add("--ranks N", "to launch", "the tasks of the Slurm job", default=tasks)
    add(
        "--by {node,rank}",
        "what is paired",
        "node",
        type=lambda text: text.strip().lower(),
        choices=("node", "rank"),
    )
    add("--via CALL,...", f"any of {', '.join(_CALLS)}", "send", type=some_of(_CALLS))
    add("--serial", "run one pair at a time")
    add("--sample N", "give each only N partners")
    add("--duration TIME", "repeat for 90s, 10m or 1h", default=0)
    slow = "a link is slow if its windows take this much longer than is typical"
    add("--threshold PERCENT", slow, str(LINK_THRESHOLD))
    add("--from RESULTS", "launch nothing, and judge records of osu_all_pairs", dest="records")
    add_launch_options(add, "120")


def _judge_records(arguments: Namespace) -> Tally:
    results = load_results(arguments.records)
    if not any(run.links for run in results.runs):
        raise VmbError(f"{arguments.records} has no records of osu_all_pairs")
    tally, folder = tally_records(results, 1 + arguments.threshold / 100), out_folder(arguments)
    for path in (folder / File.HOSTS, folder / File.LINKS):
        if path.exists():
            raise VmbError(f"{path} exists, and would be replaced; choose a new --out")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in tally_files(tally).items():
        (folder / name).write_text(text, encoding="utf-8")
    return tally


def _jobs(arguments: Namespace) -> dict[str, Job]:
    """By the way of testing."""
    if not arguments.ranks:
        raise VmbError("outside a Slurm job, give --ranks, and place them with --launcher")
    refuse_reserved(arguments.program_options)
    (program,), jobs = select(programs_of(arguments), ["osu_all_pairs"]), {}
    for memory, via in itertools.product(arguments.memory, arguments.via):
        words = (*memory_options(memory), "-c", "--via", via, *arguments.program_options)
        job = Job(program, arguments.ranks, words, memory, name=f"{via}-{memory}")
        jobs[via if memory == "host" else f"{via} on {memory}"] = job
    return jobs


def _survey(
    arguments: Namespace, launcher: Launcher, ways: Iterable[str], described: Described
) -> Tally:
    pairing = ["--by", arguments.by, *["--serial"] * arguments.serial]
    pairing += ["--sample", str(arguments.sample)] if arguments.sample else []
    launches = start(arguments, launcher, described, pairing=pairing, threshold=arguments.threshold)
    launches.store.out.reserve([File.HOSTS, File.LINKS])
    first = described.accepted[0].narrowed_to(described.accepted[0].cases[0])
    launches.witness = replace(first, arguments=(*first.arguments, "--links", "0:1"))
    launches.store.stays_on_hosts = True
    tally = Tally(1 + arguments.threshold / 100)
    for turn in itertools.count(1):
        for way, job in zip(ways, described.accepted):
            examine(launches, job, way, turn, pairing, tally)
        if launches.seconds >= arguments.duration:
            break
    launches.progress.clear()
    for name, text in tally_files(tally).items():
        launches.store.out.write_text(name, text)
    launches.store.out.conclude(Ledger(gaps=tally.verdict.reasons))
    return tally


def run(arguments: Namespace) -> int:
    if arguments.records:
        tally = _judge_records(arguments)
    else:
        ways, launcher = _jobs(arguments), choose_launcher(arguments.launcher)
        jobs = (described := describe_jobs(list(ways.values()))).require_all()
        if arguments.dry_run:
            paired = (replace(j, arguments=(*j.arguments, "--by", arguments.by)) for j in jobs)
            return launcher.show(paired)
        tally = _survey(arguments, launcher, ways, described)
    print(*tally_text(tally, arguments.out), sep="\n")
    return tally.verdict.status
