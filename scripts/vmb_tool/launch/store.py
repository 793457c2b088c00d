"""Keeps every launch in the --out folder, and replays finished ones when a command resumes."""

from __future__ import annotations

import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ..errors import VmbError, note
from ..results.records import Record, Run, parse_records, read_json, read_text, write_json
from ..results.secrets import words_without_secrets
from .account import Account, Step
from .events import Events
from .launch_state import close_launch, read_state, recover
from .out_folder import OutFolder
from .supervisor import supervise

_SECONDS_FOR_RECORDS = 90.0  # NFS caches what it knows of a folder for up to a minute


def _read_run(path: Path) -> Run | None:
    try:
        runs = parse_records(read_text(path), path).runs
    except (FileNotFoundError, VmbError):  # a file on its way over NFS can have holes
        return None
    return runs[0] if runs else None


class Store:
    def __init__(self, folder: Path, plan: Record, soak_seconds: float = 0) -> None:
        self.out = OutFolder(folder, plan, soak_seconds)
        self.folder = self.out.path
        self._seconds_for_records = _SECONDS_FOR_RECORDS
        self.seconds_replayed = 0.0
        if not self.out.was_finished:
            recover(self.folder)
        # Any launch of the command that this one resumes.
        self.earlier = next(filter(None, map(_read_run, self.out.record_files())), None)

    def file(self, name: str, suffix: str) -> Path:
        return self.folder / f"{name}.{suffix}"

    def replay(self, name: str, steps: Sequence[Step]) -> Account | None:
        """The launch of this name, if there was one and it got as far as a record."""
        if not self.file(name, "launch.json").exists():
            return None
        if state := read_state(self.file(name, "launch.json")):
            account = self._account(name, steps)
            if any(account.runs) and (account.has_all_records or state.get("records_lost")):
                self.seconds_replayed += state.get("seconds", 0)
                return account
        else:
            note(f"{self.file(name, 'launch.json')} is damaged, so its launch runs again")
        for step in steps:
            step.records.unlink(missing_ok=True)
        return None

    def launch(
        self,
        name: str,
        argv: Sequence[str],
        steps: Sequence[Step],
        patience: float,
        on_command: Callable[[int], None],
    ) -> Account:
        shown = words_without_secrets(argv)
        state: Record = {
            "command": shlex.join(shown),
            "argv": shown,
            "started": time.time(),
            "status": None,
            "stalled": False,
        }
        stdout, stderr = self.file(name, "stdout"), self.file(name, "stderr")
        started = time.monotonic()
        with stdout.open("wb") as out, stderr.open("wb") as err, stdout.open("rb") as follower:
            write_json(self.file(name, "launch.json"), state)
            # The launch inherits the lock, in case it outlives a killed vmb.
            process = subprocess.Popen(
                argv,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
                pass_fds=[self.out.lock],
            )
            try:
                stalled = not supervise(process, follower, patience, on_command)
                seconds = round(time.monotonic() - started, 3)
                state |= {"status": process.returncode, "stalled": stalled, "seconds": seconds}
            finally:
                close_launch(self.file(name, "launch.json"), state)
        return self._await_records(name, steps)

    def _account(self, name: str, steps: Sequence[Step]) -> Account:
        state = read_json(self.file(name, "launch.json"))
        runs = [_read_run(step.records) for step in steps]
        ending = Events(state["events"]), state["status"], state["stalled"]
        return Account(state["argv"], steps, runs, *ending, self.file(name, "stderr"))

    def _await_records(self, name: str, steps: Sequence[Step]) -> Account:
        deadline = time.monotonic() + self._seconds_for_records
        if not (account := self._account(name, steps)).has_all_records:
            note(f"waiting for the records of {name} to show in {self.folder}")
        while not account.has_all_records:
            if time.monotonic() > deadline:
                state_file = self.file(name, "launch.json")
                write_json(state_file, {**read_json(state_file), "records_lost": True})
                self._seconds_for_records /= 10  # hundreds of launches may follow
                break
            time.sleep(0.25)
            account = self._account(name, steps)
        return account
