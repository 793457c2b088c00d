"""What a check prints and writes: its text, JUnit XML, and suggestions for --expect."""

from __future__ import annotations

import itertools
import re
import shlex
import xml.etree.ElementTree as ET
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ..analysis.findings.grouping import group
from ..analysis.findings.triage import FELL_BACK, REFUSED
from ..launch.out_folder import OutFolder
from ..model.expectations import facts_of
from ..model.findings import Entry, Finding, SavedCheck
from ..model.folder import File
from ..model.outcomes import FAILURES, Kind, Outcome, Verdict
from ..plans.algorithms import Offer
from .findings import entry_text, subject_text

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_text(
    entries: Sequence[Entry], outcomes: Sequence[Outcome], offer: Offer | None
) -> Iterator[str]:
    yield from _screening_text(offer, outcomes) if offer else ()
    for heading, members in itertools.groupby(entries, lambda entry: entry.heading):
        yield f"\n{heading}\n{'=' * len(heading)}"
        yield "\n\n".join(map(entry_text, members))
    counts = Counter(outcome.kind for outcome in outcomes)
    yield "\nCases: " + ", ".join(f"{n} {kind.value}" for kind, n in counts.most_common()) + "."


def verdict_text(verdict: Verdict, findings: Sequence[Finding]) -> str:
    if verdict.fails:
        return f"FAILED: {sum(one.fails for one in findings)} finding(s)."
    if verdict.reasons:
        return f"INCOMPLETE: {'; '.join(verdict.reasons)}."
    has_known = any(one.is_known for one in findings)
    return "PASSED, apart from known failures." if has_known else "PASSED."


def _screening_text(offer: Offer, outcomes: Sequence[Outcome]) -> Iterator[str]:
    """A line for each algorithm that did not simply pass, with its cases."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for one in outcomes:
        word = {REFUSED: "refused", FELL_BACK: "fell back"}.get(one.code, one.kind.value)
        counts[subject_text(one.job.topic)][word.upper() if one.kind in FAILURES else word] += 1
    others = {topic: words for topic, words in counts.items() if set(words) != {Kind.PASSED.value}}
    yield f"{len(counts) - len(others)} of {len(counts)} passed every case."
    width = max(map(len, others), default=0)
    for topic, words in others.items():
        yield f"{topic:<{width}}  " + ", ".join(f"{n} {word}" for word, n in sorted(words.items()))
    if not offer.tells_fallback:
        yield "This library does not tell when it falls back, so a pass may be another algorithm's."


def _listed(values: Iterable[str]) -> str:
    """A file's name may hold what a line or a pattern gives a meaning."""
    return ",".join(dict.fromkeys(re.sub(r"[,\n\[]", "?", value) for value in values))


def _suggestions_text(outcomes: Sequence[Outcome], library: str) -> str:
    """A file for --expect that accepts these cases, at any size and rank count."""
    groups = [members for (kind, _), members in group(outcomes).items() if kind in FAILURES]
    given_up = defaultdict(list)
    for one in outcomes:
        if one.is_given_up:
            given_up[one.job.program].append(one)
    lines = ["# For vmb check --expect. Keep the lines of the failures that you accept."]
    for members in (*groups, *given_up.values()):
        facts = [facts_of(one, library) for one in members]
        names = dict.fromkeys(
            name for one in facts for name in one if name not in ("size", "ranks")
        )
        values = {name: _listed(one.get(name, "-") for one in facts) for name in names}
        lines.append(" ".join(f"{name}={shlex.quote(text)}" for name, text in values.items()))
    return "\n".join(lines) + "\n"


def save_check(out: OutFolder, check: SavedCheck, outcomes: Sequence[Outcome]) -> None:
    stopped = [
        [o.job.program.name, o.job.memory, o.case.datatype or "", o.case.user_op or o.case.op or ""]
        for o in outcomes
        if o.kind in FAILURES and not o.result and not o.is_bystander
    ]
    out.write_json(File.FINDINGS, asdict(replace(check, stopped=stopped)))
    out.write_text(File.SUGGESTIONS, _suggestions_text(outcomes, check.library or "*"))


def write_junit(
    path: Path,
    library: str,
    findings: Sequence[Entry],
    clean_programs: Sequence[str],
    gaps: Sequence[str] = (),
) -> None:
    suite = ET.Element("testsuite", name=f"vmb check: {library}")
    for program in clean_programs:
        ET.SubElement(suite, "testcase", classname="Passed", name=program)
    for finding in findings:
        name = finding.subject  # without the count, for CI's history
        case = ET.SubElement(suite, "testcase", classname=finding.heading, name=name)
        if finding.kind == Kind.WARNING.value:
            ET.SubElement(case, "system-out").text = entry_text(finding)
        else:
            tag = "failure" if finding.fails else "skipped"
            ET.SubElement(case, tag, message=finding.title).text = entry_text(finding)
    for gap in gaps:
        case = ET.SubElement(suite, "testcase", classname="Incomplete", name=gap)
        ET.SubElement(case, "error", message=f"INCOMPLETE: {gap}")
    suite.set("errors", str(len(gaps)))
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("skipped", str(len(suite.findall("*/skipped"))))
    ET.indent(suite)
    text = _NOT_XML.sub("\ufffd", ET.tostring(suite, encoding="unicode"))
    path.write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n', encoding="utf-8")
