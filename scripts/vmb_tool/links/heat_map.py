"""The links of a survey as a picture, in which one bad row among thousands still shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..plots import Plot, as_png, literal, new_axes
from .diagnosis import diagnose
from .options import DEFAULT_THRESHOLD
from .survey import BANDWIDTH, LATENCY, Survey, slowdown

_MOST_CELLS = 170  # along an axis, so that each has three pixels
_MOST_TICKS = 16
_FACTOR = 1 + DEFAULT_THRESHOLD / 100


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
