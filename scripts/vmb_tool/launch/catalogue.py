"""Asks the programs what they can do, so that a bad option is refused before any launch."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from .. import errors
from ..errors import RUNTIME, USAGE, VmbError, note
from ..model.jobs import Case, Job
from ..model.outcomes import Kind, Outcome
from ..model.programs import Dimension, Program, Role
from ..model.records import Record
from ..model.setup import tuning

_LAYOUTS = ("c/mpi", "mpi", "libexec/osu-micro-benchmarks/mpi", ".")
# From the folder of the MPI families: in a build tree, and in an installed one.
_PROGRAM_PLACES = ("*/osu_*", "*/*/osu_*", "../xccl/*/osu_*")
_RUNNER_PLACES = ("../runner/vmb_runner", "../vmb_runner")
_REBUILD = "build it from this release, or use the vmb that came with it"
_AMPLE_RANKS = 5040  # makes a grid of up to four dimensions


def ask(command: Sequence[str], first_member: str = "") -> list[Record]:
    """One description for each line of the answer, without the members before `first_member`."""
    answer = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env={**os.environ, "UCX_MEM_EVENTS": "no"},  # its hooks take 0.4 s to load
    )
    # Some MPI libraries print warnings on stdout as they load.
    lines = [line for line in answer.stdout.split("\n") if line.startswith("{")]
    if answer.returncode or not lines:
        said = answer.stderr.strip().splitlines()
        raise VmbError(
            said[0] if said else f"{shlex.join(command)} gave no description",
            USAGE if answer.returncode in (0, USAGE) else RUNTIME,
        )
    try:
        if first_member:
            lines = ["{" + line[line.index(f'"{first_member}":') :] for line in lines]
        return [json.loads(line) for line in lines]
    except ValueError as error:
        raise VmbError(f"{shlex.join(command)} gave no description: {error}", RUNTIME) from error


def _executables(folder: Path, patterns: Sequence[str]) -> list[Path]:
    paths = (path for pattern in patterns for path in folder.glob(pattern) if not path.suffix)
    return [path.resolve() for path in paths if path.is_file() and os.access(path, os.X_OK)]


def _spelling(option: Record) -> str:
    return f"-{option['letter']}" if option.get("letter") else f"--{option['name']}"


def _program(entry: Record, path: Path, runner: Path | None) -> Program:
    try:
        combined = (Dimension(**one | {"role": Role(one["role"])}) for one in entry["combined"])
        return Program(
            name=entry["name"],
            family=entry["family"],
            operation=entry["operation"],
            traits=frozenset(entry["traits"]),
            options={option["name"]: _spelling(option) for option in entry["options"]},
            settings=[option["name"] for option in entry["options"] if option["setting"]],
            fields=entry["fields"],
            dimensions={one.option: one for one in combined},
            fewest_ranks=entry["ranks"]["fewest"],
            ranks_by_default=entry["ranks"]["by_default"],
            most_ranks=entry["ranks"]["most"],
            memory=entry["memory"],
            path=path,
            runner=runner,
        )
    except (KeyError, TypeError) as error:
        raise VmbError(f"{path} is of another release; {_REBUILD}") from error


def _described(folder: Path, paths: Sequence[Path]) -> list[Program]:
    """By name, within the families in the runner's order."""
    runner = next(iter(_executables(folder, _RUNNER_PLACES)), None)
    linked = {entry["name"]: entry for entry in ask([str(runner), "--describe"])} if runner else {}
    programs = []
    for path in sorted(paths, key=lambda path: path.name):
        try:
            entry = linked.get(path.name) or ask([str(path), "--describe"])[0]
        except VmbError as error:
            if error.status != USAGE:
                raise
            if not runner:
                raise VmbError(f"{path} cannot describe itself; {_REBUILD}") from error
            note(f"{path} is left out, since it cannot describe itself: {error}")
            continue
        programs.append(_program(entry, path, runner if path.name in linked else None))
    families = [*(entry["family"] for entry in linked.values()), *(one.family for one in programs)]
    return sorted(programs, key=lambda one: families.index(one.family))


def find_programs(roots: Sequence[Path]) -> list[Program]:
    for root in roots:
        for layout in _LAYOUTS:
            if paths := _executables(root / layout, _PROGRAM_PLACES):
                return _described(root / layout, paths)
    looked = ", ".join(dict.fromkeys(os.path.normpath(root) for root in roots))
    raise VmbError(
        f"no benchmark programs under {looked}; "
        "build them, or name the build tree or installation prefix with --programs"
    )


@dataclass(frozen=True)
class Described:
    accepted: list[Job]  # with their cases
    refused: list[Outcome]
    variables: dict[str, str]  # the tuning variables that every launch inherits

    def require_all(self) -> list[Job]:
        for one in self.refused:
            status = errors.UNSUPPORTED if one.kind is Kind.UNSUPPORTED else errors.USAGE
            raise VmbError(f"{one.job.program.name}: {one.reason}", status)
        return self.accepted


def _ask_runner(jobs: Sequence[Job]) -> list[Record]:
    with tempfile.NamedTemporaryFile(prefix="vmb-") as file:
        file.write(os.fsencode("".join(shlex.join(job.words()) + "\n" for job in jobs)))
        file.flush()
        runner = str(jobs[0].program.runner)
        # Nine tenths of each answer are its program's entry, which is known.
        answers = ask([runner, "--commands", file.name, f"--describe={jobs[0].ranks}"], "status")
    if len(answers) != len(jobs):
        raise VmbError(f"{runner} described {len(answers)} of {len(jobs)} commands", errors.RUNTIME)
    return answers


def _ask_program(job: Job, ranks: int) -> Record:
    path, *arguments = job.words()
    return ask([path, f"--describe={ranks}", *arguments])[0]


def _answers(jobs: Sequence[Job]) -> Iterator[tuple[Job, Record]]:
    by_ranks = defaultdict(list)
    for job in sorted(jobs, key=lambda job: job.program.name):  # the runner is faster so
        if job.fits_runner:
            by_ranks[job.ranks].append(job)
        else:
            yield job, _ask_program(job, job.ranks)
    with ThreadPoolExecutor() as pool:
        for together, answers in zip(by_ranks.values(), pool.map(_ask_runner, by_ranks.values())):
            yield from zip(together, answers)


def _cases(answer: Record) -> tuple[Case, ...]:
    settings = answer["identity"]["settings"]
    return tuple(
        Case(settings | one["fields"], one["number"], one["label"], tuple(one["arguments"]))
        for one in answer["cases"]
    )


def _as_described(job: Job, answer: Record) -> Job:
    cases = _cases(answer)
    return replace(job, cases=cases, session=answer["session"], threads=answer["threads"])


def _skips_all(answer: Record) -> bool:
    """Such a command is refused with the code of a skip."""
    return answer["status"] == USAGE and answer["code"] not in ("usage", "ranks")


def _refusal(job: Job, answer: Record) -> list[Outcome]:
    status, code = answer["status"], answer["code"]
    refusal = Outcome(job, Case(), Kind.UNSUPPORTED, code=code, reason=answer["message"])
    if status == errors.UNSUPPORTED or _skips_all(answer):
        return [refusal]
    # A command that only lacks ranks, as a ring on two does, must not stop all the others.
    ample = _ask_program(job, job.program.most_ranks or _AMPLE_RANKS) if code == "ranks" else answer
    if ample["status"] != errors.OK:
        raise VmbError(f"{job.program.name}: {refusal.reason}", status)
    return [replace(refusal, case=case, kind=Kind.NOT_RUN) for case in _cases(ample)]


def describe_jobs(jobs: Sequence[Job]) -> Described:
    answers = dict(_answers(jobs))
    seen = next(iter(answers.values()))["environment"]
    described = Described([], [], tuning({n: os.environ[n] for n in seen if n in os.environ}))
    for job in jobs:
        answer = answers[job]
        if answer["status"] == errors.OK:
            described.accepted.append(_as_described(job, answer))
        else:
            described.refused.extend(_refusal(job, answer))
    return described


def without_clashes(jobs: Sequence[Job]) -> list[Job]:
    """The user's options need not suit every command of a program, as long as they suit some."""
    answers = dict(_answers(jobs))
    clashes = {job: one["message"] for job, one in answers.items() if one["code"] == "usage"}
    suited = {job.program for job in jobs if job not in clashes}
    left_out = {job: why for job, why in clashes.items() if job.program in suited}
    for why in dict.fromkeys(left_out.values()):
        note(f"some commands are left out: {why}")
    return [job for job in jobs if job not in left_out]


def valid_jobs(jobs: Sequence[Job]) -> dict[Job, Job]:
    """Each that would run a case, with its cases."""
    valid = {job: one for job, one in _answers(jobs) if one["status"] == errors.OK}
    return {job: _as_described(job, valid[job]) for job in jobs if job in valid}
