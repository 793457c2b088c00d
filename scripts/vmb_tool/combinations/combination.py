"""A program, a rank count and a value for some of the dimensions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from ..launch.programs import Program
from .dimensions import ON, dimensions_of

SEVERAL_GROUPS = "several groups"


@dataclass(frozen=True)
class Combination:
    program: Program
    ranks: int
    memory: str
    choices: tuple[tuple[str, str], ...] = ()  # option and value, in the order of the table

    @property
    def values(self) -> dict[str, str]:
        return dict(self.choices)

    @property
    def rivals(self) -> list[str]:
        """What works side by side, so that one pass proves little."""
        has_groups = self.values.get("comm", "").startswith(("split", "strided"))
        return [SEVERAL_GROUPS] * has_groups + ["threads"] * ("threads" in self.values)

    def changed(self, changes: Mapping[str, str | None]) -> Combination:
        """None leaves an option out."""
        wanted = {o: value for o, value in {**self.values, **changes}.items() if value is not None}
        choices = tuple(
            (option, wanted[option])
            for option, dimension in dimensions_of(self.program).items()
            if option in wanted and dimension.replaced_by not in wanted
        )
        return replace(self, choices=choices)

    def without(self, options: Iterable[str]) -> Combination:
        """A count stays, since a program would otherwise run all its sizes."""
        changes: dict[str, str | None] = dict.fromkeys(options)
        if "counts" in changes:
            changes["counts"] = dimensions_of(self.program)["counts"].values[0]
        return self.changed(changes)

    def words(self) -> list[str]:
        spelled = ((self.program.options[option], value) for option, value in self.choices)
        return [word for words in spelled for word in words if word != ON]


def simplest(
    program: Program, ranks: int, memory: str, wanted: Mapping[str, str | None]
) -> Combination:
    """With these values, and only what they and every command need."""
    dimensions = dimensions_of(program)
    needed = [option for option, one in dimensions.items() if one.always]
    needed += [dimensions[option].refines for option, value in wanted.items() if value is not None]
    firsts = {option: dimensions[option].values[0] for option in needed if option}
    return Combination(program, ranks, memory).changed({**firsts, **wanted})
