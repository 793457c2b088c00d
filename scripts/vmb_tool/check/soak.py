"""`vmb check --soak`: random combinations until the time is up."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Mapping
from datetime import timedelta
from pathlib import Path

from ..combinations.combination import Combination
from ..launch.jobs import Job, numbered
from ..launch.launches import Launches
from ..launch.outcomes import FAILURES, Outcome
from ..results.folder import read_plan
from .combined import Combined

_SEEDS = 10**6


def choose_seed(given: int | None, folder: Path | None) -> int:
    """A new one for each soak, but the same for one that resumes."""
    if given is not None:
        return given
    saved = ((folder and read_plan(folder)) or {}).get("seed")
    return saved if isinstance(saved, int) else secrets.randbelow(_SEEDS)


def soak(
    launches: Launches,
    combined: Combined,
    rounds: Iterable[Mapping[Combination, Job]],
    seconds: float,
) -> list[Outcome]:
    outcomes: list[Outcome] = []
    drawn = failed = 0
    for legal in rounds:
        if (left := seconds - launches.seconds) <= 0 and drawn:
            break
        time_left = timedelta(seconds=max(0, round(left)))
        launches.progress.show(f"{time_left} left: {drawn} commands so far, {failed} failed")
        jobs = dict(zip(legal, numbered(list(legal.values()), drawn + 1)))
        # However short the soak, it checks something.
        of_round = combined.run(jobs, seconds) if drawn else combined.run(jobs)
        outcomes += of_round
        drawn += len(jobs)
        failed += sum(one.kind in FAILURES for one in of_round)
    return outcomes
