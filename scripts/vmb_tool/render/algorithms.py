"""The algorithms that a library offers, and what tuning made of them."""

from __future__ import annotations

import json
import shlex
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

from ..analysis.tuning.contest import DEFAULT, TUNED, Contest, Loss
from ..model.outcomes import Kind, Outcome
from ..model.records import Record
from ..plans.algorithms import Offer
from .findings import example_text
from .row_tables import figure_text

_ROW = "  {:>9}  {:>12}  {:>12}  {:>5}  {:<13}  {}"
_LOSSES = {
    Loss.SLOWER: "clearly slower at every size",
    Loss.OUT_OF_TIME: "not checked within --budget",
}


def offer_json(offer: Offer) -> Iterator[str]:
    for one in offer.algorithms:
        yield json.dumps({"for": one.subject, "name": one.name, "variables": offer.variables(one)})


def offer_text(offer: Offer) -> Iterator[str]:
    yield f"{offer.library}: {len(offer.algorithms)} algorithms and components"
    for (subject, variable), members in groupby(
        offer.algorithms, lambda a: (a.subject, a.variable)
    ):
        names = textwrap.fill(" ".join(one.name for one in members), 92, break_on_hyphens=False)
        yield f"{subject:<22}{variable}\n{textwrap.indent(names, ' ' * 4)}"
    if (known := offer.implementation) and (more := {**known.switches, **known.bypasses}):
        yield f"To force an algorithm, also set {shlex.join(map('='.join, more.items()))}"


def _why(loss: Outcome | Loss) -> str:
    if isinstance(loss, Loss):
        return _LOSSES[loss]
    word = "refused" if loss.kind is Kind.UNSUPPORTED else loss.kind.value
    return f"{word} on {loss.job.ranks} ranks: {example_text(loss)}"


def _dropped(contest: Contest) -> dict[str, str]:
    names = {TUNED: "the rules as a whole"}
    return {names.get(name, name): _why(loss) for name, loss in contest.dropped.items()}


def contest_lines(contest: Contest) -> Iterator[str]:
    yield f"{contest}"
    if gains := contest.measured_gains():
        yield _ROW.format("Size", "Default(us)", "Tuned(us)", "Gain", "99% interval", "Algorithm")
    else:
        yield "  The default stays at every size."
    for size, gain in gains.items():
        default, tuned = (
            figure_text(median(contest.trial[side][size])) for side in (DEFAULT, TUNED)
        )
        name = contest.choices[size].name if size in contest.choices else DEFAULT
        interval = f"{gain.low:.2f} to {gain.high:.2f}"
        yield _ROW.format(size, default, tuned, f"{gain.ratio:.2f}", interval, name)
    for name, reason in _dropped(contest).items():
        yield f"  Not {name}: {reason}"


def tuning_record(library: str, contests: Sequence[Contest], variables: Record) -> Record:
    """From which `vmb report` draws."""
    entries = [
        {
            "benchmark": one.timing.program.name,
            "ranks": one.timing.ranks,
            "latency_us": {**one.figures, **one.trial},
            "choices": {size: algorithm.name for size, algorithm in one.choices.items()},
            "dropped": _dropped(one),
        }
        for one in contests
    ]
    return {"library": library, "variables": variables, "collectives": entries}
