"""Loads a result set and arranges it in series: the same case across sizes and launches."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from ..errors import VmbError, note
from .omb_text import parse_omb_text
from .records import CONFIRMATION_PREFIX, Record, Run, parse_records, read_text

# From best to worst.
VERDICTS = ("off", "skipped", "passed", "warning", "failed")
_RESULT_TRAITS = ("benchmark", "datatype", "op", "ranks", "memory", "window", "sync", "user_op")
_OTHER_RESULT_TRAITS = ("offset", "access", "mode", "layout", "etype", "check", "window_size")
# Settings that results state themselves, or that leave the measured operation as it is.
_NOT_TRAITS = frozenset(
    {
        *("message-size", "counts", "type", "op", "user-op", "win-options", "sync-option"),
        *("accelerator", "iterations", "warmup", "time-limit", "timeout", "mem-limit", "seed"),
        *("validation", "validation-warmup", "rounds", "strict", "keep-going", "check-on"),
        *("output", "skip-cases", "list-cases", "full", "tail-lat", "dir", "keep", "offset"),
        *("window-size", "vary-window", "print-rate", "access", "mode", "layout", "etype"),
        *("queries", "dense", "assume-gpu-aware", "describe", "events"),
    }
)


@dataclass
class Series:
    traits: dict[str, str]
    from_text: bool  # OMB's tables leave out traits such as the rank count
    rows: dict[int, list[Record]] = field(default_factory=dict)  # by size, one for each launch

    @property
    def is_bandwidth(self) -> bool:
        results = [result for results in self.rows.values() for result in results]
        return not any("latency_us" in result for result in results) and any(
            "bandwidth_mb_s" in result for result in results
        )

    @property
    def unit(self) -> str:
        return "MB/s" if self.is_bandwidth else "us"

    def figures(self, size: int) -> list[float]:
        """The figure of each launch. Tables round the smallest to 0, which has no ratio."""
        name = "bandwidth_mb_s" if self.is_bandwidth else "latency_us"
        values = [result.get(name) or 0 for result in self.rows[size]]
        return [value for value in values if 0 < value < math.inf]

    def check_seconds(self, size: int) -> float | None:
        values = [
            result["check_seconds"] for result in self.rows[size] if result.get("check_seconds")
        ]
        return median(values) if values else None

    def verdict(self, size: int) -> str:
        return worst_verdict(result["validation"] for result in self.rows[size])


def worst_verdict(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=lambda word: VERDICTS.index(word) if word in VERDICTS else 0)


def _read_file(path: Path) -> list[Run]:
    text = read_text(path)
    if path.suffix != ".jsonl" and not text.lstrip().startswith('{"record"'):
        return parse_omb_text(text, path)
    parsed = parse_records(text, path)
    if parsed.cut_line:
        note(f"{path}:{parsed.cut_line}: the last line is cut off and was left out")
    return parsed.runs


def load_runs(path: Path) -> list[Run]:
    """A file, or a folder's JSON Lines files, or failing those its files of OMB output."""
    files = [path]
    if path.is_dir():
        everything = sorted(file for file in path.rglob("*") if file.is_file())
        if not everything:
            raise VmbError(f"{path} is an empty folder")
        files = [file for file in everything if file.suffix == ".jsonl"] or everything
        files = [file for file in files if not file.name.startswith(CONFIRMATION_PREFIX)]
    runs = [run for file in files for run in _read_file(file)]
    if not any(run.results for run in runs):
        raise VmbError(
            f"{path} holds no results: expected JSON Lines records, "
            "or tables under a title such as '# OSU MPI Latency Test'"
        )
    return runs


def _traits(run: Run, result: Record) -> dict[str, str]:
    settings = run.description.get("settings") or {}
    traits = {name: result.get(name) for name in (*_RESULT_TRAITS, *_OTHER_RESULT_TRAITS)}
    for name in sorted(settings.keys() - _NOT_TRAITS):
        traits[name] = traits.get(name) or settings[name]
    return {
        name: "on" if value is True else str(value)
        for name, value in traits.items()
        if value is not None and value is not False and value != ""
    }


def arrange(runs: Iterable[Run]) -> list[Series]:
    series: dict[tuple[tuple[str, str], ...], Series] = {}
    for run in runs:
        for result in run.results:
            traits = _traits(run, result)
            fresh = Series(traits, "text_file" in run.description)
            chosen = series.setdefault(tuple(sorted(traits.items())), fresh)
            chosen.rows.setdefault(result["size"], []).append(result)
    return [series[key] for key in sorted(series, key=lambda key: (dict(key)["benchmark"], key))]


def varying_traits(series: Sequence[Series]) -> list[str]:
    names = dict.fromkeys(name for one in series for name in one.traits)
    return [name for name in names if len({one.traits.get(name) for one in series}) > 1]


def label(traits: dict[str, str], names: Iterable[str]) -> str:
    bare = ("benchmark", "datatype", "op", "memory")
    return " ".join(
        traits[name] if name in bare else f"{name}={traits[name]}"
        for name in names
        if name in traits
    )
