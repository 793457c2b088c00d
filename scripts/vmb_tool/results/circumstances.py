"""How launches ran, in words: library, hosts, binding and tuning variables."""

from __future__ import annotations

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


def _per_rank(run: Run, name: str) -> list[str]:
    values = run.description.get(name)
    return [str(value) for value in values] if isinstance(values, list) else []


def _some(words: Sequence[str], separator: str) -> str:
    rest = len(words) - _MOST_NAMED
    return separator.join(words[:_MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def _facts(run: Run) -> Iterator[tuple[str, str]]:
    said = run.description
    yield "library", run.library if said.get("mpi_library") else ""
    yield from ((title, str(said.get(name) or "")) for name, title in _PLAIN.items())
    hosts = Counter(_per_rank(run, "hosts"))
    yield "hosts", _some([f"{host} ({ranks} ranks)" for host, ranks in hosts.items()], ", ")
    yield "CPUs of each rank", _some(_per_rank(run, "binding"), " | ")
    devices = dict.fromkeys(name for name in _per_rank(run, "devices") if name != "host")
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
    places = list(zip(_per_rank(run, "hosts"), _per_rank(run, "binding")))
    return len(set(places)) < len(places)
