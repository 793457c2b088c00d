"""The candidates for one collective on one rank count, their figures, and the choice among them."""

from __future__ import annotations

import enum
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median

from ...model.jobs import Job
from ...model.outcomes import Outcome
from ...plans.algorithms import Algorithm
from ..intervals import ratio_interval

DEFAULT, TUNED = "default", "tuned"
FEWEST_ROUNDS = 3  # for an interval
_HOPELESS = 1.1  # times the best median, which a candidate's best launch must beat at some size

Figures = dict[int, list[float]]  # by size: one for each launch
ENDLESS = 2**31 - 1  # the libraries read sizes as ints


@dataclass(frozen=True)
class Rule:
    algorithm: Algorithm
    ranks: int
    low: int = 0  # in the programs' sizes
    high: int = ENDLESS  # the first size past it


class Loss(enum.Enum):
    SLOWER = enum.auto()
    OUT_OF_TIME = enum.auto()


@dataclass(frozen=True)
class Gain:
    """The default's time over another's, and its 99% interval."""

    ratio: float
    low: float
    high: float


def _gain(default: list[float], other: list[float]) -> Gain | None:
    interval = ratio_interval(other, default) if default and other else None
    return Gain(median(default) / median(other), *interval) if interval else None


def no_figures() -> Figures:
    return defaultdict(list)


@dataclass(eq=False)
class Contest:
    collective: str
    timing: Job  # without variables, like the next
    checks: list[Job]
    candidates: list[Algorithm]
    dropped: dict[str, Outcome | Loss] = field(default_factory=dict)  # why, by name
    figures: dict[str, Figures] = field(default_factory=lambda: defaultdict(no_figures))
    choices: dict[int, Algorithm] = field(default_factory=dict)  # by size
    trial: dict[str, Figures] = field(default_factory=dict)  # of the default and the written rules

    def __str__(self) -> str:
        return f"{self.collective} on {self.timing.ranks} ranks"

    @property
    def sizes(self) -> list[int]:
        return sorted({case.size for case in self.timing.cases})

    def drop(self, algorithm: Algorithm, reason: Outcome | Loss) -> None:
        if algorithm in self.candidates:
            self.candidates.remove(algorithm)
            self.dropped[algorithm.name] = reason

    def drop_clear_losers(self) -> None:
        names = [DEFAULT, *(one.name for one in self.candidates)]
        best = {
            size: min(median(self.figures[name][size]) for name in names) for size in self.sizes
        }
        for one in list(self.candidates):
            if all(min(self.figures[one.name][size]) > _HOPELESS * best[size] for size in best):
                self.drop(one, Loss.SLOWER)

    def choose(self, threshold: float) -> None:
        for size in self.sizes:
            default = self.figures[DEFAULT][size]
            gains = {one: _gain(default, self.figures[one.name][size]) for one in self.candidates}
            sure = {
                one: g.ratio
                for one, g in gains.items()
                if g and g.low > 1 and g.ratio > 1 + threshold
            }
            if sure:
                self.choices[size] = max(sure, key=sure.__getitem__)

    def measured_gains(self) -> Mapping[int, Gain]:
        trial = self.trial
        gains = {
            size: _gain(trial[DEFAULT][size], trial[TUNED][size]) for size in self.sizes if trial
        }
        return {size: one for size, one in gains.items() if one}

    def rules(self) -> Iterator[Rule]:
        """A choice holds up to the next measured size, and the last up to twice its own."""
        sizes = self.sizes
        ends = dict(zip(sizes, [*sizes[1:], 2 * sizes[-1] or ENDLESS]))
        low = None
        for size, end in ends.items():
            if algorithm := self.choices.get(size):
                low = size if low is None else low
                if self.choices.get(end) != algorithm:
                    yield Rule(algorithm, self.timing.ranks, low, end)
                    low = None
