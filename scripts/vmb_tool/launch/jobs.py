"""A job is one program, rank count and set of options, with the cases that it sweeps."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..errors import RUNTIME, UNSUPPORTED, USAGE, VmbError
from ..results.records import Record
from .launcher import Launcher
from .programs import Program

MEMORY_KINDS = ("host", "cuda", "rocm", "managed")


class Case(NamedTuple):
    datatype: str | None
    op: str | None
    size: int
    variant: str = ""
    twin: int = 0  # tells apart cases that are listed alike

    @property
    def user_op(self) -> str | None:
        named = re.fullmatch(r"User[- ].*op\w*: ([\w-]+)\.?", self.variant)
        return named[1] if named else None

    def __str__(self) -> str:
        variant = self.variant and f"({self.variant.rstrip('.')})"
        return " ".join(filter(None, [self.datatype, self.op, f"size {self.size}", variant]))


@dataclass(frozen=True)
class Job:
    program: Program
    ranks: int
    options: tuple[str, ...] = ()
    selection: tuple[str, ...] = ()  # the options that choose types, ops and sizes
    memory: str = "host"
    topic: str = ""  # what its failures are listed under
    slowness: int = 1  # multiplies the timeout

    def option(self, name: str) -> str | None:
        return self.options[self.options.index(name) + 1] if name in self.options else None

    @property
    def arguments(self) -> list[str]:
        placement = [] if self.memory == "host" else ["-d", self.memory]
        return [*placement, *self.options, *self.selection]

    def command(self, launcher: Launcher, skip: int = 0) -> list[str]:
        skipping = ["--skip-cases", str(skip)] if skip else []
        return launcher.command(self.ranks, [str(self.program.path), *self.arguments, *skipping])

    def narrowed_to(self, case: Case) -> Job:
        words = []
        if case.datatype and "-T" in self.selection:
            words += ["-T", case.datatype.lower()]
        if case.op and "--op" in self.selection:
            words += ["--op", case.op.lower().removeprefix("mpi_")]
        if case.user_op and "--user-op" in self.selection:
            words += ["--user-op", case.user_op]
        if "--counts" in self.selection or "-m" in self.selection:
            words += ["-m", f"{case.size}:{case.size}"]
        return replace(self, selection=tuple(words))

    def __str__(self) -> str:
        return f"{shlex.join([self.program.name, *self.arguments])} on {self.ranks} ranks"


def list_cases(job: Job) -> list[Case]:
    """Asks the program, which needs no launcher for this and rejects bad options at once."""
    command = [str(job.program.path), *job.arguments, "--list-cases"]
    answer = subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        env={**os.environ, "UCX_MEM_EVENTS": "no"},  # its hooks take 0.4 s to load
    )
    if answer.returncode:
        status = answer.returncode if answer.returncode in (USAGE, UNSUPPORTED) else RUNTIME
        said = answer.stderr.strip().splitlines()
        raise VmbError(said[0] if said else f"{job} ended with status {answer.returncode}", status)
    cases = []
    seen: Counter[str] = Counter()
    for line in answer.stdout.splitlines():
        words = line.split(maxsplit=3)
        if len(words) < 3 or not words[2].isdigit():
            raise VmbError(f"{shlex.join(command)} printed {line!r}, which is not a case")
        datatype, op = (None if word == "-" else word for word in words[:2])
        cases.append(Case(datatype, op, int(words[2]), "".join(words[3:]), seen[line]))
        seen[line] += 1
    return cases


def describe_plan(name: str, jobs: list[Job], launcher: Launcher) -> Record:
    """What must be unchanged for a command to resume in a folder."""
    paths = sorted({job.program.path for job in jobs})
    return {
        "vmb": name,
        "commands": [shlex.join(job.command(launcher)) for job in jobs],
        "programs_built": {str(path): int(path.stat().st_mtime) for path in paths},
    }
