"""What a launch says about itself with --events: lines among its tables on stdout."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..results.records import Record

_MARKER = b"#vmb-event "
_LAUNCHER_LABEL = re.compile(rb"\s*\S*[:\]]\s*")  # "0: ", "[0] " or "[1,0]<stdout>:"
_SHORTAGES = ("memory", "disk")


def parse_event(line: bytes) -> Record | None:
    _, marker, text = line.partition(_MARKER)
    if not marker:
        return None
    try:
        event, _ = json.JSONDecoder().raw_decode(text.decode(errors="replace"))
    except ValueError:
        return None
    return event if isinstance(event, dict) and "event" in event else None


def separate_events(output: bytes) -> tuple[bytes, list[Record]]:
    """The output as it would be without --events, and the events."""
    plain, events = [], []
    for line in output.splitlines(keepends=True):
        if event := parse_event(line):
            events.append(event)
            before = line.partition(_MARKER)[0]
            plain.append(b"" if _LAUNCHER_LABEL.fullmatch(before) else before)
        else:
            plain.append(line)
    return b"".join(plain), events


@dataclass(frozen=True)
class Events:
    """Commands are numbered from 0, in the order of their launch."""

    items: Sequence[Record]

    def named(self, name: str) -> Iterator[Record]:
        return (event for event in self.items if event["event"] == name)

    @property
    def aborts(self) -> list[Record]:
        """The most telling first. A rank without memory makes the others fail too."""
        return sorted(self.named("abort"), key=lambda abort: abort["kind"] not in _SHORTAGES)

    @property
    def finalized(self) -> bool:
        return any(self.named("finalized"))

    @property
    def commands_begun(self) -> int:
        numbers = (event.get("command") for event in self.items)
        return max((number + 1 for number in numbers if number is not None), default=0)

    def end_of(self, command: int) -> Record | None:
        return next((end for end in self.named("end") if end["command"] == command), None)

    def last_case_of(self, command: int) -> int | None:
        cases = (event.get("case") for event in self.items if event.get("command") == command)
        return max((case for case in cases if case is not None), default=None)
