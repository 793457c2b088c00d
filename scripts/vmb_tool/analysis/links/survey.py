"""What one launch of osu_all_pairs says about each link."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ...errors import VmbError
from ...model.records import Record, Run

Link = tuple[int, int]  # from and to, in ranks
LATENCY, BANDWIDTH = "latencies_us", "bandwidths_mb_s"
LINK_THRESHOLD = 50  # percent


def _cpus(binding: str) -> frozenset[int]:
    ranges = re.findall(r"(\d{1,5})(?:-(\d{1,5}))?", binding)
    return frozenset(cpu for low, high in ranges for cpu in range(int(low), int(high or low) + 1))


def _oversubscribed_hosts(run: Run) -> Iterator[str]:
    """Some of their ranks have fewer CPUs between them than they are."""
    cpus = {text: _cpus(text) for text in set(run.per_rank("binding"))}
    by_host: dict[str, Counter[frozenset[int]]] = defaultdict(Counter)
    for host, text in zip(run.per_rank("hosts"), run.per_rank("binding")):
        by_host[host].update([cpus[text]] if cpus[text] else [])
    for host, ranks in by_host.items():
        rooms = [*ranks, frozenset().union(*ranks)]
        if any(sum(n for own, n in ranks.items() if own <= room) > len(room) for room in rooms):
            yield host


def _fits(stage: Record, ranks: int) -> bool:
    try:
        ends, count = (*stage["from"], *stage["to"]), len(stage["from"])
        return (
            isinstance(stage["size"], int)
            and all(len(stage[name]) == count for name in ("to", LATENCY, BANDWIDTH))
            and all(isinstance(rank, int) and 0 <= rank < ranks for rank in ends)
            and all(place in range(count) for place in stage["wrong"])
            and all((figure or 0) >= 0 for figure in (*stage[LATENCY], *stage[BANDWIDTH]))
        )
    except (KeyError, TypeError):
        return False


@dataclass(frozen=True)
class Survey:
    run: Run
    _typical: dict[tuple[str, float], dict[bool, float]] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if not all(_fits(stage, len(self.hosts)) for stage in self.run.links):
            raise VmbError("a record of links is damaged, or does not fit the hosts of its run")

    @cached_property
    def hosts(self) -> Sequence[str]:
        return list(self.run.description.get("hosts") or ())

    @property
    def via(self) -> str:
        return str(self.run.settings.get("via") or "send").lower()

    @property
    def is_checked(self) -> bool:
        has_verdict = any(one["validation"] in ("passed", "failed") for one in self.run.results)
        return has_verdict or bool(self.run.settings.get("validation"))

    @cached_property
    def oversubscribed(self) -> frozenset[str]:
        """On these hosts ranks wait for a CPU, so their times say nothing about a link."""
        return frozenset(_oversubscribed_hosts(self.run))

    def is_timed_fairly(self, link: Link) -> bool:
        crowded = self.oversubscribed
        return not crowded or crowded.isdisjoint((self.hosts[link[0]], self.hosts[link[1]]))

    def is_local(self, link: Link) -> bool:
        return self.hosts[link[0]] == self.hosts[link[1]]

    @cached_property
    def ranks(self) -> list[int]:
        """That took part, with those of a host together."""
        seen = {rank for stage in self.run.links for end in ("from", "to") for rank in stage[end]}
        first: dict[str, int] = {}
        return sorted(sorted(seen), key=lambda rank: first.setdefault(self.hosts[rank], rank))

    @cached_property
    def has_shared_hosts(self) -> bool:
        return len({self.hosts[rank] for rank in self.ranks}) < len(self.ranks)

    def name(self, rank: int) -> str:
        devices = self.run.description.get("devices") or ()
        device = devices[rank] if rank < len(devices) else "host"
        place = self.hosts[rank] if device == "host" else f"{self.hosts[rank]}, {device}"
        return f"rank {rank} on {place}" if self.has_shared_hosts else place

    def _stages(self, metric: str) -> list[Record]:
        """Latency is that of the smallest size, and bandwidth that of the largest."""
        size = (min if metric == LATENCY else max)(stage["size"] for stage in self.run.links)
        return [stage for stage in self.run.links if stage["size"] == size]

    def figures(self, metric: str) -> Iterator[tuple[Link, float]]:
        for stage in self._stages(metric):
            for link, figure in zip(zip(stage["from"], stage["to"]), stage[metric]):
                if figure:
                    yield link, figure

    def links(self) -> Iterator[Link]:
        return (
            link for stage in self._stages(BANDWIDTH) for link in zip(stage["from"], stage["to"])
        )

    def wrong_links(self) -> set[Link]:
        return {
            (stage["from"][n], stage["to"][n]) for stage in self.run.links for n in stage["wrong"]
        }

    def typical(self, metric: str, factor: float) -> dict[bool, float]:
        """The figure of a sound link, within nodes (True) and between them."""
        if (metric, factor) not in self._typical:
            figures: dict[bool, list[tuple[Link, float]]] = {True: [], False: []}
            for one in self.figures(metric):
                figures[self.is_local(one[0])].append(one)
            for is_local, own in figures.items() if self.oversubscribed else ():
                figures[is_local] = [one for one in own if self.is_timed_fairly(one[0])] or own
            self._typical[metric, factor] = {
                is_local: _sound_figure(own, metric, factor)
                for is_local, own in figures.items()
                if own
            }
        return self._typical[metric, factor]


def slowdown(metric: str, figure: float, typical: float) -> float:
    return figure / typical if metric == LATENCY else typical / figure


def limit(metric: str, factor: float) -> float:
    """Latency differs more between sound links, with the number of switches."""
    return factor if metric == BANDWIDTH else factor**2


def _sound_figure(figures: Sequence[tuple[Link, float]], metric: str, factor: float) -> float:
    """The better quartile of the links between sound ranks.

    Most links are slow as soon as a third of the ranks are. But even the best link of a slow rank
    is slow, so those are set aside first. That takes two sound ranks, and a quarter of all.
    """
    is_rate = metric == BANDWIDTH
    own: list[dict[int, list[float]]] = [defaultdict(list), defaultdict(list)]
    for (a, b), figure in figures:
        own[0][a].append(figure)
        own[1][b].append(figure)
    slow = []
    for of_role in own:
        best = {rank: (max if is_rate else min)(its) for rank, its in of_role.items()}
        bests = sorted(best.values(), reverse=is_rate)
        sound = bests[min(len(bests) - 1, max(1, (len(bests) - 1) // 4))]
        most = limit(metric, factor)
        slow.append({rank for rank, its in best.items() if slowdown(metric, its, sound) > most})
    kept = [figure for (a, b), figure in figures if a not in slow[0] and b not in slow[1]]
    kept = sorted(kept or (figure for _, figure in figures), reverse=is_rate)
    skips_best = len(figures) > 2 and len(kept) > 1  # the very best may have been lucky
    return kept[max(skips_best, (len(kept) - 1) // 4)]
