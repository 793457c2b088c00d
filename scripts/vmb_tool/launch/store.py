"""The --out folder. It keeps every launch, and replays finished ones when a command resumes."""

from __future__ import annotations

import fcntl
import json
import os
import re
import shlex
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import FAILED, VmbError, note
from ..results.records import Record, Run, parse_records, read_json, read_text
from .launcher import supervise

PLAN_FILE = "plan.json"
_LOCK_FILE = ".lock"
_LONGEST_CAUSE = 400
# Lines that explain an early end, the most telling first.
_LAST_WORDS = (
    re.compile(r"osu_\w+: rank \d+: out of memory.*"),
    re.compile(r"osu_\w+: rank \d+: (crashed|no progress|MPI error).*"),
)
_OTHER_CAUSES = (
    re.compile(r"^osu_\w+: (?!validation failed|warning).*", re.MULTILINE),
    re.compile(r"^.*(signal|segmentation|corrupt|free\(\)|assert|error|abort).*", re.I | re.M),
)


@dataclass(frozen=True)
class Launch:
    stem: Path
    command: list[str]
    status: int | None  # None: vmb itself was stopped during the launch
    stalled: bool
    run: Run | None

    @property
    def results(self) -> list[Record]:
        return self.run.results if self.run else []

    def discard_records(self) -> None:
        _part(self.stem, "jsonl").unlink()

    @property
    def cause(self) -> str:
        """What the launch itself said about the way it ended."""
        text = "\n".join(read_text(_part(self.stem, name)) for name in ("stderr", "stdout"))
        for pattern in _LAST_WORDS:
            if said := pattern.search(text):
                return said[0][:_LONGEST_CAUSE]
        if self.stalled:
            return "no new result in the time allowed, so vmb stopped it"
        if self.run and self.run.end and self.run.end.get("status", 0) > FAILED:
            return str(self.run.end.get("message"))
        lines = [found[0] for pattern in _OTHER_CAUSES if (found := pattern.search(text))][:1]
        lines = lines or [line for line in text.splitlines() if re.search(r"\w", line)][:3]
        return " ".join(" ".join(lines).split())[:_LONGEST_CAUSE] or f"status {self.status}"


def _part(stem: Path, suffix: str) -> Path:
    return stem.with_name(f"{stem.name}.{suffix}")


def write_json(path: Path, value: Any) -> None:
    """Replaces the file in one step, so that a kill never leaves half of it."""
    draft = _part(path, "tmp")
    draft.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")
    draft.replace(path)


def _load(stem: Path) -> Launch:
    saved = read_json(_part(stem, "launch.json"))
    path = _part(stem, "jsonl")
    runs = parse_records(read_text(path), path).runs if path.exists() else []
    run = runs[0] if runs else None
    return Launch(stem, saved["argv"], saved["status"], saved["stalled"], run)


class Store:
    def __init__(self, folder: Path, plan: Record) -> None:
        """Claims the folder, unless it holds anything but results of this same plan."""
        self.folder = folder.absolute()
        self.launches_made = 0
        self.folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in self.folder.iterdir()}
        if names and not names & {PLAN_FILE, _LOCK_FILE}:
            raise VmbError(f"{folder} is not empty; give --out a new or empty folder")
        self._lock = self._take_lock()
        plan_file = self.folder / PLAN_FILE
        if any(path.stat().st_size for path in self.folder.glob("*.jsonl")):
            if read_json(plan_file) != json.loads(json.dumps(plan)):
                raise VmbError(
                    f"{folder} holds results of another command or another build (see "
                    f"{PLAN_FILE} there); repeat that command to resume, or choose a new --out"
                )
            note(f"resuming in {folder}: finished launches are not run again")
        else:
            write_json(plan_file, plan)

    def _take_lock(self) -> int:
        lock = os.open(self.folder / _LOCK_FILE, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            note(f"waiting for another vmb, or a launch it left, to finish with {self.folder}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError:
            pass  # some parallel file systems have no locks
        return lock

    def launch(self, name: str, command: Sequence[str], patience: float) -> Launch:
        stem = self.folder / name
        state_file, records = _part(stem, "launch.json"), _part(stem, "jsonl")
        if state_file.exists() and (earlier := _load(stem)).run:
            return earlier
        self.launches_made += 1
        argv = [*command, "--output", str(records)]
        state = {"command": shlex.join(argv), "argv": command, "status": None, "stalled": False}
        write_json(state_file, state)
        started = time.monotonic()
        with _part(stem, "stdout").open("wb") as out, _part(stem, "stderr").open("wb") as err:
            # The launch inherits the lock, in case it outlives a killed vmb.
            process = subprocess.Popen(
                argv,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
                pass_fds=[self._lock],
            )
            stalled = not supervise(process, records, _part(stem, "stderr"), patience)
        seconds = round(time.monotonic() - started, 3)
        ending = {"status": process.returncode, "stalled": stalled, "seconds": seconds}
        write_json(state_file, {**state, **ending})
        return _load(stem)
