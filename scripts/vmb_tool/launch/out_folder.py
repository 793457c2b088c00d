"""What vmb may write: the --out folder, and the files that options such as --html name."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ..errors import VmbError, note
from ..model.folder import UNCOUNTED_RECORDS, File, is_bookkeeping, read_plan
from ..model.records import Record, read_json, write_json
from ..model.stops import UNFINISHED, Ledger, Stop, count_lines, load_ledger
from .launch_state import ended_on_a_stop

_NEW_OUT = "choose a new --out"
_BEING_WRITTEN = "being written"  # in place of a digest, so that a kill then leaves it vmb's
# What stands near the start of a file that the option has written before.
_SIGNATURES = {
    "--html": rb'<meta name="viewport"[^>]*>\s*<title>VMB ',
    "--csv": rb"\Abenchmark,",
    "--junit": rb'<testsuite name="vmb check',
    "--png": rb"Matplotlib",
}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _require_same_plan(folder: Path, saved: Record, plan: Record) -> None:
    if saved == plan:
        return
    other = "another command or another build"
    if isinstance(before := saved.get("variables"), dict):
        now = plan["variables"]
        if changed := sorted(name for name in {*before, *now} if before.get(name) != now.get(name)):
            other = f"another value of {', '.join(changed)}"
    raise VmbError(
        f"{folder} holds results of {other} (see {File.PLAN} there); "
        f"repeat that command to resume, or {_NEW_OUT}"
    )


class OutFolder:
    def __init__(self, folder: Path, plan: Record, soak_seconds: float = 0) -> None:
        """Claims the folder, unless it holds anything but unfinished work of this same plan.

        A soak also has work left if it is now to last longer than it has.
        """
        self.path = folder.absolute()
        self.name = folder
        self.path.mkdir(parents=True, exist_ok=True)
        if not read_plan(self.path) and {one.name for one in self.path.iterdir()} - {File.LOCK}:
            raise VmbError(f"{folder} is not empty; give --out a new or empty folder")
        self.lock = self._take_lock()
        saved = read_plan(self.path)
        state = self._read_state(soak_seconds) if saved else {"written": {}}
        self.was_finished = bool(state.get("finished"))
        self._written: dict[str, str] = state["written"]  # the digests of what vmb may replace
        self.reserve(self._written)
        if saved and self.record_files():
            _require_same_plan(folder, saved, json.loads(json.dumps(plan)))
            note(f"resuming in {folder}: finished launches are not run again")
        else:
            write_json(self.path / File.PLAN, plan)
        ledger = self.path / File.STOPS
        self.save_progress(load_ledger(ledger).stops if ledger.is_file() else [])

    def _take_lock(self) -> int:
        lock = os.open(self.path / File.LOCK, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            note(f"waiting for another vmb, or a launch it left, to finish with {self.path}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        except OSError:
            pass  # some parallel file systems have no locks
        return lock

    def _read_state(self, soak_seconds: float) -> Record:
        path = self.path / File.STATE
        state = read_json(path) if path.is_file() else None
        if not isinstance(state, dict) or not isinstance(state.get("written"), dict):
            raise VmbError(
                f"{self.name} does not say whether its work is finished, for it lacks a valid "
                f"{File.STATE}; {_NEW_OUT}"
            )
        if state.get("finished") and soak_seconds <= state.get("seconds", math.inf):
            raise VmbError(
                f"{self.name} holds finished results, which say nothing about the machine "
                f"as it is now; {_NEW_OUT}, or read them with vmb report or vmb compare"
            )
        return state

    def _save_state(self, **ending: object) -> None:
        write_json(self.path / File.STATE, {"finished": False, **ending, "written": self._written})

    def record_files(self) -> list[Path]:
        paths = (*self.path.glob("*.jsonl"), *self.path.glob(f"*/*.{UNCOUNTED_RECORDS}"))
        return sorted(path for path in paths if path.stat().st_size)

    def _require_own(self, name: str) -> None:
        path = self.path / name
        is_own = not path.exists() or self._written.get(name) in (_digest(path), _BEING_WRITTEN)
        if not is_own:
            raise VmbError(
                f"{self.name / name} is not as vmb wrote it, and would be replaced; move it out "
                "of the folder, and the same command resumes"
            )

    def reserve(self, names: Iterable[str], inputs: Iterable[Path] = ()) -> None:
        """Refuses at the start of a command what `writing` would refuse at its end."""
        read = {path.resolve() for path in inputs}
        for name in names:
            if (self.path / name).resolve() in read:
                raise VmbError(
                    f"{self.name / name} is being read, and would be replaced; move it out of "
                    "the folder"
                )
            self._require_own(name)

    @contextlib.contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        """For any file but those of a launch."""
        self._require_own(name)
        self._written[name] = _BEING_WRITTEN
        self._save_state()
        yield self.path / name
        if (self.path / name).exists():
            self._written[name] = _digest(self.path / name)
        else:
            del self._written[name]
        self._save_state()

    def write_text(self, name: str, text: str) -> None:
        with self.writing(name) as path:
            path.write_text(text, encoding="utf-8")

    def write_json(self, name: str, value: object) -> None:
        with self.writing(name) as path:
            write_json(path, value)

    def save_progress(self, stops: list[Stop]) -> None:
        self.write_json(File.STOPS, asdict(Ledger(stops, False, [UNFINISHED])))

    def conclude(self, ledger: Ledger, *, has_work_left: bool = False, seconds: float = 0) -> None:
        """The command's last word. `seconds` is how long a soak has lasted."""
        if not has_work_left and (has_work_left := ended_on_a_stop(self.path)):
            note("a launch got SIGTERM; if a scheduler sent it, the same --out runs its case again")
        lines = {path.name: count_lines(path) for path in sorted(self.path.glob("*.jsonl"))}
        self.write_json(File.STOPS, asdict(replace(ledger, lines=lines)))
        self._save_state(finished=not has_work_left, **({"seconds": seconds} if seconds else {}))


def files_named_in(words: Iterable[str]) -> Iterator[Path]:
    """Such as a launcher's host file, or the FILE of -D indx:FILE."""
    for word in words:
        starts = [0, *(found.end() for found in re.finditer("[:=] *", word))]
        yield from (Path(word[start:].strip()) for start in starts)


def _is_same(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return False


def _is_foreign(option: str, path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(512)
    return bool(start) and not re.search(_SIGNATURES[option], start)


def protect(
    outputs: Iterable[tuple[str, Path | None]],
    inputs: Iterable[Path],
    folders: Sequence[Path | None],
) -> None:
    """`outputs` has each option with its file, and `folders` are those of results."""
    inputs, taken = list(inputs), set()
    named = [folder.resolve() for folder in folders if folder]
    for option, path in ((option, path) for option, path in outputs if path):
        real = path.resolve()
        if not real.parent.is_dir():
            raise VmbError(f"{option} {path}: its folder does not exist")
        if path.is_file() and any(_is_same(path, one) for one in inputs):
            raise VmbError(f"{option} {path}: that file is being read; write to another")
        if real in taken and (real.is_file() or not real.exists()):
            raise VmbError(f"{option} {path}: another option writes that file too")
        taken.add(real)
        owner = next((one for one in real.parents if one in named or read_plan(one)), None)
        if owner and (is_bookkeeping(real, owner) or _is_foreign(option, real)):
            raise VmbError(
                f"{option} {path}: that file belongs to the results in {owner}; write to another"
            )
