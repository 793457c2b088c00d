"""The names of the files that vmb keeps in a folder of results."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ..errors import VmbError
from .records import Record, read_json

CONFIRMATION_PREFIX = "confirm-"  # of files whose rows only repeat those of another
UNCOUNTED_RECORDS = "records"  # not .jsonl: the rows of a shared launch count only once accepted
_OWN_NAME = re.compile(
    r"tuned\.(sh|rules|json)|candidates/.*|.*\.(launch\.json|json\.tmp|commands|records)"
)


class File:
    PLAN, STATE, STOPS, LOCK = "plan.json", "state.json", "stops.json", ".lock"
    FINDINGS, SUGGESTIONS, TUNING = "findings.json", "expect.txt", "tuning.json"
    LINKS, HOSTS = "links.json", "bad-hosts.txt"


def read_plan(folder: Path) -> Record | None:
    """None unless a command of vmb has claimed the folder."""
    try:
        plan = read_json(folder / File.PLAN)
    except (OSError, VmbError):
        return None
    return plan if isinstance(plan, dict) and {"vmb", "commands"} <= plan.keys() else None


def read_conclusion(folder: Path, name: str) -> Any:
    """None unless the command that writes this file has finished in the folder."""
    return read_json(folder / name) if (folder / name).is_file() else None


def is_bookkeeping(path: Path, folder: Path) -> bool:
    """In a folder of vmb's, it has the name of one of vmb's files other than those of rows."""
    if path.suffix in (".stdout", ".stderr"):
        return path.with_suffix(".launch.json").is_file()
    name = path.relative_to(folder).as_posix()
    return name in vars(File).values() or bool(_OWN_NAME.fullmatch(name))
