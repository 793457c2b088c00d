"""Makes the two kinds of launch: a program on its own, and the runner with many commands."""

from __future__ import annotations

import hashlib
import itertools
import os
import shlex
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .. import errors
from ..errors import VmbError
from ..results.folder import CONFIRMATION_PREFIX, UNCOUNTED_RECORDS
from ..results.records import Run
from .account import Account, Step
from .jobs import Job, memory_options
from .launcher import Launcher
from .outcomes import FAILURES, Kind
from .progress import Progress
from .store import Store

# A program's own watchdog names the call, so it gets the first chance.
_GRACE_SECONDS = 5
_HASTE = 10  # a hasty launch waits for this part of the timeout
_HASTE_OF_COMBINATIONS = 20  # which are small, and so hasty when they share a launch


def digest(words: Sequence[str]) -> str:
    return hashlib.sha256(ascii(shlex.join(words)).encode()).hexdigest()[:10]


def _timeout_options(job: Job, seconds: float) -> list[str]:
    return [] if "--timeout" in job.arguments else ["--timeout", f"{seconds:.10g}"]


def _launcher_error(account: Account, cause: str) -> VmbError:
    return VmbError(
        f"the first launch did not get going: {cause}\n"
        f"  command: {shlex.join(account.command)}\n"
        f"  output:  {account.log}\n"
        "  The launcher must belong to the MPI library that the programs were built with "
        "(see --launcher), and rank 0 must be able to write to --out."
    )


def _gave_a_reason(account: Account) -> bool:
    """The program ran, and lacked something that no other launcher would give it."""
    end = account.end_of(0)
    if end and not account.events.aborts:
        return end["status"] in (errors.UNSUPPORTED, errors.RUNTIME)
    return bool(account.events.aborts) and account.ending(0).kind in (
        Kind.UNSUPPORTED,
        Kind.NOT_RUN,
    )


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


@dataclass
class Launches:
    store: Store
    launcher: Launcher
    timeout: int
    progress: Progress
    stays_on_hosts: bool = False  # all launches must have the same
    witness: Job | None = None  # of one case: for `_confirm`, where the first case is too long
    _first: Run | None = None  # known once a launch has worked
    _shared_count: int = 0
    _started: float = field(default_factory=time.monotonic)

    @property
    def library(self) -> str | None:
        return self._first.library if self._first else None

    @property
    def seconds(self) -> float:
        """Since the start, counting what the replayed launches once took."""
        return time.monotonic() - self._started + self.store.seconds_replayed

    def _command(self, step: Step, seconds: float) -> list[str]:
        return [
            *step.job.command(self.launcher, step.skip),
            *_timeout_options(step.job, seconds),
            *("--events", "--output", str(step.records)),
        ]

    def alone(self, name: str, job: Job, skip: int = 0, *, hasty: bool = False) -> Account:
        timeout = self.timeout * job.slowness
        step = Step(job, skip, self.store.file(name, "jsonl"))
        argv = self._command(step, timeout / _HASTE if hasty else timeout)
        account = self._launch(name, argv, [step], timeout)
        if not self.library and not _gave_a_reason(account):
            raise _launcher_error(account, account.ending(0).reason)
        return account

    def attempts(self, name: str, job: Job) -> Iterator[Account]:
        """Like `alone`, but a launch that an earlier vmb left unfinished starts over."""
        for attempt in itertools.count(1):
            yield (account := self.alone(f"{name}.{attempt}" if attempt > 1 else name, job))
            if not account.interrupted:
                return

    def shared(self, jobs: Sequence[Job], *, patient: bool = False) -> Account:
        """The jobs have the same `launch_kind`."""
        self._shared_count += 1
        name = f"shared-{self._shared_count:03}-{digest([job.name for job in jobs])}"
        folder = self.store.folder / name
        folder.mkdir(exist_ok=True)
        steps = [Step(job, 0, folder / f"{job.name}{UNCOUNTED_RECORDS}") for job in jobs]

        def timeout(job: Job) -> float:
            is_hasty = job.is_combination and not patient
            return (
                self.timeout / _HASTE_OF_COMBINATIONS if is_hasty else self.timeout * job.slowness
            )

        lines = (
            [*job.words(), *_timeout_options(job, timeout(job)), "--output", str(step.records)]
            for job, step in zip(jobs, steps)
        )
        commands = self.store.file(name, "commands")
        commands.write_bytes(os.fsencode("".join(shlex.join(line) + "\n" for line in lines)))
        more = ["--timeout", str(self.timeout), "--events"]
        return self._launch(name, [*self._runner(jobs[0], commands), *more], steps, self.timeout)

    def repeat_shared(self, jobs: Sequence[Job]) -> list[str]:
        """A command for the user, which leaves the records of this folder as they are."""
        commands = self.store.file(f"repeat-{digest([job.name for job in jobs])}", "commands")
        commands.write_bytes(os.fsencode("".join(shlex.join(job.words()) + "\n" for job in jobs)))
        return self._runner(jobs[0], commands)

    def _runner(self, job: Job, commands: os.PathLike[str]) -> list[str]:
        start = [*memory_options(job.memory), *["-I"] * job.session]
        start += ["--thread-multiple"] * job.threads
        words = [*job.environment(), str(job.program.runner), "--commands", str(commands), *start]
        return self.launcher.command(job.ranks, words)

    def _refuse_folder(self, difference: str) -> VmbError:
        return VmbError(f"{self.store.folder} holds results {difference}; choose a new --out")

    def _admit(self, account: Account) -> None:
        """A new launch must be the job that was meant, or its records go."""
        for run in filter(None, account.runs):
            started, wanted = run.description.get("ranks"), account.steps[0].job.ranks
            known = self._first or self.store.earlier or run
            difference = _difference(known, run, in_hosts=self.stays_on_hosts)
            if started in (None, wanted) and not difference:
                self._first = known
                continue
            for step in account.steps:
                step.records.unlink(missing_ok=True)
            if started in (None, wanted):
                raise self._refuse_folder(difference)
            raise _launcher_error(account, f"it started {started} rank(s), not {wanted}")

    def _confirm(self, saved: Account) -> None:
        """Before any saved result counts, the first case runs again to show what is there now."""
        number, before = next((n, run) for n, run in enumerate(saved.runs) if run)
        job = saved.steps[number].job
        witness = self.witness or job.narrowed_to(job.cases[0])
        names = (f"{CONFIRMATION_PREFIX}resume-{turn}" for turn in itertools.count(1))
        name = next(one for one in names if not self.store.file(one, "launch.json").exists())
        step = Step(witness, 0, self.store.folder / f"{name}{UNCOUNTED_RECORDS}")
        timeout = self.timeout * max(job.slowness, 1)
        argv, patience = self._command(step, timeout), timeout + _GRACE_SECONDS
        account = self.store.launch(name, argv, [step], patience, lambda _: None)
        self._admit(account)
        if not (now := account.runs[0]):
            raise _launcher_error(account, account.ending(0).reason)
        old, new = before.identity["conditions"], now.identity["conditions"]
        if changed := sorted(key for key in old.keys() & new.keys() if old[key] != new[key]):
            raise self._refuse_folder(f"with another {' and '.join(changed)}")
        again = next(iter(account.recorded(0)), None) or account.ending(0)
        if again.kind in FAILURES and any(
            one.kind is Kind.PASSED for one in saved.recorded(number)[:1]
        ):
            raise VmbError(
                f"the first case in {self.store.folder} had passed, and now gives "
                f"'{again.kind.value}' (see {account.log}); choose a new --out",
                errors.FAILED,
            )

    def _launch(self, name: str, argv: list[str], steps: Sequence[Step], timeout: float) -> Account:
        def on_command(number: int) -> None:
            self.progress.reach(steps[number].job)

        account = self.store.replay(name, steps)
        if account and not self._first:
            self._confirm(account)
        if account:
            for number in range(account.steps_begun):
                on_command(number)
            self.progress.restart_clock()
        else:
            on_command(0)
            account = self.store.launch(name, argv, steps, timeout + _GRACE_SECONDS, on_command)
            self._admit(account)
        return account
