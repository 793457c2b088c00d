"""Log-log curves with intervals. This is the only module that imports matplotlib."""

from __future__ import annotations

import base64
import html
import io
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import median
from typing import Any

from ..analysis.intervals import median_interval
from ..errors import UNSUPPORTED, VmbError
from ..model.records import Record
from ..model.series import Series, label, varying_traits
from .markup import tag

# Okabe and Ito's palette, which people with colour blindness can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#999999")
_MARKERS = "osD^vP<>"
_MOST_PLOTS_OF_A_PROGRAM = 4


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    png: bytes


def size_text(size: float) -> str:
    for power, suffix in ((40, "T"), (30, "G"), (20, "M"), (10, "K")):
        if size >= 2**power:
            return f"{size / 2**power:g}{suffix}"
    return f"{size:g}"


def literal(text: str) -> str:
    return text.replace("$", r"\$")  # or matplotlib reads it as a formula


def _point(series: Series, size: int) -> tuple[float, float, float]:
    """A figure and its interval: across launches if there are several, else within the one."""
    figures = series.figures(size)
    if len(figures) > 1:
        return (median(figures), *median_interval(figures))
    result = series.rows[size][0]
    low, high = result.get("median_low"), result.get("median_high")
    if low and high and result.get("median"):
        return result["median"], low, high
    return figures[0], figures[0], figures[0]


def _sizes(series: Series) -> list[int]:
    return [size for size in sorted(series.rows) if size > 0 and series.figures(size)]


def _draw_curve(axes: Any, series: Series, index: int, name: str) -> None:
    sizes = _sizes(series)
    middle, low, high = zip(*(_point(series, size) for size in sizes))
    style = "-" if series.traits.get("memory", "host") == "host" else "--"
    colour = _COLOURS[index]
    axes.plot(sizes, middle, style, marker=_MARKERS[index], ms=4, color=colour, label=name)
    axes.fill_between(sizes, low, high, color=colour, alpha=0.2, linewidth=0)
    failed = [(x, y) for x, y in zip(sizes, middle) if series.verdict(x) == "failed"]
    if failed:
        axes.plot(*zip(*failed), "x", ms=11, mew=2, color="#c00000")


def new_axes(width: float = 6.4, height: float = 4.2) -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        message = "plots need matplotlib (python3-matplotlib, or pip install matplotlib)"
        raise VmbError(message, UNSUPPORTED) from error
    return Figure(figsize=(width, height), dpi=130, constrained_layout=True).subplots()


def as_png(axes: Any) -> bytes:
    image = io.BytesIO()
    axes.figure.savefig(image, format="png")
    return image.getvalue()


def _label_curves(axes: Any, title: str, is_bandwidth: bool) -> None:
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    axes.xaxis.set_major_formatter(lambda size, _: size_text(size))
    axes.yaxis.set_major_formatter(lambda value, _: f"{value:g}")
    axes.set_xlabel("Size (bytes)")
    axes.set_ylabel("Bandwidth (MB/s)" if is_bandwidth else "Latency (µs)")
    axes.set_title(literal(title))
    axes.grid(alpha=0.3)


def _draw(title: str, curves: Sequence[Series], names: Sequence[str]) -> bytes:
    axes = new_axes()
    for index, series in enumerate(curves):
        name = textwrap.fill(literal(label(series.traits, names)), 50)
        _draw_curve(axes, series, index, name or "default")
    _label_curves(axes, title, curves[0].is_bandwidth)
    if names:
        axes.legend(fontsize=8)
    return as_png(axes)


def draw_tuning(tuning: Record) -> Iterator[Plot]:
    """For each collective: a thin curve for each algorithm, and thick ones for the two results."""
    thick = {"default": ("#000000", "-"), "tuned": ("#d55e00", "--")}
    for entry in tuning["collectives"]:
        curves = {
            name: {int(size): figures for size, figures in rows.items() if int(size) and figures}
            for name, rows in entry["latency_us"].items()
        }
        if not any(curves.values()):
            continue
        axes, title = new_axes(), f"{entry['benchmark']} on {entry['ranks']} ranks"
        for index, (name, rows) in enumerate(sorted(curves.items(), key=lambda c: c[0] in thick)):
            colour, style = thick.get(name, (_COLOURS[index % 5], "-"))
            marker = "" if name in thick else _MARKERS[index % len(_MARKERS)]
            middles = [median(figures) for figures in rows.values()]
            axes.plot(
                list(rows),
                middles,
                style,
                color=colour,
                marker=marker,
                ms=3,
                lw=2.5 if name in thick else 0.8,
                label=literal(name),
            )
        _label_curves(axes, title, is_bandwidth=False)
        axes.legend(fontsize=7, ncol=1 + len(curves) // 12)
        choices = ", ".join(f"{size_text(int(s))}: {name}" for s, name in entry["choices"].items())
        yield Plot(
            f"{entry['benchmark']}-{entry['ranks']}",
            f"Chosen: {choices or 'the default'}",
            as_png(axes),
        )


def draw_plots(series: Sequence[Series]) -> Iterator[Plot]:
    """Each program's curves, with those that differ only in memory next to each other."""
    drawable = [one for one in series if _sizes(one)]
    for program, members in groupby(drawable, key=lambda one: one.traits["benchmark"]):
        curves = list(members)
        names = varying_traits(curves)
        others = [name for name in names if name != "memory"]
        curves.sort(key=lambda one: (label(one.traits, others), one.traits.get("memory") != "host"))
        most = len(_COLOURS) * _MOST_PLOTS_OF_A_PROGRAM
        shared = label(curves[0].traits, [name for name in curves[0].traits if name not in names])
        if len(curves) > most:
            shared += f" (the first {most} of {len(curves)} curves; --csv has them all)"
        for number, start in enumerate(range(0, min(len(curves), most), len(_COLOURS)), 1):
            image = _draw(program, curves[start : start + len(_COLOURS)], names)
            yield Plot(program if number == 1 else f"{program}-{number}", shared, image)


def draw_overlay(caption: str, sides: Mapping[str, Series]) -> Plot | None:
    """One case, with a curve for each side. None if neither has two sizes to join."""
    curves = [replace(one, traits={"side": name}) for name, one in sides.items() if _sizes(one)]
    if not any(len(_sizes(one)) > 1 for one in curves):
        return None
    program = curves[0].case["benchmark"]
    return Plot(program, caption, _draw(program, curves, ["side"]))


def plots_as_html(plots: Sequence[Plot]) -> list[str]:
    figures = [
        f'<figure><img alt="{html.escape(plot.name)}" '
        f'src="data:image/png;base64,{base64.b64encode(plot.png).decode()}">'
        f"{tag('figcaption', plot.caption)}</figure>"
        for plot in plots
    ]
    hint = (
        "Lines are medians, bands their 95% intervals: across launches (the range, for up to "
        "eight), or within the launch if there is one. A red cross marks a wrong result."
    )
    return [tag("p", hint, "hint"), '<div class="plots">', *figures, "</div>"] if plots else []
