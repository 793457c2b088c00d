"""What a tuning run leaves: its text, and the file from which `vmb report` draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

from ..compare.rows import figure_text
from ..launch.out_folder import OutFolder
from ..results.records import Record, read_json
from .contest import DEFAULT, TUNED, Contest

TUNING_FILE = "tuning.json"
_ROW = "  {:>9}  {:>12}  {:>12}  {:>5}  {:<13}  {}"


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
    for name, reason in contest.dropped.items():
        yield f"  Not {name}: {reason}"


def save_tuning(
    out: OutFolder, library: str, contests: Sequence[Contest], variables: Record
) -> None:
    entries = [
        {
            "benchmark": one.timing.program.name,
            "ranks": one.timing.ranks,
            "latency_us": {**one.figures, **one.trial},
            "choices": {size: algorithm.name for size, algorithm in one.choices.items()},
            "dropped": one.dropped,
        }
        for one in contests
    ]
    out.write_json(
        TUNING_FILE, {"library": library, "variables": variables, "collectives": entries}
    )


def load_tuning(folder: Path) -> Record | None:
    return read_json(folder / TUNING_FILE) if (folder / TUNING_FILE).is_file() else None
