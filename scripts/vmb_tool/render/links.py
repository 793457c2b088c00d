"""The verdict on nodes and links, as text, files and heat maps."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from ..analysis.links.diagnosis import WRONG, Culprit, diagnose
from ..analysis.links.survey import BANDWIDTH, LATENCY, LINK_THRESHOLD, Survey, slowdown
from ..analysis.links.tally import Tally
from ..model.folder import File
from .plots import Plot, as_png, literal, new_axes

_MOST_LINES = 20
_MOST_CELLS = 170  # along an axis, so that each has three pixels
_MOST_TICKS = 16
_FACTOR = 1 + LINK_THRESHOLD / 100


def culprit_text(one: Culprit) -> str:
    role, factor = " and ".join(one.roles), median(one.links.values())
    what = {
        WRONG: f"corrupts data{role and f' as {role}'}",
        BANDWIDTH: f"slow{role and f' {role}'}, with {1 / factor:.0%} of the typical bandwidth",
        LATENCY: f"slow to answer, with {factor:.1f} times the typical latency",
    }[one.symptom]
    share = f" ({len(one.links)} of {one.tested} links)" if one.tested > 1 else ""
    return f"{one.name}: {what}{share}"


def _named(tally: Tally) -> Iterator[str]:
    for (way, _), seen in sorted(tally.culprits.items(), key=lambda item: not item[1][0].host):
        by, surveys = f", by {way}" if len(tally.surveys) > 1 else "", tally.surveys[way]
        when = f", in {min(len(seen), surveys)} of {surveys} surveys" if surveys > 1 else ""
        yield f"{culprit_text(seen[-1])}{by}{when}"


def tally_files(tally: Tally) -> dict[str, str]:
    """The text of each, by its name."""
    verdict = {"named": list(_named(tally)), "hosts": tally.hosts, "incomplete": tally.verdict.gaps}
    return {
        File.HOSTS: ",".join(tally.hosts) + "\n" * bool(tally.hosts),
        File.LINKS: json.dumps(verdict, indent=1) + "\n",
    }


def _headline(survey: Survey, factor: float) -> str:
    latency, bandwidth = survey.typical(LATENCY, factor), survey.typical(BANDWIDTH, factor)
    places = {True: "within nodes", False: "between nodes"}
    typical = (
        f"{latency[local]:.2f} us and {bandwidth[local]:.0f} MB/s {places[local]}"
        for local in sorted(latency.keys() & bandwidth.keys())
    )
    nodes = len({survey.hosts[rank] for rank in survey.ranks})
    return (
        f"{sum(1 for _ in survey.links())} links on {nodes} node(s); typically {', '.join(typical)}"
    )


def tally_text(tally: Tally, folder: Path) -> Iterator[str]:
    lines = list(_named(tally))
    yield from (f"By {way}: {_headline(one, tally.factor)}" for way, one in tally.firsts.items())
    yield from (f"  {line}" for line in lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        yield f"  ... and {len(lines) - _MOST_LINES} more, in {folder / File.LINKS}"
    if tally.cleared:
        yield f"{tally.cleared} suspect(s) were not slow on their own."
    yield from (f"INCOMPLETE: {gap}." for gap in tally.verdict.gaps)
    if tally.hosts:
        yield f"FAILED. The hosts are in {folder / File.HOSTS}"
    elif lines:
        yield "FAILED. No host is to blame."
    elif not tally.verdict.gaps:
        yield "PASSED: no node and no link is slow or corrupts data."


def _ticks(survey: Survey, named: Sequence[int], step: int) -> dict[int, str]:
    """The suspects, and others in between where there is room."""
    cells = -(-len(survey.ranks) // step)
    gap = max(1, cells // (3 * _MOST_TICKS))
    ticks: dict[int, str] = {}
    for place in [*named, *range(0, len(survey.ranks), step * -(-cells // _MOST_TICKS))]:
        if all(abs(place // step - cell) >= gap for cell in ticks) and len(ticks) < 2 * _MOST_TICKS:
            rank = survey.ranks[place]
            suffix = f" ({rank})" if survey.has_shared_hosts else ""
            ticks[place // step] = literal(
                ("▶ " if place in named else "") + survey.hosts[rank] + suffix
            )
    return ticks


def _draw(survey: Survey, metric: str, named: Sequence[int]) -> Plot:
    step = -(-len(survey.ranks) // _MOST_CELLS)
    cell = {rank: place // step for place, rank in enumerate(survey.ranks)}
    cells, typical = max(cell.values()) + 1, survey.typical(metric, _FACTOR)
    worst = [[0.0] * cells for _ in range(cells)]
    for (a, b), figure in survey.figures(metric):
        row = worst[cell[a]]
        row[cell[b]] = max(row[cell[b]], slowdown(metric, figure, typical[survey.is_local((a, b))]))
    axes = new_axes(7.4, 6.2)
    values = [[value or float("nan") for value in row] for row in worst]
    image = axes.imshow(
        values, cmap="YlGnBu", vmin=1, vmax=4 if metric == LATENCY else 2.5, interpolation="nearest"
    )
    axes.figure.colorbar(image, label="Time against a typical link", extend="max")
    axes.set_facecolor("#d9d9d9")
    if wrong := {(cell[b], cell[a]) for a, b in survey.wrong_links()}:
        axes.plot(*zip(*wrong), "x", ms=max(3, 120 // cells), color="#c00000")
    ticks = _ticks(survey, named, step)
    axes.set_xticks(list(ticks), list(ticks.values()), rotation=90, fontsize=7)
    axes.set_yticks(list(ticks), list(ticks.values()), fontsize=7)
    what = "latency" if metric == LATENCY else "bandwidth"
    axes.set(xlabel="To", ylabel="From", title=f"{what.capitalize()} by {survey.via}")
    pooled = f" A cell has the worst of {step} x {step} links." if step > 1 else ""
    return Plot(
        f"links-{survey.via}-{what}",
        f"A red cross marks wrong data; grey was not tested.{pooled}",
        as_png(axes),
    )


def draw_heat_maps(surveys: Sequence[Survey]) -> Iterator[Plot]:
    """Of the last survey by each kind of call."""
    for survey in {one.via: one for one in surveys}.values():
        culprits = [one for one in diagnose(survey, _FACTOR) if one.roles]
        ranks = [next(iter(one.links))[one.roles[0] == "receiver"] for one in culprits]
        named = [survey.ranks.index(rank) for rank in ranks[:_MOST_TICKS]]
        yield from (_draw(survey, metric, named) for metric in (BANDWIDTH, LATENCY))
