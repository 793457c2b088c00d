"""Keeps the launches of one library in the --out folder, and replays them to resume."""

from __future__ import annotations

import shlex
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import errors
from ..errors import VmbError, note
from ..model.outcomes import FAILURES, Kind, Outcome
from ..model.records import Record, Run, parse_records, read_json, read_text, write_json
from ..model.secrets import words_without_secrets
from .account import Account, Step
from .events import supervise
from .launch_state import close_launch, read_state, recover
from .out_folder import OutFolder

_SECONDS_FOR_RECORDS = 90.0  # NFS caches what it knows of a folder for up to a minute


def _read_run(path: Path) -> Run | None:
    try:
        runs = parse_records(read_text(path), path).runs
    except (FileNotFoundError, VmbError):  # a file on its way over NFS can have holes
        return None
    return runs[0] if runs else None


def _launcher_error(account: Account, cause: str) -> VmbError:
    return VmbError(
        f"the first launch did not get going: {cause}\n"
        f"  command: {account.state['command']}\n"
        f"  output:  {account.log}\n"
        "  The launcher must belong to the MPI library that the programs were built with "
        "(see --launcher), and rank 0 must be able to write to --out."
    )


def _gave_a_reason(account: Account) -> bool:
    """The program ran, and lacked something that no other launcher would give it."""
    if account.aborts:
        return account.ending(0).kind not in FAILURES
    return (account.end_of(0) or {}).get("status") in (errors.UNSUPPORTED, errors.RUNTIME)


def _difference(before: Run, now: Run, *, in_hosts: bool) -> str:
    """Why the results of two launches cannot stand in one folder, or nothing."""
    for name in ("mpi_library", "xccl_library"):
        old, new = before.description.get(name), now.description.get(name)
        if old and new and old != new:
            return f"of {old}, but the programs now load {new}"
    if in_hosts and before.per_rank("hosts") != now.per_rank("hosts"):
        pairs = zip(before.per_rank("hosts"), now.per_rank("hosts"))
        old, new = next((pair for pair in pairs if pair[0] != pair[1]), ("more", "fewer"))
        return f"of other nodes: a rank that was on {old} is now on {new}"
    return ""


class Store:
    def __init__(self, out: OutFolder) -> None:
        self.out = out
        self.folder = out.path
        self._seconds_for_records = _SECONDS_FOR_RECORDS
        self.seconds_replayed = 0.0
        self.stays_on_hosts = False  # all launches must have the same
        self.first: Run | None = None  # known once a launch has worked
        if not self.out.was_finished:
            recover(self.folder)
        # Any launch of the command that this one resumes.
        self._earlier = next(filter(None, map(_read_run, self.out.record_files())), None)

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
        is_short: bool,
        on_command: Callable[[int], None],
    ) -> Account:
        shown = words_without_secrets(argv)
        state: Record = {
            "command": shlex.join(shown),
            "argv": shown,
            "started": time.time(),
            "status": None,
            "stalled": False,
            "short": is_short,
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
        self._admit(account := self._await_records(name, steps))
        return account

    def _account(self, name: str, steps: Sequence[Step]) -> Account:
        runs, state = (
            [_read_run(s.records) for s in steps],
            read_json(self.file(name, "launch.json")),
        )
        return Account(steps, runs, state, self.file(name, "stderr"))

    def _await_records(self, name: str, steps: Sequence[Step]) -> Account:
        deadline = time.monotonic() + self._seconds_for_records
        if not (account := self._account(name, steps)).has_all_records:
            note(f"waiting for the records of {name} to show in {self.folder}")
        while not account.has_all_records:
            if time.monotonic() > deadline:
                write_json(self.file(name, "launch.json"), {**account.state, "records_lost": True})
                self._seconds_for_records /= 10  # hundreds of launches may follow
                break
            time.sleep(0.25)
            account = self._account(name, steps)
        return account

    def _refusal(self, difference: str) -> VmbError:
        return VmbError(f"{self.folder} holds results {difference}; choose a new --out")

    def _admit(self, account: Account) -> None:
        """A new launch must be the job that was meant, or its records go."""
        for run in filter(None, account.runs):
            started, wanted = run.description.get("ranks"), account.steps[0].job.ranks
            known = self.first or self._earlier or run
            difference = _difference(known, run, in_hosts=self.stays_on_hosts)
            if started in (None, wanted) and not difference:
                self.first = known
                continue
            for step in account.steps:
                step.records.unlink(missing_ok=True)
            if started in (None, wanted):
                raise self._refusal(difference)
            raise _launcher_error(account, f"it started {started} rank(s), not {wanted}")

    def require_start(self, account: Account) -> None:
        if not self.first and not _gave_a_reason(account):
            raise _launcher_error(account, account.ending(0).reason)

    def require_unchanged(self, before: Run, outcomes: Sequence[Outcome], account: Account) -> None:
        """`account` has the first case of a saved run once more."""
        if not (now := account.runs[0]):
            raise _launcher_error(account, account.ending(0).reason)
        old, new = before.identity["conditions"], now.identity["conditions"]
        if changed := sorted(key for key in old.keys() & new.keys() if old[key] != new[key]):
            raise self._refusal(f"with another {' and '.join(changed)}")
        again = account.finished[0][0]
        if again.kind in FAILURES and outcomes and outcomes[0].kind is Kind.PASSED:
            raise VmbError(
                f"the first case in {self.folder} had passed, and now gives "
                f"'{again.kind.value}' (see {account.log}); choose a new --out",
                errors.FAILED,
            )
