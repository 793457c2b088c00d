"""Turns a program and a rank count into a command."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .. import errors
from ..errors import VmbError
from ..model.jobs import Job


@dataclass(frozen=True)
class Launcher:
    template: tuple[str, ...]

    def command(self, ranks: int, words: Sequence[str]) -> list[str]:
        return [*(word.replace("{ranks}", str(ranks)) for word in self.template), *words]

    def of(self, job: Job, skip: int = 0) -> list[str]:
        return self.command(job.ranks, [*job.environment(), *job.words(skip)])

    def show(self, jobs: Iterable[Job]) -> int:
        """For --dry-run."""
        print("\n".join(shlex.join(self.of(job)) for job in jobs))
        return errors.OK

    def require_installed(self) -> None:
        if not shutil.which(self.template[0]):
            raise VmbError(
                f"the launcher '{self.template[0]}' was not found; load your MPI module, "
                "or name another, as in --launcher 'srun -n {ranks}'"
            )


def _is_open_mpi(mpiexec: str) -> bool:
    try:
        answer = subprocess.run([mpiexec, "--version"], capture_output=True, timeout=30)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"open-mpi.org" in answer.stdout + answer.stderr


def command_words(option: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise VmbError(f"{option} {text!r}: {error}") from error


def choose_launcher(text: str | None, *, oversubscribe: bool = False) -> Launcher:
    """The user's launcher as it is, or a default that may put several ranks on a core."""
    if text is not None:
        words = command_words("--launcher", text)
        if not any("{ranks}" in word for word in words):
            raise VmbError(f"--launcher {text!r} has no {{ranks}}, as in 'srun -n {{ranks}}'")
        return Launcher(tuple(words))
    if "SLURM_JOB_ID" in os.environ and not os.environ.get("MPIEXEC"):
        start, flag = "srun", "--overcommit"
    else:
        start = os.environ.get("MPIEXEC") or "mpiexec"
        flag = "--oversubscribe" if oversubscribe and _is_open_mpi(start) else ""
    return Launcher((start, *([flag] if flag and oversubscribe else []), "-n", "{ranks}"))
