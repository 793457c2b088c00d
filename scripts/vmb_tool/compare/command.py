"""`vmb compare`: per-size ratios and verdicts of two result sets."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import median

from .. import errors
from ..errors import VmbError, note
from ..results.csv_file import write_csv
from ..results.intervals import ratio_interval
from ..results.series import Series, arrange, label, load_runs

_REGRESSION, _NOW_FAILS = "REGRESSION", "NOW FAILS"
_CANNOT_TELL, _WITHIN_NOISE = "cannot tell", "within noise"
_UNREMARKABLE = {"staging": "none", "cuda-target": "cpu", "array-size": "32"}
# OMB passes MPI_CHAR to reductions, where the standard and these programs have MPI_SIGNED_CHAR.
_SAME_VALUE = {"MPI_SIGNED_CHAR": "MPI_CHAR"}


@dataclass(frozen=True)
class Row:
    size: int
    a: float | None
    b: float | None
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None
    launches_a: int
    launches_b: int
    validation_a: str
    validation_b: str
    verdict: str


@dataclass(frozen=True)
class Side:
    name: str
    series: list[Series]


def _judge(interval: tuple[float, float] | None, is_bandwidth: bool, threshold: float) -> str:
    if interval is None:
        return _CANNOT_TELL
    low, high = (1 / interval[1], 1 / interval[0]) if is_bandwidth else interval
    if low > 1 + threshold:
        return _REGRESSION
    if high < 1 / (1 + threshold):
        return "improvement"
    return "same" if high <= 1 + threshold else _WITHIN_NOISE


def compare_size(a: Series, b: Series, size: int, threshold: float) -> Row:
    first, second = a.figures(size), b.figures(size)
    interval = ratio_interval(first, second)
    low, high = interval or (None, None)
    now_fails = b.verdict(size) == "failed" and a.verdict(size) != "failed"
    return Row(
        size,
        median(first) if first else None,
        median(second) if second else None,
        median(second) / median(first) if first and second else None,
        low,
        high,
        len(first),
        len(second),
        a.verdict(size),
        b.verdict(size),
        _NOW_FAILS if now_fails else _judge(interval, a.is_bandwidth, threshold),
    )


def _same_case(a: Series, b: Series, ignored: str | None) -> bool:
    if not a.from_text and not b.from_text:
        names = (a.traits.keys() | b.traits.keys()) - {ignored}
        return all(a.traits.get(name) == b.traits.get(name) for name in names if name)
    text, other = (a, b) if a.from_text else (b, a)
    if not other.from_text and other.traits.get("op", "MPI_SUM") != "MPI_SUM":
        return False  # OMB has no other op
    pairs = [
        (value, other.traits[name])
        for name, value in text.traits.items()
        if name != ignored and name in other.traits
    ]
    return all(_SAME_VALUE.get(x, x) == _SAME_VALUE.get(y, y) for x, y in pairs)


def _split(series: Sequence[Series], trait: str) -> list[Side]:
    values = {one.traits.get(trait, "off") for one in series}
    if len(values) < 2:
        raise VmbError(f"--by {trait}: these results do not differ in '{trait}'")
    return [
        Side(value, [one for one in series if one.traits.get(trait, "off") == value])
        for value in sorted(values, key=lambda value: (value not in ("host", "off"), value))
    ]


def _sides(arguments: Namespace) -> list[Side]:
    """The baseline, then what is compared with it."""
    if len(arguments.sets) != (1 if arguments.by else 2):
        raise VmbError("give two result sets, or one with --by memory")
    sides = [Side(str(path), arrange(load_runs(path))) for path in arguments.sets]
    return _split(sides[0].series, arguments.by) if arguments.by else sides


def _print_table(title: str, unit: str, rows: Sequence[Row]) -> None:
    def number(value: float | None) -> str:
        return "-" if value is None else f"{value:.{3 if value < 10 else 2}f}"

    layout = "{:<11}{:>12}{:>12}{:>8}{:>16}{:>10}  {:<17}{}"
    headings = ("# Size", f"A ({unit})", f"B ({unit})", "B/A", "Interval", "Launches")
    print(f"\n# {title}\n" + layout.format(*headings, "Validation", "Verdict"))
    for row in rows:
        interval = f"{row.ratio_low:.2f} to {row.ratio_high:.2f}" if row.ratio_low else "-"
        figures = map(number, (row.a, row.b, row.ratio))
        launches = f"{row.launches_a}/{row.launches_b}"
        validation = f"{row.validation_a}/{row.validation_b}"
        print(layout.format(row.size, *figures, interval, launches, validation, row.verdict))


def _compare_sides(base: Side, other: Side, arguments: Namespace) -> list[dict[str, object]]:
    pairs = [(a, b) for a in base.series for b in other.series if _same_case(a, b, arguments.by)]
    pairs = [(a, b) for a, b in pairs if a.rows.keys() & b.rows.keys()]
    if not pairs:
        first, second = base.series[0].traits, other.series[0].traits
        raise VmbError(
            f"{base.name} and {other.name} have no case and size in common; one has "
            f"'{label(first, first)}', the other '{label(second, second)}'"
        )
    print(f"# A: {base.name}\n# B: {other.name}")
    table: list[dict[str, object]] = []
    for a, b in pairs:
        traits = {**a.traits, **b.traits}
        sizes = sorted(a.rows.keys() & b.rows.keys())
        rows = [compare_size(a, b, size, arguments.threshold / 100) for size in sizes]
        named = [n for n in traits if n != arguments.by and traits[n] != _UNREMARKABLE.get(n)]
        _print_table(label(traits, named), a.unit, rows)
        table += [{**traits, "unit": a.unit, **asdict(row)} for row in rows]
    for side, index in ((base, 0), (other, 1)):
        compared = {(id(p[index]), size) for p in pairs for size in p[0].rows.keys() & p[1].rows}
        if alone := sum(len(one.rows) for one in side.series) - len(compared):
            note(f"{alone} row(s) are only in {side.name} and were not compared")
    print()
    return table


def compare(arguments: Namespace) -> int:
    base, *others = _sides(arguments)
    table = [row for other in others for row in _compare_sides(base, other, arguments)]
    if arguments.csv:
        write_csv(arguments.csv, table)
    counts = Counter(row["verdict"] for row in table)
    print(
        f"{len(table)} rows: {counts[_REGRESSION]} regression(s) beyond noise and "
        f"{arguments.threshold:g}%, {counts[_NOW_FAILS]} new validation failure(s)."
    )
    if counts[_WITHIN_NOISE]:
        print(f"In {counts[_WITHIN_NOISE]} row(s) the noise between launches could hide one.")
    if counts[_CANNOT_TELL]:
        print(
            f"For {counts[_CANNOT_TELL]} row(s) vmb cannot tell a change from noise: that takes "
            "at least 3 launches on each side, better 5 (vmb sweep --repeat 5)."
        )
    return errors.FAILED if counts[_REGRESSION] or counts[_NOW_FAILS] else errors.OK
