#!/usr/bin/env python3
"""Rewrites the tables of docs/findings.md from faults/."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from fault_listing import ListedFault, Occurrence, load_listed_faults
from vmb_tool.errors import VmbError
from vmb_tool.model.known_faults import faults_folder

PAGE = Path(__file__).resolve().parents[1] / "docs/findings.md"
_TABLES = ("Open MPI", "other libraries", "forced algorithms", "warnings")


def _table_of(fault: ListedFault, seen: Occurrence, library: str) -> str:
    if seen.prose["algorithms"]:
        return "forced algorithms"
    if fault.cases and all(line.patterns.get("kind") == ["warning"] for line in fault.cases):
        return "warnings"
    return "Open MPI" if library.startswith("Open MPI") else "other libraries"


def _versions(libraries: Sequence[str]) -> str:
    """'MPICH 4.0, 5.0; MVAPICH 4.1'."""
    versions: dict[str, list[str]] = {}
    for name, _, version in (library.rpartition(" ") for library in libraries):
        versions.setdefault(name, []).append(version)
    return "; ".join(f"{name} {', '.join(sorted(some))}" for name, some in versions.items())


def _settings(variables: Mapping[str, str]) -> str:
    return " ".join(f"{name}={value}" for name, value in variables.items())


def _description(seen: Occurrence) -> str:
    parts = [seen.prose["title"]]
    if seen.variables and not seen.prose["algorithms"]:
        parts.append(f"Only with `{_settings(seen.variables)}`")
    if seen.unless:
        parts.append(f"Not with `{_settings(seen.unless)}`")
    if seen.prose["reason"]:
        parts.append(f"The outcome varies: {seen.prose['reason']}")
    return ". ".join(parts)


def _table(name: str, faults: Sequence[ListedFault]) -> Iterator[str]:
    """Sections that read alike share a row."""
    is_forced = name == "forced algorithms"
    rows: dict[tuple[str, ...], list[str]] = {}
    notes: dict[str, None] = {}
    for fault, seen in ((one, seen) for one in faults for seen in one.occurrences):
        libraries = [one for one in seen.libraries if _table_of(fault, seen, one) == name]
        if not libraries:
            continue
        example = seen.prose["example"] and f"`{seen.prose['example']}`"
        link = f"[{fault.name}](../faults/{fault.name})"
        label = f" ({seen.label})" if seen.label and not is_forced else ""
        cells = (label, _description(seen), seen.prose["algorithms"] or example or "none", link)
        rows.setdefault(cells, []).extend(libraries)
        if seen.prose["note"]:
            notes[f"- `{fault.name}`: {seen.prose['note']}"] = None
    yield f"| Seen on | Fault | {'Algorithms' if is_forced else 'Example'} | Program |"
    yield "|---|---|---|---|"
    for (label, *rest), libraries in rows.items():
        texts = (text.replace("|", r"\|") for text in (_versions(libraries) + label, *rest))
        yield f"| {' | '.join(texts)} |"
    if notes:
        yield from ("", *notes)


def with_tables(page: str, faults: Sequence[ListedFault]) -> str:
    for name in _TABLES:
        start, end = f"<!-- table: {name} -->", "<!-- end of table -->"
        if not (found := re.search(f"{start}(.*?){end}", page, re.DOTALL)):
            raise VmbError(f"the page lacks {start} or its {end}")
        table = "\n".join(["", *_table(name, faults), ""])
        page = page[: found.start(1)] + table + page[found.end(1) :]
    return page


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        text = with_tables(PAGE.read_text(encoding="utf-8"), load_listed_faults(faults_folder()))
    except VmbError as error:
        sys.exit(str(error))
    PAGE.write_text(text, encoding="utf-8")
