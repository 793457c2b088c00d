"""JUnit XML: a test case for each finding and gap, and one for each program that has none."""

from __future__ import annotations

import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from pathlib import Path

from ..launch.outcomes import Kind
from .findings import HEADINGS, Finding

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(
    path: Path,
    library: str,
    findings: Sequence[Finding],
    clean_programs: Sequence[str],
    gaps: Sequence[str] = (),
) -> None:
    suite = ET.Element("testsuite", name=f"vmb check: {library}")
    for program in clean_programs:
        ET.SubElement(suite, "testcase", classname="Passed", name=program)
    for finding in findings:
        name = finding.subject  # without the count, for CI's history
        case = ET.SubElement(suite, "testcase", classname=finding.heading, name=name)
        if finding.heading == HEADINGS[Kind.WARNING]:
            ET.SubElement(case, "system-out").text = finding.text()
        else:
            tag = "failure" if finding.fails else "skipped"
            ET.SubElement(case, tag, message=finding.title).text = finding.text()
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
