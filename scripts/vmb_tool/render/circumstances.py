"""How launches ran, in words: library, hosts, binding and tuning variables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..analysis.comparison.tables import Comparison, Table
from ..model.records import Run
from ..model.setup import options_of, tuning
from .findings import some

_PLAIN = {
    "mpi_standard": "MPI standard",
    "vmb_version": "VMB version",
    "ranks": "ranks",
    "text_file": "log",
}


def _facts(run: Run) -> Iterator[tuple[str, str]]:
    said = run.description
    yield "library", run.library if said.get("mpi_library") else ""
    yield from ((title, str(said.get(name) or "")) for name, title in _PLAIN.items())
    hosts = Counter(run.per_rank("hosts"))
    yield "hosts", some([f"{host} ({ranks} ranks)" for host, ranks in hosts.items()], 8)
    yield "CPUs of each rank", some(run.per_rank("binding"), 8, " | ")
    devices = dict.fromkeys(name for name in run.per_rank("devices") if name != "host")
    yield "devices", some([*devices], 8)
    yield from tuning(said.get("environment") or {}).items()


def circumstances(runs: Sequence[Run]) -> dict[str, list[str]]:
    """Every value that each has had."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for run in runs:
        for name, text in _facts(run):
            if text:
                found[name][text] = None
    return {name: sorted(texts) for name, texts in found.items()}


def _differing_options(tables: Sequence[Table]) -> dict[str, tuple[list[str], list[str]]]:
    """Among the pairs only: other programs have other defaults."""
    found: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for a, b in ((one.a, one.b) for one in tables):
        both = options_of(a.run), options_of(b.run)
        is_known = a.from_text == b.from_text and a.run.description and b.run.description
        for name, _ in both[0].items() ^ both[1].items() if is_known else ():
            for values, own in zip(found[name], both):
                values.update([own[name]] if name in own else [])
    return {name: (sorted(x), sorted(y)) for name, (x, y) in sorted(found.items())}


def differences(comparison: Comparison) -> dict[str, tuple[list[str], list[str]]]:
    first, second = (circumstances(side.results.runs) for side in (comparison.a, comparison.b))
    both = {name: (first.get(name, []), second.get(name, [])) for name in first | second}
    differing = {name: pair for name, pair in both.items() if pair[0] != pair[1] and name != "log"}
    return differing | _differing_options(comparison.tables)
