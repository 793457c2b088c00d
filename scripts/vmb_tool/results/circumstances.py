"""How launches ran, in words: library, hosts, binding and tuning variables."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .records import Run
from .variables import tuning

_PLAIN = {
    "mpi_standard": "MPI standard",
    "vmb_version": "VMB version",
    "ranks": "ranks",
    "text_file": "log",
}
_MOST_NAMED = 8


def _some(words: Sequence[str], separator: str) -> str:
    rest = len(words) - _MOST_NAMED
    return separator.join(words[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def _facts(run: Run) -> Iterator[tuple[str, str]]:
    said = run.description
    yield "library", run.library if said.get("mpi_library") else ""
    yield from ((title, str(said.get(name) or "")) for name, title in _PLAIN.items())
    hosts = Counter(run.per_rank("hosts"))
    yield "hosts", _some([f"{host} ({ranks} ranks)" for host, ranks in hosts.items()], ", ")
    yield "CPUs of each rank", _some(run.per_rank("binding"), " | ")
    devices = dict.fromkeys(name for name in run.per_rank("devices") if name != "host")
    yield "devices", _some([*devices], ", ")
    yield from tuning(said.get("environment") or {}).items()


def circumstances(runs: Sequence[Run]) -> dict[str, list[str]]:
    """Every value that each has had."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for run in runs:
        for name, text in _facts(run):
            if text:
                found[name][text] = None
    return {name: sorted(texts) for name, texts in found.items()}


def differences(a: Sequence[Run], b: Sequence[Run]) -> dict[str, tuple[list[str], list[str]]]:
    first, second = circumstances(a), circumstances(b)
    both = {name: (first.get(name, []), second.get(name, [])) for name in first | second}
    return {name: pair for name, pair in both.items() if pair[0] != pair[1] and name != "log"}


def is_unbound(run: Run) -> bool:
    """Two ranks of one host may run on the same CPUs."""
    places = list(zip(run.per_rank("hosts"), run.per_rank("binding")))
    return len(set(places)) < len(places)


def _cpus(binding: str) -> frozenset[int]:
    ranges = re.findall(r"(\d{1,5})(?:-(\d{1,5}))?", binding)
    return frozenset(cpu for low, high in ranges for cpu in range(int(low), int(high or low) + 1))


def oversubscribed_hosts(run: Run) -> Iterator[str]:
    """Some of their ranks have fewer CPUs between them than they are."""
    cpus = {text: _cpus(text) for text in set(run.per_rank("binding"))}
    by_host: dict[str, Counter[frozenset[int]]] = defaultdict(Counter)
    for host, text in zip(run.per_rank("hosts"), run.per_rank("binding")):
        by_host[host].update([cpus[text]] if cpus[text] else [])
    for host, ranks in by_host.items():
        rooms = [*ranks, frozenset().union(*ranks)]
        if any(sum(n for own, n in ranks.items() if own <= room) > len(room) for room in rooms):
            yield host
