"""The names of the files that vmb keeps in a folder of results."""

from __future__ import annotations

import re
from pathlib import Path

from ..errors import VmbError
from .records import Record, read_json

PLAN_FILE, STATE_FILE, STOPS_FILE, LOCK_FILE = "plan.json", "state.json", "stops.json", ".lock"
CONFIRMATION_PREFIX = "confirm-"  # of files whose rows only repeat those of another
UNCOUNTED_RECORDS = ".records"  # not .jsonl: the rows of a shared launch count only once accepted

_OWN_NAME = re.compile(
    r"(plan|state|stops|findings|links|tuning)\.json|expect\.txt|bad-hosts\.txt|\.lock"
    r"|tuned\.(sh|rules|json)|.*\.(launch\.json|json\.tmp|commands|records)"
    r"|candidates/.*"
)


def read_plan(folder: Path) -> Record | None:
    """None unless a command of vmb has claimed the folder."""
    try:
        plan = read_json(folder / PLAN_FILE)
    except (OSError, VmbError):
        return None
    return plan if isinstance(plan, dict) and {"vmb", "commands"} <= plan.keys() else None


def is_bookkeeping(path: Path, folder: Path) -> bool:
    """In a folder of vmb's, it has the name of one of vmb's files other than those of rows."""
    if path.suffix in (".stdout", ".stderr"):
        return path.with_suffix(".launch.json").is_file()
    return bool(_OWN_NAME.fullmatch(path.relative_to(folder).as_posix()))
