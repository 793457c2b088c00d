"""Runs all the cases of a job in launches of its own, going on past those that end one."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from .account import Account
from .jobs import Case, Job
from .launches import Launches
from .outcomes import FAILURES, Kind, Outcome

_GAVE_UP = "too many earlier cases of the same command ended their launch"
MOST_RESTARTS = 10


def restart_weight(kind: Kind) -> int:
    """A hang costs the time of several crashes."""
    return 5 if kind is Kind.HANG else 1


def give_up(job: Job, case: Case, reason: str = _GAVE_UP) -> Outcome:
    return Outcome(job, case, Kind.NOT_RUN, reason=reason, given_up=True)


class Referee:
    """Rules on launches that end early. This one takes each as it comes."""

    hasty = False  # the next launch gets only a part of the timeout

    def review(self, ending: Outcome) -> Outcome | None:
        """None has the case run again."""
        return ending


def _stopped_at_failure(account: Account) -> bool:
    """Without --keep-going, some families stop at the first wrong result."""
    results = account.results(0)
    if "--keep-going" in account.command or not results or not account.ended_well:
        return False
    return bool(results[-1]["validation"] == "failed")


def run_alone(
    launches: Launches, job: Job, done: int = 0, referee: Referee | None = None
) -> Iterator[Outcome]:
    referee = referee or Referee()
    restarts, parts = 0, itertools.count(1)
    while done < len(job.cases):
        account = launches.alone(f"{job.name}.{next(parts)}", job, done, hasty=referee.hasty)
        recorded = account.recorded(0)
        yield from recorded
        done += len(recorded)
        if account.interrupted or _stopped_at_failure(account):
            continue
        if done == len(job.cases) and account.ended_well:
            return
        ending = account.ending(0)
        if ending.kind not in FAILURES and (not recorded or account.lacks_records(0)):
            yield from (replace(ending, case=case) for case in job.cases[done:])
            return
        if not (ruling := referee.review(ending)):
            continue
        yield ruling
        done += 1
        restarts += restart_weight(ruling.kind)
        if restarts >= MOST_RESTARTS:
            yield from (give_up(job, case) for case in job.cases[done:])
            return
