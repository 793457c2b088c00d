"""Comparisons as text and as a page: conclusion, faults, changes, figures and circumstances."""

from collections.abc import Iterable, Iterator, Sequence

from ..analysis.comparison.rows import NOW_FAILS, REGRESSION
from ..analysis.comparison.tables import Comparison
from ..errors import VmbError, note
from .circumstances import differences
from .comparison import Digest
from .findings import entry_html, entry_text
from .markup import lines_cell, page, section, table, tag
from .plots import draw_overlay, plots_as_html
from .row_tables import failures, figure_text, side_by_side, table_text

_MOST_CURVES = 12
_HINT = (
    "Figures are medians over launches. Checking is the time that a row's slowest rank spent in "
    "writing and comparing data, outside the timed spans, for all the calls of that row."
)


def _overview(comparisons: Sequence[Comparison]) -> str:
    base = comparisons[0].a
    names = ("Side", "Rows", "Fail on it", f"Fail on {base}", "Fail only on it", "No result on it")
    rows = [[tag("th", name) for name in names]]
    for one in comparisons:
        on_base, on_side = failures(one.rows)
        on_side += sum(row.fails for row in one.only_in_b)
        new = one.verdicts[NOW_FAILS] + len(one.failing_alone)
        counts = [tag("td", count, "number") for count in (len(one.rows), on_side, on_base)]
        counts.append(tag("td", new, "number failed" if new else "number"))
        counts.append(
            tag("td", len(one.only_in_a), "number warning" if one.only_in_a else "number")
        )
        rows.append([tag("th", one.b), *counts])
    return table(rows)


def _headline(digest: Digest) -> list[str]:
    kind = "failed" if digest.comparison.is_worse else "warning" if digest.is_open else "passed"
    comparison = digest.comparison
    libraries = differences(comparison).get("library", ([], []))
    a, b = (f" ({', '.join(names)})" if names else "" for names in libraries)
    sides = f"A is {comparison.a}{a}, and B is {comparison.b}{b}."
    return [tag("p", digest.headline, f"verdict {kind}"), tag("p", sides)]


def _changes(digest: Digest) -> list[str]:
    rows = [
        [
            tag("td", change, "failed" if row.verdict == REGRESSION else "passed"),
            tag("td", one.title),
            tag("td", row.size, "number"),
            *(tag("td", f"{figure_text(x)} {one.a.unit}", "number") for x in (row.a, row.b)),
        ]
        for change, one, row in digest.largest_changes
    ]
    headings = [tag("th", name) for name in ("B is", "Case", "Size", "A", "B")]
    return [table([headings, *rows])] if rows else []


def _curves(comparison: Comparison) -> list[str]:
    joinable = [one for one in comparison.tables if len(one.rows) > 1]
    tables = sorted(joinable, key=lambda one: not one.is_worse)[:_MOST_CURVES]
    try:
        plots = [draw_overlay(one.title, {"A": one.a, "B": one.b}) for one in tables]
    except VmbError as error:
        note(f"the page has no curves: {error}")
        return []
    shown = f"The first {len(tables)} of {len(joinable)} cases have curves, the worse ones first."
    more = [tag("p", shown, "hint")] if len(tables) < len(joinable) else []
    return [*plots_as_html([plot for plot in plots if plot]), *more]


def _differences(comparison: Comparison) -> list[str]:
    rows = [
        [tag("th", name), *(lines_cell(values or ["none"]) for values in sides)]
        for name, sides in differences(comparison).items()
    ]
    if not rows:
        return [tag("p", "Nothing that the results tell of: library, hosts, binding, variables.")]
    return [table([[tag("th", name) for name in ("", "A", "B")], *rows])]


def _sections(digest: Digest, shows_checks: bool) -> list[str]:
    comparison, figures = digest.comparison, []
    if digest.has_timings:
        figures = [*_curves(comparison), *side_by_side(comparison, shows_checks)]
    return [
        *(section(name, [entry_html(one) for one in each]) for name, each in digest.faults.items()),
        section("Largest changes", _changes(digest)),
        section(f"{comparison.b} against {comparison.a}", figures),
        section("What differed between the runs", _differences(comparison)),
    ]


def comparison_page(
    digests: Sequence[Digest], conclusion: Sequence[str], shows_checks: bool
) -> str:
    comparisons = [digest.comparison for digest in digests]
    parts = [part for digest in digests for part in _headline(digest)]
    parts += [tag("p", line) for line in conclusion]
    if shows_checks:
        parts += [_overview(comparisons), tag("p", _HINT, "hint")]
    for digest in digests:
        parts += _headline(digest) if len(digests) > 1 else ()
        parts += _sections(digest, shows_checks)
    return page(f"VMB comparison with {comparisons[0].a}", parts)


def _comments(heading: str, texts: Iterable[str]) -> list[str]:
    """Scripts that read the tables pass over them."""
    lines = [f"#   {line}" for text in texts for line in text.splitlines()]
    return [f"\n# {heading}", *lines] if lines else []


def comparison_text(digest: Digest, shows_checks: bool) -> Iterator[str]:
    comparison = digest.comparison
    yield f"# A: {comparison.a}\n# B: {comparison.b}\n# {digest.headline}"
    for heading, entries in digest.faults.items():
        yield from _comments(heading, map(entry_text, entries))
    changes = (f"{text}: {one.title}, size {row.size}" for text, one, row in digest.largest_changes)
    yield from _comments("Largest changes", changes)
    yield from (table_text(one, shows_checks) for one in comparison.tables if digest.has_timings)
    differing = (
        f"{name}: {' in A, '.join('; '.join(values) or 'none' for values in sides)} in B"
        for name, sides in differences(comparison).items()
    )
    yield from [*_comments("What differed between the runs", differing), ""]
