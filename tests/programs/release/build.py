"""The build under test, as $BUILD and $MPIEXEC name it."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

BUILD = Path(os.environ["BUILD"]).absolute()
MPIEXEC = shlex.split(os.environ["MPIEXEC"])
VMB = str(BUILD / "scripts/vmb")
FAULT_LIBRARY = BUILD / "tests/faults/libvmb_faults.so"

_PROBES = {
    "sessions": r"#define HAVE_MPI_SESSION_INIT",
    "persistent": r"#define HAVE_MPIX?_ALLREDUCE_INIT",
}


def programs() -> dict[str, Path]:
    paths = sorted(BUILD.glob("c/mpi/*/osu_*"))
    return {path.name: path for path in paths if os.access(path, os.X_OK)}


def has(feature: str) -> bool:
    """What configure found: a missing program must not pass for a missing feature."""
    if feature in _PROBES:
        return bool(re.search(_PROBES[feature], (BUILD / "config.h").read_text()))
    conditional = {"fortran": "HAVE_FORTRAN", "ilp64": "HAVE_ILP64"}[feature]
    return f'S["{conditional}_TRUE"]=""' in (BUILD / "config.status").read_text()


def run(
    command: Sequence[object], folder: Path | None = None, **environment: str
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["timeout", "-k", "5", "120", *map(str, command)],
        cwd=folder,
        env={**os.environ, **environment},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def output_of(command: Sequence[object], **environment: str) -> str:
    """Of a command that must succeed."""
    done = run(command, **environment)
    if done.returncode != 0:
        words = shlex.join(map(str, command))
        raise SystemExit(f"{words}: status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def answer_to(program: Path, option: str) -> str:
    """This starts no MPI, so UCX's hooks would only cost time."""
    return output_of([program, option], UCX_MEM_EVENTS="no")


def without_version(text: str) -> str:
    return re.sub(r"(?m)^(# OSU .*) v\d+(\.\d+)+$", r"\1 vN", text)
