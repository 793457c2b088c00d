"""`vmb compare`: per-size ratios and verdicts of two result sets."""

from __future__ import annotations

from argparse import Namespace

from ..errors import VmbError, note
from ..results.csv_file import write_csv
from ..results.loading import load_results, protect_inputs
from ..results.series import label
from .comparison import Comparison, compare_sides
from .conclusion import conclusion, exit_status
from .page import render_page
from .sides import Side, as_side, split
from .text import print_comparison


def _sides(arguments: Namespace) -> list[Side]:
    """The baseline, then what is compared with it."""
    if len(arguments.sets) != (1 if arguments.by else 2):
        raise VmbError("give two result sets, or one with --by memory")
    sets = [load_results(path) for path in arguments.sets]
    protect_inputs(sets, (arguments.csv, arguments.html))
    if not arguments.by:
        return [as_side(str(path), one) for path, one in zip(arguments.sets, sets)]
    sides = split(sets[0], arguments.by)
    if len(sides) < 2:
        raise VmbError(f"--by {arguments.by}: these results do not differ in '{arguments.by}'")
    return sides


def _example(side: Side) -> str:
    return f"'{label(side.series[0].case, side.series[0].case)}'" if side.series else "no row"


def _compare(base: Side, other: Side, arguments: Namespace) -> Comparison:
    comparison = compare_sides(base, other, arguments.by, arguments.threshold / 100)
    if not comparison.tables and not comparison.new_stops:
        raise VmbError(
            f"{base.name} and {other.name} have no case and size in common; one has "
            f"{_example(base)}, the other {_example(other)}"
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
        rows = [{**t.traits, "unit": t.unit, **vars(row)} for t in tables for row in t.rows]
        write_csv(arguments.csv, rows)
    if arguments.html:
        text = render_page(comparisons, sentences)
        arguments.html.write_text(text, encoding="utf-8", errors="replace")
    print(*sentences, sep="\n")
    return exit_status(comparisons)
