"""What the commands that launch programs share: their options, and how they start."""

import contextlib
import itertools
import shlex
import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from ..errors import VmbError
from ..model.programs import Program
from ..model.secrets import words_without_secrets
from ..option_types import Adder, some_of
from .catalogue import Described, find_programs
from .launcher import Launcher
from .launches import Launches
from .out_folder import OutFolder

_MEMORY = ("host", "cuda", "rocm", "managed")
_RESERVED = ("--output", "--skip-cases", "--list-cases", "--describe", "--events")


def add_programs_option(add: Adder) -> None:
    add(
        "--programs DIR", "build tree or installation prefix (default: the one that vmb is part of)"
    )


def add_launch_options(add: Adder, timeout: str) -> None:
    add("--out DIR", "a new folder for results, or that of an unfinished run (default: a new one)")
    add(
        "--launcher COMMAND",
        "such as 'srun -n {ranks}' (default: $MPIEXEC, srun in a Slurm job, or mpiexec)",
    )
    add_programs_option(add)
    add("--memory KIND,...", f"any of {', '.join(_MEMORY)}", "host", type=some_of(_MEMORY))
    add("--timeout SECONDS", "a launch with no progress for this long has hung", timeout)
    add("--dry-run", "print the commands and run nothing")


def add_variable_option(add: Adder) -> None:
    meaning = "a variable that forces algorithms, in place of those that the library lists"
    add("--variable COLLECTIVE:NAME=A,B", meaning, action="append", default=[])


def refuse_reserved(options: Sequence[str]) -> None:
    for word in options:
        if word.split("=")[0] in _RESERVED:
            raise VmbError(f"vmb sets '{word}' itself; results go to --out")


def programs_of(arguments: Namespace) -> list[Program]:
    return find_programs([arguments.programs] if arguments.programs else arguments.roots)


def out_folder(arguments: Namespace) -> Path:
    """Without --out it makes one, which no command of the same second can get too."""
    stem = time.strftime(f"vmb-{arguments.command}-%Y%m%d-%H%M%S")
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    while not arguments.out:
        with contextlib.suppress(FileExistsError):
            (folder := Path(next(names))).mkdir()
            arguments.out = folder
    return Path(arguments.out)


def start(
    arguments: Namespace,
    launcher: Launcher,
    described: Described,
    part: str = "",
    **choices: object,
) -> Launches:
    """Claims --out, or a part of it. To resume there, all of this must be unchanged."""
    launcher.require_installed()
    jobs = described.accepted
    paths = {path for job in jobs for path in (job.program.path, job.program.runner) if path}
    plan = {
        "vmb": arguments.command,
        "commands": [shlex.join(words_without_secrets(launcher.of(job))) for job in jobs],
        "variables": described.variables,
        "programs_built": {str(path): int(path.stat().st_mtime) for path in sorted(paths)},
        **choices,
    }
    out = OutFolder(out_folder(arguments) / part, plan, getattr(arguments, "soak", None) or 0)
    return Launches(out, launcher, arguments.timeout, jobs)
