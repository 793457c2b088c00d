"""Loads a result set: a file or a folder, of records or of OMB's text."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import errors
from ..errors import VmbError, note
from .folder import CONFIRMATION_PREFIX, File, is_bookkeeping, read_plan
from .migrations import has_conclusion
from .omb_text import parse_omb_text
from .records import Run, holds_records, parse_csv_records, parse_records, read_text
from .stops import Ledger, count_lines, load_ledger, stop_by_records

_NUMBERED = re.compile(r"\d{4,}-osu_.*\.\d+\.jsonl$")  # may come from a shared launch
_CUT_SHORT = (errors.USAGE, errors.RUNTIME, errors.UNSUPPORTED)  # statuses of an `end` record


@dataclass
class ResultSet(Ledger):
    runs: list[Run] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    confirmations: list[Path] = field(default_factory=list)  # files of rows that do not count

    def add_gap(self, place: Path | str, reason: str) -> None:
        self.gaps.append(f"{place}: {reason}")
        self.whole = False


def _judge_ends(runs: Sequence[Run], path: Path, into: ResultSet) -> None:
    into.stops += filter(None, map(stop_by_records, runs))
    if not runs:
        into.add_gap(path, "it holds no record")
    for run in runs:
        if run.end and run.end.get("status") in _CUT_SHORT:
            into.add_gap(path, f"its launch ended early: {run.end.get('message')}")
        elif not run.end and not has_conclusion(path.parent):
            into.add_gap(path, "its launch was cut off, for it has no 'end' record")


def _read_records(text: str, path: Path, into: ResultSet, *, has_ledger: bool) -> None:
    parsed = (parse_csv_records if holds_records(text) else parse_records)(text, path)
    into.runs += parsed.runs
    if parsed.cut_line:
        note(f"{path}:{parsed.cut_line}: the last line is cut off and was left out")
        into.add_gap(path, "its last line is cut off")
    elif not has_ledger:
        _judge_ends(parsed.runs, path, into)


def _read_log(text: str, path: Path, into: ResultSet) -> None:
    log = parse_omb_text(text, path)
    if log.unread:
        numbers = ", ".join(map(str, log.unread))
        first = next(iter(log.unread.values()))
        note(f"{path}: line(s) {numbers} look like rows and were not read; the first is {first!r}")
    if failing := [str(number) for number, line in log.unread.items() if "fail" in line.lower()]:
        into.add_gap(path, f"line(s) {', '.join(failing)} tell of a failure and were not read")
    into.runs += log.runs
    into.stops += log.stops
    into.whole &= not log.runs  # a table does not say whether it reached its end


def _read_file(path: Path, into: ResultSet, *, has_ledger: bool = False) -> bool:
    """False if it holds neither records nor tables."""
    text, before = read_text(path), len(into.runs)
    is_records = (
        path.suffix == ".jsonl" or text.lstrip().startswith('{"record"') or holds_records(text)
    )
    if is_records:
        _read_records(text, path, into, has_ledger=has_ledger)
    else:
        _read_log(text, path, into)
    into.files += [path] if len(into.runs) > before else []
    return is_records or len(into.runs) > before


def _read_ledger(path: Path, into: ResultSet) -> None:
    ledger = load_ledger(path)
    into.stops += ledger.stops
    into.whole &= ledger.whole
    into.unsupported += ledger.unsupported
    for reason in ledger.gaps:
        into.add_gap(path.parent, reason)
    for name, lines in ledger.lines.items():
        if count_lines(path.parent / name) < lines:
            into.add_gap(path.parent / name, "it is gone, or shorter than vmb left it")


def _is_binary(path: Path) -> bool:
    """A core dump or the file of an I/O program can be larger than memory."""
    with path.open("rb") as file:
        return path.suffix != ".jsonl" and b"\0" in file.read(4096)


def _is_launched(path: Path, ledgers: Collection[Path]) -> bool:
    """The ledger of its folder speaks for it, unless the user has put it there."""
    has_launch = _NUMBERED.match(path.name) or path.with_suffix(".launch.json").is_file()
    return path.parent in ledgers and bool(has_launch)


def _read_folder(folder: Path, found: ResultSet) -> None:
    paths = sorted(path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    if not paths:
        raise VmbError(f"{folder} is an empty folder")
    claimed = {path.parent for path in paths if path.name == File.PLAN and read_plan(path.parent)}
    ledgers = {path.parent: path for path in paths if path.name == File.STOPS}
    unread = []
    for path in ledgers.values():
        _read_ledger(path, found)
    for path in paths:
        owner = next((parent for parent in path.parents if parent in claimed), None)
        if path.name == File.STOPS or (owner and is_bookkeeping(path, owner)):
            continue  # such as the tables of a launch, which has the same rows as records
        if owner and path.name.startswith(CONFIRMATION_PREFIX) and path.suffix == ".jsonl":
            found.confirmations.append(path)
        elif (
            not path.is_file()
            or _is_binary(path)
            or not _read_file(path, found, has_ledger=_is_launched(path, ledgers))
        ):
            unread.append(str(path.relative_to(folder)))
    if unread:
        note(f"{folder}: left out, as neither records nor tables: {', '.join(unread)}")


def load_results(*paths: Path) -> ResultSet:
    found = ResultSet()
    for path in paths:
        runs, stops = len(found.runs), len(found.stops)
        (_read_folder if path.is_dir() else _read_file)(path, found)
        if not found.stops[stops:] and not any(r.results or r.links for r in found.runs[runs:]):
            raise VmbError(
                f"{path} holds no results: expected records in JSON Lines or CSV, "
                "or tables under a title such as '# OSU MPI Latency Test'"
            )
    return found
