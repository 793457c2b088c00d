"""`vmb compare`: per-size ratios and verdicts of two result sets."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from ..check.findings import load_findings
from ..errors import VmbError, note
from ..outputs import protect
from ..results.csv_file import write_csv
from ..results.loading import load_results, merged
from ..results.series import label
from ..results.traits import trait_named
from .alternation import alternate
from .comparison import Comparison, compare_sides
from .conclusion import conclusion, exit_status
from .digest import Digest
from .faults import FindingIndex, fault_changes, without_moved_ends
from .options import require_run_for_its_options
from .page import render_page
from .ranking import ranking
from .rows import Judge
from .sides import Side, as_side, split
from .text import print_digest


def _sides(arguments: Namespace) -> list[Side]:
    """The baseline, then what is compared with it."""
    if len(arguments.sets) != 2 and not arguments.by:
        raise VmbError("give two result sets, or any number with a trait, as in --by memory")
    paths = [Path(name) for name in arguments.sets]
    sets = [load_results(path) for path in paths]
    outputs = ("--csv", arguments.csv), ("--html", arguments.html)
    protect(outputs, [*paths, *(file for one in sets for file in one.files)], paths)
    if not arguments.by:
        return [as_side(str(path), one) for path, one in zip(paths, sets)]
    together = merged(sets)
    arguments.by = trait_named(arguments.by, together.runs)
    sides = split(together, arguments.by)
    if len(sides) < 2:
        raise VmbError(f"--by {arguments.by}: these results do not differ in '{arguments.by}'")
    return sides


def _example(side: Side) -> str:
    return f"'{label(side.series[0].case, side.series[0].case)}'" if side.series else "no row"


def _compare(base: Side, other: Side, arguments: Namespace) -> Comparison:
    comparison = compare_sides(base, other, arguments.by, Judge(arguments.threshold / 100))
    if not (comparison.tables or comparison.new_stops or comparison.failing_alone):
        raise VmbError(
            f"{base.name} and {other.name} have no case and size in common; one has "
            f"{_example(base)}, the other {_example(other)}"
        )
    for side, alone in ((base, comparison.only_in_a), (other, comparison.only_in_b)):
        if alone:
            note(f"{len(alone)} row(s) are only in {side.name} and were not compared")
    return comparison


def _digests_of_sets(arguments: Namespace) -> list[Digest]:
    base, *others = _sides(arguments)
    checks = [load_findings(Path(name)) for name in arguments.sets]
    indexes = [FindingIndex(check.findings if check else []) for check in checks]
    has_timings = bool(arguments.by or arguments.all_rows) or not all(checks)
    of_a, of_b = indexes[0], indexes[-1]
    comparisons = [without_moved_ends(_compare(base, one, arguments), of_a, of_b) for one in others]
    return [Digest(one, fault_changes(one, of_a, of_b), has_timings) for one in comparisons]


def compare(arguments: Namespace) -> int:
    require_run_for_its_options(arguments)
    remarks = []
    if arguments.run:
        comparison, remark = alternate(arguments)
        unlisted = FindingIndex([])
        digests = [Digest(comparison, fault_changes(comparison, unlisted, unlisted), True)]
        remarks.append(remark)
    else:
        digests = _digests_of_sets(arguments)
    comparisons = [digest.comparison for digest in digests]
    advises = digests[0].has_timings and not arguments.run
    sentences = [
        *conclusion(comparisons, arguments.threshold, advises_repeats=advises),
        *remarks,
        *ranking(comparisons),
    ]
    shows_checks = arguments.by == "memory"
    for digest in digests:
        print_digest(digest, shows_checks)
    print(*sentences, sep="\n")
    if arguments.csv:
        tables = [table for comparison in comparisons for table in comparison.tables]
        rows = [{**t.traits, "unit": t.unit, **vars(row)} for t in tables for row in t.rows]
        write_csv(arguments.csv, rows)
    if arguments.html:
        text = render_page(digests, sentences, shows_checks)
        arguments.html.write_text(text, encoding="utf-8", errors="replace")
    return exit_status(comparisons)
