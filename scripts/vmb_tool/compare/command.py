"""`vmb compare`: per-size ratios and verdicts of two result sets."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict

from .. import errors
from ..errors import VmbError, note
from ..results.csv_file import write_csv
from ..results.series import arrange, label, load_runs
from .comparison import Comparison, compare_sides
from .page import render_page
from .rows import NOW_FAILS, REGRESSION
from .sides import Side, split
from .text import conclusion, print_comparison


def _sides(arguments: Namespace) -> list[Side]:
    """The baseline, then what is compared with it."""
    if len(arguments.sets) != (1 if arguments.by else 2):
        raise VmbError("give two result sets, or one with --by memory")
    if not arguments.by:
        return [Side(str(path), arrange(load_runs(path))) for path in arguments.sets]
    sides = split(load_runs(arguments.sets[0]), arguments.by)
    if len(sides) < 2:
        raise VmbError(f"--by {arguments.by}: these results do not differ in '{arguments.by}'")
    return sides


def _compare(base: Side, other: Side, arguments: Namespace) -> Comparison:
    comparison = compare_sides(base, other, arguments.by, arguments.threshold / 100)
    if not comparison.tables:
        first, second = base.series[0].traits, other.series[0].traits
        raise VmbError(
            f"{base.name} and {other.name} have no case and size in common; one has "
            f"'{label(first, first)}', the other '{label(second, second)}'"
        )
    print_comparison(comparison, shows_checks=arguments.by == "memory")
    for side, alone in ((base, comparison.only_in_a), (other, comparison.only_in_b)):
        if alone:
            note(f"{len(alone)} row(s) are only in {side.name} and were not compared")
    return comparison


def compare(arguments: Namespace) -> int:
    base, *others = _sides(arguments)
    comparisons = [_compare(base, other, arguments) for other in others]
    tables = [table for comparison in comparisons for table in comparison.tables]
    sentences = conclusion(comparisons, arguments.threshold)
    if arguments.csv:
        rows = [{**t.traits, "unit": t.unit, **asdict(row)} for t in tables for row in t.rows]
        write_csv(arguments.csv, rows)
    if arguments.html:
        text = render_page(comparisons, sentences)
        arguments.html.write_text(text, encoding="utf-8", errors="replace")
    print(*sentences, sep="\n")
    fails = any(row.verdict in (REGRESSION, NOW_FAILS) for table in tables for row in table.rows)
    return errors.FAILED if fails else errors.OK
