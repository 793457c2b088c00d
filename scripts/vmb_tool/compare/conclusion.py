"""What comparisons come to: some sentences and an exit status."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from .. import errors
from ..results.stops import STOP_KINDS
from .comparison import Comparison
from .rows import CANNOT_TELL, NOT_COMPARABLE, NOT_RUN, NOW_FAILS, REGRESSION, WITHIN_NOISE

_ADVICE = {
    WITHIN_NOISE: "In {} row(s) the noise between launches could hide one.",
    CANNOT_TELL: "For {} row(s) vmb cannot tell a change from noise: that takes at least 3 "
    "launches on each side, better 5 (vmb sweep --repeat 5).",
}


def is_incomplete(one: Comparison) -> bool:
    return bool(one.lost or one.gaps) or any(
        r.verdict in (NOT_COMPARABLE, NOT_RUN) for r in one.rows
    )


def _new_failures(one: Comparison) -> int:
    paired = sum(row.verdict == NOW_FAILS for row in one.rows)
    return paired + len(one.new_stops) + len(one.failing_alone)


def _left_out(one: Comparison) -> Iterator[str]:
    for stop, count in Counter(map(str, one.new_stops)).items():
        yield f"{NOW_FAILS}: {count} launch(es) in {one.b}: {stop}"
    if one.failing_alone:
        count = len(one.failing_alone)
        yield f"{NOW_FAILS}: {count} row(s) fail in {one.b}, and have no result in {one.a}."
    if rows := one.lost or one.only_in_a:
        missing = (
            f"{len(rows)} row(s) of {one.a} have no result in {one.b}, "
            f"such as size {rows[0].size} of {rows[0].title}."
        )
        cause = "It may have ended early, or could not run them."
        yield f"INCOMPLETE: {missing} {cause}" if one.lost else missing
    if skipped := sum(row.verdict == NOT_RUN for row in one.rows):
        yield f"INCOMPLETE: {one.b} skipped {skipped} row(s) that {one.a} ran."


def conclusion(
    comparisons: Sequence[Comparison], threshold_percent: float, *, advises_repeats: bool
) -> list[str]:
    rows = [row for comparison in comparisons for row in comparison.rows]
    counts = Counter(row.verdict for row in rows)
    new = sum(map(_new_failures, comparisons))
    lines = [
        f"{len(rows)} rows: {counts[REGRESSION]} regression(s) beyond noise and "
        f"{threshold_percent:g}%, {new} new validation failure(s)."
    ]
    if ended := sum(row.verdict == NOW_FAILS and row.validation_b in STOP_KINDS for row in rows):
        lines.append(f"In {ended} of those a crash, an error or a hang left no result.")
    lines += [line for one in comparisons for line in _left_out(one)]
    lines += dict.fromkeys(f"INCOMPLETE: {gap}." for one in comparisons for gap in one.gaps)
    if counts[NOT_COMPARABLE]:
        lines.append(
            f"INCOMPLETE: {counts[NOT_COMPARABLE]} row(s) ran with -c on one side only, which "
            "changes the figures. Run both sides the same way."
        )
    advice = [text.format(counts[word]) for word, text in _ADVICE.items() if counts[word]]
    return lines + advice if advises_repeats else lines


def exit_status(comparisons: Sequence[Comparison]) -> int:
    verdicts = {row.verdict for comparison in comparisons for row in comparison.rows}
    if REGRESSION in verdicts or any(map(_new_failures, comparisons)):
        return errors.FAILED
    if any(map(is_incomplete, comparisons)):
        return errors.RUNTIME
    return errors.OK
