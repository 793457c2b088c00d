"""A finding as people read it, and the file in which `vmb check` leaves them for `vmb report`."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import VmbError
from ..launch.outcomes import Kind
from ..results.records import read_json, write_json

FINDINGS_FILE = "findings.json"
KNOWN = "Known failures"
HEADINGS = {
    Kind.WRONG: "Wrong results",
    Kind.ERROR: "Errors returned for legal arguments",
    Kind.CRASH: "Crashes",
    Kind.HANG: "Hangs",
    Kind.WARNING: "Warnings",
    Kind.UNSUPPORTED: "Unsupported",
    Kind.NOT_RUN: "Not run",
}


@dataclass(frozen=True)
class Finding:
    heading: str
    title: str
    details: dict[str, str]
    command: str
    fails: bool

    def text(self) -> str:
        lines = [self.title]
        for name, value in self.details.items():
            start = f"    {name + ':':<10} "
            lines += textwrap.wrap(
                value,
                100,
                initial_indent=start,
                subsequent_indent=" " * len(start),
                break_long_words=False,
                break_on_hyphens=False,
            )
        if self.command:
            lines.append(f"    {'repeat:':<10} {self.command}")
        return "\n".join(lines)


def save_findings(path: Path, findings: Sequence[Finding], stopped: list[list[str]]) -> None:
    write_json(path, {"findings": [asdict(finding) for finding in findings], "stopped": stopped})


def load_findings(path: Path) -> tuple[list[Finding], list[list[str]]]:
    saved = read_json(path)
    try:
        return [Finding(**fields) for fields in saved["findings"]], saved["stopped"]
    except (KeyError, TypeError) as error:
        raise VmbError(f"{path} was not written by this version of vmb check") from error
