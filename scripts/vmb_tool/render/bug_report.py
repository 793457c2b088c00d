"""The files of a bundle, with a text for a bug tracker in Markdown."""

from __future__ import annotations

import os
import platform
import re
from pathlib import Path

from ..launch.trials import SOURCE_FILE, Proof
from ..model.findings import Entry
from ..model.records import read_text

_MOST_LINES = 40
_OF_THE_CHECK = ("id", "programs", "confirmed")


def _block(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def _start_of(output: str) -> str:
    lines = output.strip().splitlines() or ["(no output)"]
    return "\n".join(lines[:_MOST_LINES] + ["..."] * (len(lines) > _MOST_LINES))


def _field(path: str, pattern: str) -> str:
    found = Path(path).is_file() and re.search(pattern, read_text(Path(path)), re.M)
    return found[1] if found else "unknown"


def _describe_system(library: str) -> str:
    """Of the machine on which the bundle is made."""
    facts = {
        "MPI library": library,
        "system": _field("/etc/os-release", '^PRETTY_NAME="?([^"\n]*)'),
        "kernel": f"{platform.system()} {platform.release()} {platform.machine()}",
        "processor": _field("/proc/cpuinfo", r"^model name\s*: (.*)"),
        "cores": os.cpu_count(),
    }
    return "".join(f"{name}: {value}\n" for name, value in facts.items())


def _shown_by(proof: Proof) -> list[str]:
    parts = [
        f"## To reproduce\n\nSave the program at the end as `{SOURCE_FILE}`. It uses only MPI and "
        "the C library, and ends with status 0 on a library that is right.",
        _block("\n".join(proof.commands), "sh"),
        f"Here it {proof.ending}:",
        _block(_start_of(proof.ending.output)),
    ]
    if proof.backtrace:
        parts += ["A backtrace, from another run of it:", _block(_start_of(proof.backtrace))]
    return parts


def _bug_report(finding: Entry, library: str, proof: Proof | None) -> str:
    extent = (f"{k}: {v}" for k, v in finding.details.items() if k not in _OF_THE_CHECK)
    title = re.sub(r"[\\`*<>\[\]]", r"\\\g<0>", f"{library}: {finding.kind}: {finding.subject}")
    parts = [
        f"# {title}",
        *(_shown_by(proof) if proof else ()),
        "## Extent\n\nThe Validated MPI Benchmarks (VMB) found it, in these cases:",
        _block("\n".join(extent)),
        _block(finding.command, "sh"),
        *(["Likewise:", _block("\n".join(finding.others))] if finding.others else ()),
        "## System",
        _block(_describe_system(library)),
        *(("## Program", _block(proof.source.text, "c")) if proof else ()),
    ]
    return "\n\n".join(parts) + "\n"


def bundle_files(finding: Entry, library: str, proof: Proof | None) -> dict[str, str]:
    files = {"report.md": _bug_report(finding, library, proof)}
    files["system.txt"] = _describe_system(library)
    if proof:
        script = ["#!/bin/sh", "set -e", 'cd "$(mktemp -d "$(dirname "$0")/run-XXXXXX")"']
        script += [f"cp ../{SOURCE_FILE} .", *proof.commands]
        files |= {SOURCE_FILE: proof.source.text, "run.sh": "\n".join(script) + "\n"}
        files["output.txt"] = proof.ending.output
        files |= {"backtrace.txt": proof.backtrace} if proof.backtrace else {}
    return files
