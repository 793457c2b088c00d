"""Progress on stderr: one changing line on a terminal, a line per job in a log."""

from __future__ import annotations

import shutil
import sys
import time
from datetime import timedelta


class Progress:
    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._durations: list[float] = []
        self._started = 0.0
        self._on_terminal = sys.stderr.isatty()

    def start(self, label: str) -> None:
        line = f"[{self._done + 1}/{self._total}]"
        if self._durations:
            mean = sum(self._durations) / len(self._durations)
            line += f" {timedelta(seconds=round(mean * (self._total - self._done)))} left:"
        line += f" {label}"
        if self._on_terminal:
            line = line[: shutil.get_terminal_size().columns - 1]
        print(line, end="" if self._on_terminal else "\n", file=sys.stderr, flush=True)
        self._started = time.monotonic()

    def finish(self, *, replayed: bool) -> None:
        self._done += 1
        if not replayed:
            self._durations.append(time.monotonic() - self._started)
        if self._on_terminal:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
