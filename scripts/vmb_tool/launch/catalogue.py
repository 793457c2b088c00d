"""Asks an executable what it can do, with --describe. That needs no launcher."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
from collections.abc import Sequence

from ..errors import RUNTIME, USAGE, VmbError
from ..results.records import Record


def ask(command: Sequence[str]) -> list[Record]:
    """One description for each line of the answer."""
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
        return [json.loads(line) for line in lines]
    except ValueError as error:
        raise VmbError(f"{shlex.join(command)} gave no description: {error}", RUNTIME) from error
