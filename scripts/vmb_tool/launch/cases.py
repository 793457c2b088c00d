"""Asks the programs for the cases of jobs, so that a bad option is refused before any launch."""

from __future__ import annotations

import os
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from .. import errors
from ..errors import VmbError
from ..results.records import Record
from ..results.variables import tuning
from .catalogue import ask
from .jobs import Case, Job, fits_runner
from .outcomes import Kind, Outcome

_AMPLE_RANKS = 5040  # makes a grid of up to four dimensions


@dataclass(frozen=True)
class Described:
    accepted: list[Job]  # with their cases
    refused: list[Outcome]
    variables: dict[str, str]  # the tuning variables that every launch inherits


def _ask_runner(jobs: Sequence[Job]) -> list[Record]:
    with tempfile.NamedTemporaryFile(prefix="vmb-") as file:
        file.write(os.fsencode("".join(shlex.join(job.words()) + "\n" for job in jobs)))
        file.flush()
        runner = str(jobs[0].program.runner)
        answers = ask([runner, "--commands", file.name, f"--describe={jobs[0].ranks}"])
    if len(answers) != len(jobs):
        raise VmbError(f"{runner} described {len(answers)} of {len(jobs)} commands", errors.RUNTIME)
    return answers


def _ask_program(job: Job, ranks: int) -> Record:
    path, *arguments = job.words()
    return ask([path, f"--describe={ranks}", *arguments])[0]


def _answers(jobs: Sequence[Job]) -> Iterator[tuple[Job, Record]]:
    by_ranks = defaultdict(list)
    for job in jobs:
        if fits_runner(job):
            by_ranks[job.ranks].append(job)
        else:
            yield job, _ask_program(job, job.ranks)
    with ThreadPoolExecutor() as pool:
        for together, answers in zip(by_ranks.values(), pool.map(_ask_runner, by_ranks.values())):
            yield from zip(together, answers)


def _cases(job: Job, answer: Record) -> tuple[Case, ...]:
    uses = [name for name, is_use in job.program.fields.items() if is_use]
    return tuple(
        Case(
            case["fields"],
            case["number"],
            case["label"],
            tuple(case["arguments"]),
            tuple(name for name in uses if name in case["fields"]),
        )
        for case in answer["cases"]
    )


def _as_described(job: Job, answer: Record) -> Job:
    threads = answer.get("threads", False)
    return replace(job, cases=_cases(job, answer), session=answer["session"], threads=threads)


def _refusal(job: Job, answer: Record) -> list[Outcome]:
    reason = f"{job.program.name}: {answer['message']}"
    if answer["status"] == errors.UNSUPPORTED:
        return [Outcome(job, Case(), Kind.UNSUPPORTED, reason=reason)]
    if answer["status"] != errors.USAGE:
        raise VmbError(reason, errors.RUNTIME)
    # A command that only lacks ranks, as a ring on two does, must not stop all the others.
    ample = _ask_program(job, job.program.most_ranks or _AMPLE_RANKS)
    if ample["status"] != errors.OK:
        raise VmbError(reason)
    return [Outcome(job, case, Kind.NOT_RUN, reason=reason) for case in _cases(job, ample)]


def describe_jobs(jobs: Sequence[Job]) -> Described:
    answers = dict(_answers(jobs))
    seen = next(iter(answers.values())).get("environment", {})
    described = Described([], [], tuning({n: os.environ[n] for n in seen if n in os.environ}))
    for job in jobs:
        answer = answers[job]
        if answer["status"] == errors.OK:
            described.accepted.append(_as_described(job, answer))
        else:
            described.refused.extend(_refusal(job, answer))
    return described


def legal_jobs(jobs: Sequence[Job]) -> list[Job]:
    """Those that the programs accept, where a refusal is no error."""
    accepted = {
        job: _as_described(job, answer)
        for job, answer in _answers(jobs)
        if answer["status"] == errors.OK
    }
    return [accepted[job] for job in jobs if job in accepted]
