"""Finds the benchmark programs in a build tree or an installed tree."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import VmbError

FAMILIES = ("one-sided", "collective", "io", "pt2pt", "startup")
_LAYOUTS = ("c/mpi", "mpi", "libexec/osu-micro-benchmarks/mpi", ".")


@dataclass(frozen=True)
class Program:
    name: str
    family: str
    path: Path

    def runs_on(self, ranks: int) -> bool:
        if self.name.startswith(("osu_put_", "osu_get_latency", "osu_get_bw")):
            return ranks == 2
        if self.name in ("osu_multi_lat", "osu_mbw_mr"):
            return ranks % 2 == 0
        if self.family == "pt2pt":
            return ranks == 2
        return ranks >= 2 or self.family in ("io", "startup")

    def matches(self, pattern: str) -> bool:
        names = (self.name, self.name.removeprefix("osu_"), self.family)
        return any(fnmatchcase(name, pattern.strip().lower()) for name in names)


def _programs_under(folder: Path) -> list[Program]:
    return [
        Program(path.name, family, path.resolve())
        for family in FAMILIES
        for pattern in ("osu_*", "persistent/osu_*")
        for path in sorted((folder / family).glob(pattern))
        if not path.suffix and path.is_file() and os.access(path, os.X_OK)
    ]


def find_programs(roots: Sequence[Path]) -> list[Program]:
    for root in roots:
        for layout in _LAYOUTS:
            if found := _programs_under(root / layout):
                return found
    looked = ", ".join(dict.fromkeys(os.path.normpath(root) for root in roots))
    raise VmbError(
        f"no benchmark programs under {looked}; "
        "build them, or name the build tree or installation prefix with --programs"
    )


def select(programs: Sequence[Program], patterns: Iterable[str]) -> list[Program]:
    """The programs that the patterns name: families, names or globs, `osu_` optional."""
    chosen: list[Program] = []
    for pattern in (part for word in patterns for part in word.split(",") if part.strip()):
        matching = [program for program in programs if program.matches(pattern)]
        if not matching:
            families = ", ".join(dict.fromkeys(program.family for program in programs))
            raise VmbError(
                f"no program matches '{pattern}'; give a name such as {programs[0].name}, "
                f"a pattern such as 'osu_*_bw', or a family ({families})"
            )
        chosen += matching
    return list(dict.fromkeys(chosen))
