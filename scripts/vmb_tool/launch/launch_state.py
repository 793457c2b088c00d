"""NAME.launch.json, and what a stop from outside leaves wrong in it."""

from __future__ import annotations

import contextlib
import re
import shutil
import time
from pathlib import Path
from signal import SIGTERM
from urllib.parse import unquote

from ..errors import VmbError, note
from ..model.records import Record, read_json, write_json
from .events import events_named, separate_events

STATE_SUFFIX = ".launch.json"
# A scheduler signals the ranks first. Slurm gives a job 30 s, by default, from there to its end.
_SECONDS_OF_A_STOP = 60
_TERMINATED = (-SIGTERM, SIGTERM, 128 + SIGTERM)  # as launchers report it


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name.removesuffix(STATE_SUFFIX) + suffix)


def read_state(path: Path) -> Record | None:
    """None if the file cannot say how its launch ended."""
    try:
        state = read_json(path)
        if {"argv", "status", "stalled", "short", "started"} <= state.keys():
            return state if all("event" in event for event in state.get("events", ())) else None
    except (VmbError, AttributeError, TypeError):
        pass
    return None


def _remove_scratch_file(event: Record) -> None:
    """With the lock and pointer files that libraries name after it."""
    path = Path(unquote(str(event.get("path")), errors="surrogateescape"))
    if path.is_absolute() and re.fullmatch(r"vmb-io-\w{6}", path.name):
        with contextlib.suppress(OSError):
            for one in (*path.parent.glob(f"{path.name}*"), *path.parent.glob(f".{path.name}.*")):
                one.unlink(missing_ok=True)


def close_launch(path: Path, state: Record, ended: float | None = None) -> Record:
    """Moves the events from the launch's output to its state, and removes the files it left."""
    stdout = _beside(path, ".stdout")
    plain, events = separate_events(stdout.read_bytes() if stdout.is_file() else b"")
    for event in events:
        if event["event"] == "scratch":
            _remove_scratch_file(event)
    kept = [event for event in events if event["event"] != "scratch"]
    state = {**state, "ended": ended or time.time(), "events": kept}
    write_json(path, state)
    stdout.write_bytes(plain)
    return state


def _may_be_stopped(state: Record) -> bool:
    """It died without a word of its own, or with the errors that the death of other ranks gives."""
    events = state["events"]
    kinds = {abort["kind"] for abort in events_named(events, "abort")}
    has_failed = any(end.get("status") for end in events_named(events, "end"))
    if has_failed or events_named(events, "finalized") or not (kinds or state["status"]):
        return False
    return kinds == {"error"} if kinds else not state["stalled"]


def ended_on_a_stop(folder: Path) -> bool:
    """One of the last launches got SIGTERM, and vmb reached its end before its own signal came."""
    since = time.time() - _SECONDS_OF_A_STOP
    states = filter(None, map(read_state, folder.glob(f"*{STATE_SUFFIX}")))
    return any(
        state["status"] in _TERMINATED and state.get("ended", 0) > since and _may_be_stopped(state)
        for state in states
    )


def _discard(path: Path) -> None:
    for suffix in (".jsonl", ".records", ".stdout", ".stderr", ".commands", STATE_SUFFIX):
        _beside(path, suffix).unlink(missing_ok=True)
    shutil.rmtree(_beside(path, ""), ignore_errors=True)


def recover(folder: Path) -> None:
    """Before a command resumes: takes back an early end that may be the doing of whoever stopped
    vmb. The launches after it go too, since they were chosen in the light of it."""
    states = {}
    for path in folder.glob(f"*{STATE_SUFFIX}"):
        if state := read_state(path):
            last_sign = max(
                one.stat().st_mtime for one in (path, _beside(path, ".stdout")) if one.exists()
            )
            states[path] = state if "events" in state else close_launch(path, state, last_sign)
    since = max((state["ended"] for state in states.values()), default=0) - _SECONDS_OF_A_STOP
    ordered = sorted(states, key=lambda path: states[path]["started"])
    for number, path in enumerate(ordered):
        if (state := states[path])["ended"] > since and _may_be_stopped(state):
            note(f"{_beside(path, '').name} ended just before vmb did, so its case runs again")
            for later in reversed(ordered[number + 1 :]):
                _discard(later)
            events = [event for event in state["events"] if event["event"] != "abort"]
            write_json(path, {**state, "status": None, "stalled": False, "events": events})
            return
