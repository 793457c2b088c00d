"""Runs jobs in shared launches, and decides which of their results can be believed.

In a shared launch a command inherits the heap and the library's state from those before it. So:
- a pass counts once its launch has got through MPI_Finalize, where damage tends to surface;
- a wrong result counts once it is the same after other commands than those of the first time;
- a command that ends a launch runs again on its own, and only that run counts.
"""

from __future__ import annotations

import shutil
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from ...launch.account import Step
from ...model.causes import LONG, Cause
from ...model.findings import Repeats
from ...model.jobs import Job
from ...model.outcomes import AVOIDED, EARLY_ENDS, FAILURES, Kind, Outcome, give_up
from .grouping import cause_of
from .options import NeededOptions
from .repeats import Repeater

_MOST_SHARED_CASES = 500  # more take as long as a launch does
_CLEAN = {Kind.PASSED, Kind.UNSUPPORTED}
# What could not be run may only have lacked the memory that other commands left in use.
_NEED_OWN_LAUNCH = {*EARLY_ENDS, Kind.NOT_RUN}
# A pool that fills up looks like a leak in the first command that uses it, and in no other.
_DAMAGE = {*FAILURES} - {Kind.LEAK}


def _gains_from_sharing(job: Job) -> bool:
    """A slow job needs all the memory there is, and one of many cases tends to end a launch."""
    return job.fits_runner and job.slowness <= 1 and len(job.cases) <= _MOST_SHARED_CASES


def _company(job: Job) -> Hashable:
    """Quick jobs stay apart, so that their early ends do not repeat the others. So do long runs,
    which read the heap: that is slow once large messages have splintered it."""
    return job.launch_kind, job.is_quick, job.topic.variant == LONG


class Sharing:
    def __init__(self, repeater: Repeater, options: NeededOptions, deadline: float) -> None:
        self.outcomes: dict[Job, list[Outcome]] = {}  # those that count
        self.seen: list[Outcome] = []  # every failure on the way, so that none is lost
        self._launches = repeater.launches
        self._repeater = repeater
        self._options = options
        self._deadline = deadline
        self._blamed: set[tuple[Kind, Cause]] = set()
        self._ran_alone: set[Job] = set()
        self._doubted: dict[Job, list[Kind]] = {}  # in the order in which they ran

    def run(self, jobs: Sequence[Job]) -> None:
        batches = defaultdict(list)
        for job in filter(_gains_from_sharing, jobs):
            batches[_company(job)].append(job)
        for batch in batches.values():
            # The more cases, the likelier an early end, and the less should come before it.
            self._run_shared(sorted(batch, key=lambda job: -len(job.cases)))
            while self._doubted:  # in reverse, so that none follows one that it followed before
                self._run_shared(list(reversed(self._doubted)))
        self.isolate(job for job in jobs if not _gains_from_sharing(job))

    def isolate(self, jobs: Iterable[Job]) -> bool:
        """Gives each job a launch of its own. False if all have had one."""
        shared = [job for job in dict.fromkeys(jobs) if job not in self._ran_alone]
        for job in shared:
            self._run_alone(job)
        return bool(shared)

    def _count(self, job: Job, outcomes: list[Outcome]) -> None:
        self.outcomes[job] = outcomes
        self._doubted.pop(job, None)

    def _run_alone(self, job: Job, after: Outcome | None = None) -> list[Outcome]:
        if job in self.outcomes:
            self._launches.store.file(f"{job.name}.1", "jsonl").unlink(missing_ok=True)
            job = replace(job, name=f"{job.name}-alone")
        self._count(job, [self._blame(one) for one in self._launches.alone(job, after=after)])
        self._ran_alone.add(job)
        return self.outcomes[job]

    def _blame(self, one: Outcome) -> Outcome:
        """Each kind of early end is traced to its case once."""
        self._repeater.note_alone(one, self.seen)
        if one.kind not in EARLY_ENDS or (one.kind, cause_of(one)) in self._blamed:
            return one
        if (evidence := self._repeater.blame(one)).repeats is not Repeats.ALONE:
            return one
        self._blamed.add((evidence.outcome.kind, cause_of(evidence.outcome)))
        return evidence.outcome

    def _is_own_doing(self, ending: Outcome) -> bool:
        """Settles the job in which a shared launch ended. False if others may have ended it."""
        is_whole = ending.kind in EARLY_ENDS and len(ending.job.cases) == 1
        if is_whole and (explained := self._options.explain(ending)):
            self._count(ending.job, [explained])
            return True
        alone = self._run_alone(ending.job, ending)
        return ending.kind not in EARLY_ENDS or any(one.kind in EARLY_ENDS for one in alone)

    def _still_wanted(self, jobs: Sequence[Job]) -> list[Job]:
        is_late = self._launches.seconds > self._deadline
        for job in jobs:
            if job not in self._doubted and not is_late and self._options.is_spent(job):
                self._count(job, give_up(job, job.cases, AVOIDED))
        return [j for j in jobs if j in self._doubted or not (is_late or j in self.outcomes)]

    def _run_shared(self, jobs: Sequence[Job]) -> None:
        waiting = self._still_wanted(jobs)
        for launch in self._launches.shared(waiting, any(job.is_quick for job in jobs)):
            finished = list(launch.finished)
            self.seen += [one for step in finished for one in step if one.kind in _DAMAGE]
            if finished and not launch.steps_begun:
                self._explain_no_start([step.job for step in launch.steps])
                continue
            ended_early = not launch.ended_well and not launch.interrupted
            is_explained = not ended_early or self._is_own_doing(finished.pop()[-1])
            unproven = []
            for step, outcomes in self._believable(zip(launch.steps, finished)):
                if ended_early:
                    unproven.append(step.job)
                    continue
                self._count(step.job, outcomes)
                if outcomes[0].run:
                    shutil.copyfile(step.records, launch.log.with_name(f"{step.job.name}.1.jsonl"))
            if not is_explained:
                self._run_shared(unproven[: len(unproven) // 2])
                self._run_shared(unproven[len(unproven) // 2 :])
            waiting[:] = self._still_wanted([*waiting, *unproven])

    def _believable(
        self, steps: Iterable[tuple[Step, list[Outcome]]]
    ) -> Iterator[tuple[Step, list[Outcome]]]:
        """The others run on their own, or wait for a second look."""
        is_steady = True  # no command so far has shown that its results depend on the others
        for step, outcomes in steps:
            kinds, before = [one.kind for one in outcomes], self._doubted.get(step.job)
            is_steady &= before in (None, kinds)
            if _CLEAN.issuperset(kinds) or (before and is_steady):
                yield step, outcomes
            elif before or _NEED_OWN_LAUNCH.intersection(kinds):
                self._run_alone(step.job)
            else:
                self._doubted[step.job] = kinds

    def _explain_no_start(self, jobs: Sequence[Job]) -> None:
        """If a program cannot start either, then the launcher or the machine is at fault."""
        first = self._run_alone(jobs[0])[0]
        for job in jobs[1:]:
            if first.result or first.kind in FAILURES:
                self._run_alone(job)
            else:
                self._count(job, [replace(first, job=job, case=case) for case in job.cases])
