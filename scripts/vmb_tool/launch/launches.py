"""Launches a program on its own or the runner with many commands, and restarts after an early end.

Waiting out a hang is what makes a check slow, so a launch can be short: it gets a part of the time
limit. A hang in it is only a stall, which may be the load of the machine.
"""

from __future__ import annotations

import hashlib
import itertools
import os
import shlex
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..model.folder import CONFIRMATION_PREFIX, UNCOUNTED_RECORDS
from ..model.jobs import Job, memory_options
from ..model.outcomes import EARLY_ENDS, FAILURES, Kind, Outcome, give_up
from .account import Account, Step
from .launcher import Launcher
from .out_folder import OutFolder
from .progress import Progress
from .store import Store

MOST_RESTARTS = 10
# A program's own watchdog names the call, so it gets the first chance.
_GRACE_SECONDS = 5
_SHORT, _SHORT_FOR_A_QUICK_JOB = 0.1, 0.025  # of the job's limit, and of --timeout


def digest(words: Sequence[str]) -> str:
    return hashlib.sha256(ascii(shlex.join(words)).encode()).hexdigest()[:10]


def restart_weight(kind: Kind) -> int:
    """A hang costs the time of several crashes."""
    return 5 if kind is Kind.HANG else 1


def _stalls_alike(stall: Outcome, hang: Outcome) -> bool:
    """The same call of the same case, at any size or offset and on any kind of window."""
    varying = ("size", "offset", "window")
    same_case = stall.case.apart_from(*varying) == hang.case.apart_from(*varying)
    return same_case and not {*stall.calls}.isdisjoint(hang.calls)


def _stopped_at_failure(account: Account) -> bool:
    """Without --keep-going, some families stop at the first wrong result."""
    results = account.results(0)
    if "--keep-going" in account.state["argv"] or not results or not account.ended_well:
        return False
    return bool(results[-1]["validation"] == "failed")


class Launches:
    def __init__(
        self, out: OutFolder, launcher: Launcher, timeout: int, jobs: Sequence[Job] = ()
    ) -> None:
        self.store = Store(out)
        self.launcher = launcher
        self.progress = Progress(jobs)
        self.shortens = False  # the launches of a job that has ended one
        self.witness: Job | None = None  # to resume with, where the first case takes too long
        self._timeout = timeout
        self._shared_count = 0
        self._started = time.monotonic()

    @property
    def library(self) -> str | None:
        return self.store.first.library if self.store.first else None

    @property
    def seconds(self) -> float:
        """Since the start, counting what the replayed launches once took."""
        return time.monotonic() - self._started + self.store.seconds_replayed

    def alone(self, job: Job, skip: int = 0, after: Outcome | None = None) -> Iterator[Outcome]:
        """Every case, going on past those that end a launch. `after` is how it ended another."""
        ends = [after] if after and after.kind in EARLY_ENDS and not after.is_stall else []
        is_short, restarts, parts = self.shortens and bool(ends), 0, itertools.count(1)
        while skip < len(job.cases) and restarts < MOST_RESTARTS:
            account = self._own(f"{job.name}.{next(parts)}", job, skip, is_short)
            recorded = account.recorded(0)
            yield from recorded
            skip += len(recorded)
            if account.interrupted or _stopped_at_failure(account):
                continue
            if skip == len(job.cases) and account.ended_well:
                return
            ending = account.ending(0)
            if ending.kind not in FAILURES and (not recorded or account.lacks_records(0)):
                yield from (replace(ending, case=case) for case in job.cases[skip:])
                return
            proven = self._hang_behind(ending, ends) if ending.is_stall else ending
            is_short = self.shortens and proven is not None and proven.kind in EARLY_ENDS
            if proven:
                yield proven
                ends.append(proven)
                skip, restarts = skip + 1, restarts + restart_weight(proven.kind)
        yield from give_up(job, job.cases[skip:])

    def _hang_behind(self, stall: Outcome, ends: Sequence[Outcome]) -> Outcome | None:
        """It is like a hang that has outlasted the whole limit, or else has to do so itself."""
        for hang in ends:
            if hang.kind is Kind.HANG and _stalls_alike(stall, hang):
                reason = hang.reason if hang.case == stall.case else stall.reason
                return replace(stall, is_stall=False, reason=reason)
        job = replace(stall.job, name=f"{CONFIRMATION_PREFIX}{stall.job.name}-{stall.skipped}")
        last = list(self.attempts(job, stall.skipped))[-1].finished[0][-1]
        is_same_end = last.kind in EARLY_ENDS and last.case == stall.case
        return replace(last, job=stall.job) if is_same_end else None

    def attempts(self, job: Job, skip: int = 0) -> Iterator[Account]:
        """One launch with no restart. Any before the last were cut off when vmb was stopped."""
        for attempt in itertools.count(1):
            name = f"{job.name}.{attempt}" if attempt > 1 else job.name
            yield (account := self._own(name, job, skip, False))
            if not account.interrupted:
                return

    def shared(self, waiting: list[Job], is_short: bool = False) -> Iterator[Account]:
        """Takes jobs off the list as they have their turn. The caller may change it in between."""
        while waiting:
            _, batch = next(itertools.groupby(waiting, lambda job: job.launch_kind))
            account = self._together(list(batch), is_short)
            del waiting[: len(account.finished)]
            yield account

    def command_to_repeat(self, jobs: Sequence[Job]) -> list[str]:
        """A shared launch for the user, which leaves the records of this folder as they are."""
        name = f"repeat-{digest([job.name for job in jobs])}"
        return self._runner(name, jobs[0], [job.words() for job in jobs])

    def _options(self, step: Step, is_short: bool, slowness: float) -> list[str]:
        limit = self._timeout * slowness * (_SHORT if is_short else 1)
        if is_short and step.job.is_quick:
            limit = self._timeout * _SHORT_FOR_A_QUICK_JOB
        timeout = [] if "--timeout" in step.job.arguments else ["--timeout", f"{limit:.10g}"]
        return [*timeout, "--output", str(step.records)]

    def _runner(self, name: str, job: Job, commands: Sequence[Sequence[str]]) -> list[str]:
        file = self.store.file(name, "commands")
        file.write_bytes(os.fsencode("".join(shlex.join(words) + "\n" for words in commands)))
        start = [*memory_options(job.memory), *["-I"] * job.session]
        start += ["--thread-multiple"] * job.threads
        words = [*job.environment(), str(job.program.runner), "--commands", str(file), *start]
        return self.launcher.command(job.ranks, words)

    def _own(
        self, name: str, job: Job, skip: int, is_short: bool, suffix: str = "jsonl"
    ) -> Account:
        def launch(name: str, slowness: float) -> Account:
            step = Step(job, skip, self.store.file(name, suffix))
            options = self._options(step, is_short, slowness)
            argv = [*self.launcher.of(job, skip), "--events", *options]
            return self._launch(name, argv, [step], self._timeout * slowness, is_short)

        account = launch(name, job.slowness)
        # A small job gets less time, but MPI starts no faster for it.
        if job.slowness < 1 and not is_short and account.hung_at_start:
            account = launch(f"{name}-slow", 1)
        self.store.require_start(account)
        return account

    def _together(self, jobs: Sequence[Job], is_short: bool) -> Account:
        self._shared_count += 1
        name = f"shared-{self._shared_count:03}-{digest([job.name for job in jobs])}"
        (folder := self.store.folder / name).mkdir(exist_ok=True)
        steps = [Step(job, 0, folder / f"{job.name}.{UNCOUNTED_RECORDS}") for job in jobs]
        commands = [[*s.job.words(), *self._options(s, is_short, s.job.slowness)] for s in steps]
        argv = [*self._runner(name, jobs[0], commands), "--timeout", str(self._timeout), "--events"]
        return self._launch(name, argv, steps, self._timeout, is_short)

    def _launch(
        self, name: str, argv: list[str], steps: Sequence[Step], limit: float, is_short: bool
    ) -> Account:
        def reach(number: int) -> None:
            self.progress.reach(steps[number].job)

        if account := self.store.replay(name, steps):
            if not self.store.first:
                self._resume_from(account)
            for number in range(account.steps_begun):
                reach(number)
            self.progress.restart_clock()
            return account
        reach(0)
        return self.store.launch(name, argv, steps, limit + _GRACE_SECONDS, is_short, reach)

    def _resume_from(self, saved: Account) -> None:
        """Before any saved result counts, the first case runs again to show what is there now."""
        number, before = next((n, run) for n, run in enumerate(saved.runs) if run)
        job = saved.steps[number].job
        job = self.witness or job.narrowed_to(job.cases[0])
        names = (f"{CONFIRMATION_PREFIX}resume-{turn}" for turn in itertools.count(1))
        name = next(one for one in names if not self.store.file(one, "launch.json").exists())
        job = replace(job, slowness=max(job.slowness, 1), name=name)
        account = self._own(name, job, 0, False, UNCOUNTED_RECORDS)
        self.store.require_unchanged(before, saved.recorded(number), account)
