"""A job is one command of one program on one rank count. A case is one row of it."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import VmbError
from ..results.records import Record
from ..results.secrets import words_without_secrets
from .launcher import Launcher
from .programs import Program, select, split_patterns

MEMORY_KINDS = ("host", "cuda", "rocm", "managed")
_RESERVED = ("--output", "--skip-cases", "--list-cases", "--describe", "--events")

Variables = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Case:
    """As --describe gives it. The default stands for a job as a whole."""

    fields: Record = field(default_factory=dict, hash=False)  # its identity
    number: int = 0
    label: str = ""
    arguments: tuple[str, ...] = ()  # make the program run this case alone
    uses: tuple[str, ...] = ()  # those of its fields that stand for a way of using MPI

    @property
    def size(self) -> int:
        return int(self.fields.get("size", 0))

    @property
    def datatype(self) -> str | None:
        return self.fields.get("datatype")

    @property
    def op(self) -> str | None:
        return self.fields.get("op")

    @property
    def user_op(self) -> str | None:
        return self.fields.get("user_op")

    def apart_from(self, *names: str) -> frozenset[tuple[str, object]]:
        return frozenset(item for item in self.fields.items() if item[0] not in names)

    def __str__(self) -> str:
        usual = [self.datatype, self.op, f"size {self.size}"]
        parts = [part for part in self.label.split(", ") if part and part not in usual]
        uses = ((name, self.fields[name]) for name in self.uses)
        parts += [name if value is True else f"{name}={value}" for name, value in uses]
        rest = ", ".join(parts)
        return " ".join(filter(None, [*usual, rest and f"({rest})"]))


def memory_options(memory: str) -> tuple[str, ...]:
    return () if memory == "host" else ("-d", memory)


def on_memory(memory: str) -> str:
    """For the end of a finding's name."""
    return "" if memory == "host" else f" on {memory} memory"


def folder_options(program: Program, folder: Path | None) -> tuple[str, ...]:
    return ("--dir", str(folder)) if folder and "dir" in program.options else ()


@dataclass(frozen=True)
class Job:
    program: Program
    ranks: int
    arguments: tuple[str, ...] = ()
    memory: str = "host"
    topic: str = ""  # what its failures are listed under
    slowness: float = 1  # multiplies the timeout
    is_combination: bool = False  # of options: small, and maybe not for this placement of ranks
    variables: Variables = ()  # for its ranks
    algorithm: str = ""  # that they force
    name: str = field(default="", compare=False)  # of its files
    # What the program says about this command:
    cases: tuple[Case, ...] = field(default=(), compare=False, repr=False)
    session: bool = field(default=False, compare=False)
    threads: bool = field(default=False, compare=False)

    @property
    def launch_kind(self) -> tuple[int, str, bool, bool, Variables]:
        """Jobs can share a launch if they agree in this."""
        return self.ranks, self.memory, self.session, self.threads, self.variables

    def words(self, skip: int = 0) -> list[str]:
        skipping = ["--skip-cases", str(self.cases[skip].number)] if skip else []
        return [str(self.program.path), *self.arguments, *skipping]

    def command(self, launcher: Launcher, skip: int = 0) -> list[str]:
        return launcher.command(self.ranks, [*self.environment(), *self.words(skip)])

    def environment(self) -> list[str]:
        """Words for after the launcher, which need not pass its own variables on to other nodes."""
        return ["env", *map("=".join, self.variables)] if self.variables else []

    def narrowed_to(self, case: Case) -> Job:
        return replace(self, arguments=case.arguments, cases=(case,))

    def __str__(self) -> str:
        forced = [] if self.algorithm else self.environment()
        command = shlex.join([*forced, self.program.name, *self.arguments])
        return f"{command} on {self.ranks} ranks{self.algorithm and f' with {self.algorithm}'}"


def refuse_reserved(options: Sequence[str]) -> None:
    for word in options:
        if word.split("=")[0] in _RESERVED:
            raise VmbError(f"vmb sets '{word}' itself; results go to --out")


def left_out(
    programs: Sequence[Program], patterns: Sequence[str], ran: Iterable[Program]
) -> list[str]:
    """A sentence for each of the user's words that has led to no launch."""
    covered = set(ran)
    return [
        f"'{word}' has nothing to run with these options and rank counts"
        for word in split_patterns(patterns)
        if covered.isdisjoint(select(programs, [word]))
    ]


def numbered(jobs: Sequence[Job], first: int = 1) -> list[Job]:
    return [replace(job, name=f"{n:04}-{job.program.name}") for n, job in enumerate(jobs, first)]


def fits_runner(job: Job) -> bool:
    """The runner reads one command a line."""
    return job.program.runner is not None and not any("\n" in word for word in job.words())


def describe_plan(name: str, jobs: Sequence[Job], launcher: Launcher, variables: Record) -> Record:
    """What must be unchanged for a command to resume in a folder."""
    paths = {path for job in jobs for path in (job.program.path, job.program.runner) if path}
    return {
        "vmb": name,
        "commands": [shlex.join(words_without_secrets(job.command(launcher))) for job in jobs],
        "variables": variables,
        "programs_built": {str(path): int(path.stat().st_mtime) for path in sorted(paths)},
    }
