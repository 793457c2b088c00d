"""A finding as people read it, and the file in which `vmb check` leaves them."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import VmbError
from ..launch.outcomes import Kind
from ..markup import tag
from ..results.records import Record, read_json
from ..results.secrets import command_without_secrets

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
    kind: str = ""
    cases: list[Record] = field(default_factory=list)  # the example, then all of them
    others: list[str] = field(default_factory=list)  # short commands of other programs
    variables: dict[str, str] = field(default_factory=dict)  # that force its algorithm

    @property
    def subject(self) -> str:
        return re.sub(r" \([^()]*\)$", "", self.title)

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
        lines += [f"    {'also:':<10} {command}" for command in self.others]
        return "\n".join(lines)

    def html(self) -> str:
        lines = [tag("p", f"{name}: {text}") for name, text in self.details.items()]
        command = tag("pre", "\n".join([self.command, *self.others])) if self.command else ""
        minor = "" if self.fails else ' class="minor"'
        return f"<article{minor}>{tag('h4', self.title)}{''.join(lines)}{command}</article>"


def finding_id(kind: Kind, subject: str) -> str:
    """It names what went wrong, so it is the same in every run and on every library."""
    return "-".join(re.findall(r"[a-z0-9]+", f"{kind.value} {subject}".lower()))


@dataclass(frozen=True)
class SavedCheck:
    findings: list[Finding]
    stopped: list[list[str]]  # program, memory, type and op of the cases that left no record
    library: str = ""
    launcher: Sequence[str] = ()
    variables: dict[str, str] = field(default_factory=dict)
    gaps: list[str] = field(default_factory=list)  # what kept it from being a pass


def load_findings(folder: Path) -> SavedCheck | None:
    """None unless `vmb check` has finished in it."""
    path = folder / FINDINGS_FILE
    if not path.is_file():
        return None
    saved = read_json(path)
    try:
        findings = [Finding(**one) for one in saved["findings"]]
        findings = [replace(one, command=command_without_secrets(one.command)) for one in findings]
        return SavedCheck(**{**saved, "findings": findings})
    except (KeyError, TypeError) as error:
        raise VmbError(f"{path} was not written by this version of vmb check") from error
