"""Decides which series of one side is compared with which of the other."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...model.series import Series
from ...model.setup import CHECKED, XCCL

Pair = tuple[Series, Series]

# OMB passes MPI_CHAR to reductions, where the standard and these programs have MPI_SIGNED_CHAR.
_SAME_VALUE = {"MPI_SIGNED_CHAR": "MPI_CHAR"}
_NOT_IN_OLD_TABLES = ("datatype", "window", "sync")


def same_value(x: str, y: str) -> bool:
    return _SAME_VALUE.get(x, x) == _SAME_VALUE.get(y, y)


def agree(a: Mapping[str, str], b: Mapping[str, str], ignored: str | None) -> bool:
    """In the traits that both state."""
    return all(same_value(a[name], b[name]) for name in a.keys() & b.keys() if name != ignored)


def differ_in_checking(a: Series, b: Series, ignored: str | None) -> bool:
    """-c changes what the caches hold, and so the figures."""
    return ignored != CHECKED and a.setup.get(CHECKED) != b.setup.get(CHECKED)


def _lacks_heading(log: Series, other: Series, ignored: str | None) -> bool:
    """The table has a heading that the other would have too, if it applied."""
    lacking = log.case.keys() - other.case.keys() - {*_NOT_IN_OLD_TABLES, "op", ignored}
    return bool(lacking if other.from_text else lacking & other.run.identity["fields"].keys())


def _fits_text(a: Series, b: Series, ignored: str | None) -> bool:
    """Tables state only some traits. Without a heading, they are of a sum and the usual timing."""
    first, second = ({"op": "MPI_SUM", "user_op": "", "timing": "", **one.case} for one in (a, b))
    lacks = (_lacks_heading(x, y, ignored) for x, y in ((a, b), (b, a)) if x.from_text)
    return agree(first, second, ignored) and not any(lacks)


def _candidates(
    base: Sequence[Series], other: Sequence[Series], ignored: str | None
) -> Iterator[tuple[Series, list[Series]]]:
    def identity(case: Mapping[str, str]) -> frozenset[tuple[str, str]]:
        return frozenset(item for item in case.items() if item[0] != ignored)

    def case_of(one: Series) -> Mapping[str, str]:
        return one.mpi_case if ignored == XCCL else one.case

    def program(one: Series) -> str:
        return "" if ignored == "benchmark" else one.case["benchmark"]

    recorded: dict[frozenset[tuple[str, str]], list[Series]] = defaultdict(list)
    texts: dict[str, list[Series]] = defaultdict(list)
    everything: dict[str, list[Series]] = defaultdict(list)

    def same_case(b: Series) -> list[Series]:
        """MPI_Win_allocate gives no GPU memory, so a GPU's window is created in its place."""
        found = recorded[identity(case_of(b))]
        if not found and ignored == "memory" and b.case.get("window") == "create":
            return recorded[identity({**b.case, "window": "allocate"})]
        return found

    for a in base:
        (texts[program(a)] if a.from_text else recorded[identity(case_of(a))]).append(a)
        everything[program(a)].append(a)
    for b in other:
        exact, loose = ([], everything) if b.from_text else (same_case(b), texts)
        fitting = (*exact, *(a for a in loose[program(b)] if _fits_text(a, b, ignored)))
        yield b, [a for a in fitting if not a.rows.keys().isdisjoint(b.rows)]


def _likeness(a: Series, b: Series, ignored: str | None) -> tuple[int, ...]:
    def differences(x: Mapping[str, str], y: Mapping[str, str]) -> int:
        return len({name for name, _ in x.items() ^ y.items()} - {ignored})

    return (
        not differ_in_checking(a, b, ignored),
        a.from_text == b.from_text,
        -differences(a.setup, b.setup),
        -differences(a.conditions, b.conditions),
    )


def pair_series(base: Sequence[Series], other: Sequence[Series], ignored: str | None) -> list[Pair]:
    """The same case, under the setup that is most alike: sides are meant to differ in theirs."""
    pairs = []
    for b, fitting in _candidates(base, other, ignored):
        likeness = [_likeness(a, b, ignored) for a in fitting]
        best = max(likeness, default=None)
        pairs += [(a, b) for a, own in zip(fitting, likeness) if own == best]
    has_its_like = {a for a, b in pairs if not differ_in_checking(a, b, ignored)}
    return [
        (a, b) for a, b in pairs if a not in has_its_like or not differ_in_checking(a, b, ignored)
    ]
