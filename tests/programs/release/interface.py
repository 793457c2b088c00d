"""Every program's paths, title, default cases, options and abbreviations."""

from __future__ import annotations

import itertools
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import abbreviations
import build
from options import Option, options_of

FILE = "programs.json"
_FEATURES = {"osu_io_large_offset_fortran": "fortran", "osu_io_large_offset_ilp64": "ilp64"}


def _installed_paths() -> dict[str, str]:
    with tempfile.TemporaryDirectory() as staged:
        install = ["make", "-s", "-C", build.BUILD / "c", "install", f"DESTDIR={staged}"]
        build.output_of([*install, "libexecdir=/libexec"], MAKEFLAGS="")
        return {path.name: str(path.relative_to(staged)) for path in Path(staged).rglob("osu_*")}


def _lacks_its_call(program: Path) -> bool:
    return program.match("collective/*_persistent") and not build.has("persistent")


def _default_cases(program: Path) -> list[str]:
    """The lines of --list-cases, with those that differ only in size folded into one."""
    if _lacks_its_call(program):
        return [f"status {build.run([program, '--list-cases']).returncode}"]
    rows = [line.split(" ", 3) for line in build.answer_to(program, "--list-cases").splitlines()]
    return [
        " ".join([datatype, op, ",".join(row[2] for row in alike), *rest])
        for (datatype, op, *rest), alike in itertools.groupby(rows, lambda row: row[:2] + row[3:])
    ]


def _facts(program: Path, installed: dict[str, str]) -> dict[str, Any]:
    return {
        "built": str(program.relative_to(build.BUILD)),
        "installed": installed.get(program.name),
        "title": build.without_version(build.answer_to(program, "-v")),
        "cases": _default_cases(program),
    }


def _position(table: list[Any], value: Any) -> int:
    if value not in table:
        table.append(value)
    return table.index(value)


def record(release: Path) -> None:
    """Programs have much in common, so they give their options and cases as places in tables."""
    installed = _installed_paths()
    saved: dict[str, list[Any]] = {"options": [], "cases": [], "programs": []}
    for program in build.programs().values():
        facts = _facts(program, installed)
        facts["cases"] = _position(saved["cases"], facts["cases"])
        facts["options"] = [
            _position(saved["options"], [*option, abbreviations.shortest(program, option)])
            for option in options_of(program).values()
        ]
        saved["programs"].append(facts)
    tables = (
        f'"{name}": [\n' + ",\n".join(json.dumps(row, separators=",:") for row in rows) + "\n]"
        for name, rows in saved.items()
    )
    (release / FILE).write_text("{\n" + ",\n".join(tables) + "\n}\n")


def _saved_programs(release: Path) -> Iterator[tuple[Path, dict[str, Any], dict[Option, str]]]:
    """Each with its facts, and the shortest abbreviation of each option."""
    saved = json.loads((release / FILE).read_text())
    for facts in saved["programs"]:
        program = build.BUILD / facts["built"]
        if program.name not in _FEATURES or build.has(_FEATURES[program.name]):
            rows = [saved["options"][place] for place in facts.pop("options")]
            cases = saved["cases"][facts["cases"]]
            facts["cases"] = ["status 77"] if _lacks_its_call(program) else cases
            yield program, facts, {Option(*row[:-1]): row[-1] for row in rows}


def changed_programs(release: Path) -> Iterator[str]:
    installed = _installed_paths()
    for program, facts, options in _saved_programs(release):
        if not program.exists():
            yield f"{facts['built']} is gone"
            continue
        for name, now in _facts(program, installed).items():
            if now != facts[name]:
                yield f"{program.name}: {name} was {facts[name]!r}, and is {now!r}"
        for option in options:
            if (now := options_of(program).get(option.name)) != option:
                yield f"{program.name}: {option} is now {now}"


def changed_abbreviations(release: Path) -> Iterator[str]:
    for program, _, options in _saved_programs(release):
        for option, before in options.items():
            now = abbreviations.shortest(program, option)
            if now is None or len(now) > len(before):
                yield f"{program.name}: --{before} meant --{option.name}, which now takes --{now}"
