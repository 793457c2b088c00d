"""Finds the benchmark programs in a build tree or an installed tree."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import USAGE, VmbError, note
from ..results.records import Record
from .catalogue import ask

# From the folder of the MPI families.
_FOLDERS = (
    *("one-sided", "collective", "io", "pt2pt", "congestion", "partitioned", "startup"),
    *("../xccl/collective", "../xccl/pt2pt"),
)
_LAYOUTS = ("c/mpi", "mpi", "libexec/osu-micro-benchmarks/mpi", ".")
# From the folder of the families: in a build tree, and in an installed one.
_RUNNER_PLACES = ("../runner/vmb_runner", "../vmb_runner")
_VMB_PLACES = ("../../scripts/vmb", "../../../bin/vmb")


@dataclass(frozen=True)
class Program:
    name: str
    family: str
    operation: str
    traits: frozenset[str]
    options: Mapping[str, str] = field(compare=False)  # by long name: the shortest spelling
    fewest_ranks: int
    most_ranks: int | None
    path: Path
    runner: Path | None  # the executable that links it with the other programs, if one does
    memory: str = "host"  # of its buffers, unless an option places them
    # That its cases can have, each with whether it stands for a way of using MPI.
    fields: Mapping[str, bool] = field(default_factory=dict, compare=False)

    def memory_kinds(self, asked: Iterable[str]) -> list[str]:
        """A program that takes no host memory uses its own kind instead."""
        return list(dict.fromkeys(self.memory if kind == "host" else kind for kind in asked))

    def runs_on(self, ranks: int) -> bool:
        if "pairs" in self.traits and ranks % 2:
            return False
        return self.fewest_ranks <= ranks <= (self.most_ranks or ranks)

    def matches(self, pattern: str) -> bool:
        names = (self.name, self.name.removeprefix("osu_"), self.family)
        return any(fnmatchcase(name, pattern.strip().lower()) for name in names)


class EarlierReleaseError(VmbError):
    """The programs cannot describe themselves. `own_vmb` came with them, and can run them."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"the programs under {folder} are of an earlier release, without --describe; "
            "rebuild them, or use the vmb that came with them"
        )
        self.own_vmb = _first_executable(folder, _VMB_PLACES)


def _is_executable(path: Path) -> bool:
    return path.is_file() and os.access(path, os.X_OK)


def _first_executable(folder: Path, places: Sequence[str]) -> Path | None:
    return next(filter(_is_executable, ((folder / place).resolve() for place in places)), None)


def _executables_under(folder: Path) -> list[Path]:
    return [
        path.resolve()
        for family in _FOLDERS
        for pattern in ("osu_*", "persistent/osu_*")
        for path in sorted((folder / family).glob(pattern))
        if not path.suffix and _is_executable(path)
    ]


def _spelling(option: Record) -> str:
    return f"-{option['letter']}" if option.get("letter") else f"--{option['name']}"


def _program(entry: Record, path: Path, runner: Path | None) -> Program:
    return Program(
        entry["name"],
        entry["family"],
        entry["operation"],
        frozenset(entry["traits"]),
        {option["name"]: _spelling(option) for option in entry["options"]},
        entry["ranks"]["fewest"],
        entry["ranks"]["most"],
        path,
        runner,
        entry.get("memory", "host"),
        {one["name"]: one["use"] for one in entry.get("fields", ())},
    )


def _described(folder: Path, paths: Sequence[Path]) -> list[Program]:
    runner = _first_executable(folder, _RUNNER_PLACES)
    linked = {entry["name"]: entry for entry in ask([str(runner), "--describe"])} if runner else {}
    programs = []
    for path in paths:
        if path.name in linked:
            programs.append(_program(linked[path.name], path, runner))
            continue
        try:
            programs.append(_program(ask([str(path), "--describe"])[0], path, None))
        except VmbError as error:
            if error.status != USAGE:
                raise
            if not runner:
                raise EarlierReleaseError(folder) from error
            note(f"{path} is left out, since it cannot describe itself: {error}")
    return programs


def find_programs(roots: Sequence[Path]) -> list[Program]:
    for root in roots:
        for layout in _LAYOUTS:
            if paths := _executables_under(root / layout):
                return _described(root / layout, paths)
    looked = ", ".join(dict.fromkeys(os.path.normpath(root) for root in roots))
    raise VmbError(
        f"no benchmark programs under {looked}; "
        "build them, or name the build tree or installation prefix with --programs"
    )


def split_patterns(words: Iterable[str]) -> list[str]:
    return [part for word in words for part in word.split(",") if part.strip()]


def select(programs: Sequence[Program], patterns: Iterable[str]) -> list[Program]:
    """The programs that the patterns name: families, names or globs, `osu_` optional."""
    chosen: list[Program] = []
    for pattern in split_patterns(patterns):
        matching = [program for program in programs if program.matches(pattern)]
        if not matching:
            families = ", ".join(dict.fromkeys(program.family for program in programs))
            raise VmbError(
                f"no program matches '{pattern}'; give a name such as {programs[0].name}, "
                f"a pattern such as 'osu_*_bw', or a family ({families})"
            )
        chosen += matching
    return list(dict.fromkeys(chosen))
