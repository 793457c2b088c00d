"""`vmb bundle`: finds a stand-alone program that fails as a finding does, and packs it."""

from __future__ import annotations

import itertools
import os
import re
import shlex
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .. import errors
from ..check.findings import Finding, SavedCheck, load_findings
from ..errors import VmbError, note
from ..launch.launcher import Launcher, choose_launcher
from ..launch.outcomes import Kind
from .forced import for_algorithm
from .generated import generate
from .installed import reproducers_for
from .source import Source
from .text import Proof, bug_report, describe_system
from .trial import SOURCE_FILE, Trials

_MOST_GENERATED = 4


def _choose(check: SavedCheck, wanted: str, folder: Path) -> Finding:
    findings = {one.details["id"]: one for one in reversed(check.findings) if "id" in one.details}
    wanted = wanted.strip().lower()
    fitting = [wanted] if wanted in findings else [name for name in findings if wanted in name]
    if len(fitting) == 1:
        return findings[fitting[0]]
    if not findings:
        raise VmbError(f"{folder} has no finding with an id; run this release's vmb check")
    cause = "fits several findings" if fitting else "is no finding's id; there are"
    raise VmbError("\n  ".join([f"'{wanted}' {cause}:", *reversed(fitting or [*findings])]))


def _candidates(finding: Finding, library: str) -> Iterator[Source]:
    """A program of each kind of call has its turn before a second of any."""
    by_program: dict[str, dict[Source, None]] = {}
    for case in finding.cases:
        if source := for_algorithm(case) or generate(case):
            by_program.setdefault(case["benchmark"], {})[source] = None
    in_turns = itertools.chain(*itertools.zip_longest(*by_program.values()))
    yield from itertools.islice(filter(None, in_turns), _MOST_GENERATED)
    yield from reproducers_for(finding, library)


def _prove(finding: Finding, library: str, plain: Trials) -> Proof | None:
    trials = replace(plain, variables={**plain.variables, **finding.variables})
    proven = {2}
    plain.require_library(library, 2)
    for source in _candidates(finding, library):
        if source.ranks not in proven:
            plain.require_library(library, source.ranks)
            proven.add(source.ranks)
        if (ending := trials.run(source)).fails:
            ends_early = ending.status is None or finding.kind == Kind.CRASH.value
            backtrace = trials.backtrace(source) if ends_early else ""
            return Proof(source, trials.commands(source), ending, backtrace)
    return None


def _files(finding: Finding, library: str, proof: Proof | None) -> dict[str, str]:
    files = {"report.md": bug_report(finding, library, proof)}
    files["system.txt"] = describe_system(library)
    if proof:
        script = ["#!/bin/sh", "set -e", 'cd "$(mktemp -d "$(dirname "$0")/run-XXXXXX")"']
        script += [f"cp ../{SOURCE_FILE} .", *proof.commands]
        files |= {SOURCE_FILE: proof.source.text, "run.sh": "\n".join(script) + "\n"}
        files["output.txt"] = proof.ending.output
        files |= {"backtrace.txt": proof.backtrace} if proof.backtrace else {}
    return files


def _compiler(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise VmbError(f"--cc {text!r}: {error}") from error
    if not words or not shutil.which(words[0]):
        raise VmbError(f"the compiler {text!r} was not found; load your MPI module, or give --cc")
    return [os.path.abspath(words[0]) if "/" in words[0] else words[0], *words[1:]]


def bundle(arguments: Namespace) -> int:
    if not (check := load_findings(arguments.folder)):
        raise VmbError(f"{arguments.folder} is not the folder of a finished vmb check")
    finding = _choose(check, arguments.id, arguments.folder)
    out: Path = arguments.out or Path(re.sub(r"[^\w-]", "_", finding.details["id"]))
    if out.exists() and any(out.iterdir()):
        raise VmbError(f"{out} is not empty; give --out a new or empty folder")
    other = arguments.other_launcher
    launcher = choose_launcher(other) if other else Launcher(tuple(check.launcher))
    launcher.require_installed()
    compiler = _compiler(arguments.cc)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        trials = Trials(Path(scratch), compiler, launcher, check.variables, arguments.timeout)
        proof = _prove(finding, check.library, trials)
    for name, text in _files(finding, check.library, proof).items():
        (out / name).write_text(text, encoding="utf-8", errors="replace")
    if not proof:
        note(f"no stand-alone program failed, so {out / 'report.md'} has only VMB's own command")
        return errors.RUNTIME
    (out / "run.sh").chmod(0o755)
    print(f"{out / SOURCE_FILE} is {proof.source.origin}. Here it {proof.ending}.")
    print(f"Paste {out / 'report.md'} into the bug tracker.")
    return errors.OK
