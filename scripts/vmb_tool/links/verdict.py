"""Adds up the surveys, and gives the verdict as text, files and a status."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import errors
from .diagnosis import Culprit, with_roles_joined
from .survey import BANDWIDTH, LATENCY, Survey

HOSTS_FILE, VERDICT_FILE = "bad-hosts.txt", "links.json"
_MOST_LINES = 20


@dataclass
class Tally:
    """By the way of testing, which is the kind of call and of memory."""

    factor: float
    headlines: dict[str, str] = field(default_factory=dict)
    surveys: Counter[str] = field(default_factory=Counter)
    culprits: dict[tuple[str, tuple[str, str]], list[Culprit]] = field(default_factory=dict)
    cleared: int = 0
    untried: int = 0
    known_gaps: list[str] = field(default_factory=list)
    oversubscribed: set[str] = field(default_factory=set)
    is_unchecked: bool = False

    def add(self, way: str, survey: Survey, named: Sequence[Culprit]) -> None:
        self.headlines.setdefault(way, _headline(survey, self.factor))
        self.surveys[way] += 1
        self.oversubscribed |= survey.oversubscribed
        self.is_unchecked |= not survey.is_checked
        self.blame(way, named)

    def blame(self, way: str, named: Sequence[Culprit]) -> None:
        for one in with_roles_joined(named):
            self.culprits.setdefault((way, one.key), []).append(one)

    @property
    def gaps(self) -> list[str]:
        crowded = ", ".join(sorted(self.oversubscribed)[:_MOST_LINES])
        reasons = {
            "a survey ran without -c, so its data was not checked": self.is_unchecked,
            f"speed was not judged where ranks outnumber their CPUs: {crowded}": crowded,
            f"{self.untried} milder suspect(s) were not retested": self.untried,
        }
        return [*self.known_gaps, *(reason for reason, holds in reasons.items() if holds)]

    @property
    def hosts(self) -> list[str]:
        return sorted({seen[0].host for seen in self.culprits.values()} - {""})

    def files(self) -> dict[str, str]:
        """The text of each, by its name."""
        verdict = {"named": list(self.lines()), "hosts": self.hosts, "incomplete": self.gaps}
        return {
            HOSTS_FILE: ",".join(self.hosts) + "\n" * bool(self.hosts),
            VERDICT_FILE: json.dumps(verdict, indent=1) + "\n",
        }

    def lines(self) -> Iterator[str]:
        for (way, _), seen in sorted(self.culprits.items(), key=lambda item: not item[1][0].host):
            by = f", by {way}" if len(self.surveys) > 1 else ""
            when = (
                f", in {min(len(seen), self.surveys[way])} of {self.surveys[way]} surveys"
                if self.surveys[way] > 1
                else ""
            )
            yield f"{seen[-1]}{by}{when}"


def _headline(survey: Survey, factor: float) -> str:
    latency, bandwidth = survey.typical(LATENCY, factor), survey.typical(BANDWIDTH, factor)
    places = {True: "within nodes", False: "between nodes"}
    typical = (
        f"{latency[local]:.2f} us and {bandwidth[local]:.0f} MB/s {places[local]}"
        for local in sorted(latency.keys() & bandwidth.keys())
    )
    nodes = len({survey.hosts[rank] for rank in survey.ranks})
    return (
        f"{sum(1 for _ in survey.links())} links on {nodes} node(s); typically {', '.join(typical)}"
    )


def conclude(tally: Tally, folder: Path) -> int:
    lines, hosts = list(tally.lines()), tally.hosts
    for way, headline in tally.headlines.items():
        print(f"By {way}: {headline}")
    for line in lines[:_MOST_LINES]:
        print(f"  {line}")
    if len(lines) > _MOST_LINES:
        print(f"  ... and {len(lines) - _MOST_LINES} more, in {folder / VERDICT_FILE}")
    if tally.cleared:
        print(f"{tally.cleared} suspect(s) were not slow on their own.")
    for gap in tally.gaps:
        print(f"INCOMPLETE: {gap}.")
    if not lines and tally.gaps:
        return errors.RUNTIME
    if not lines:
        print("PASSED: no node and no link is slow or corrupts data.")
        return errors.OK
    print(
        "FAILED."
        + (f" The hosts are in {folder / HOSTS_FILE}" if hosts else " No host is to blame.")
    )
    return errors.FAILED
