"""A covering array: few commands that have, between them, every legal pair of values.

The factors of a family are the operation, the program's form, the rank count and the dimensions,
where leaving an option out is a value too. Rows are drafted greedily, and the programs are asked
about a whole draft at once. A refused row is repaired, and what it then lacks goes into the next.
"""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Optional

from ..model.jobs import Combination, Job
from ..model.programs import Dimension, Program
from .combinations import Legality

_Level = tuple[str, Optional[str]]  # a factor and its value; None for an option that is left out
_Pair = tuple[str, _Level, _Level]  # within a family
_Accept = Callable[[Iterable[Combination]], Mapping[Combination, Job]]

_FORMS = frozenset({"nonblocking", "persistent", "bidirectional", "pairs"})


# One more option can lead a library round a fault, so these products also run with no others, in
# each blocking program that has their options, on its most or its fewest ranks.
_CROSSINGS = (
    # Each rank picks a collective's algorithm by itself, from its own count and datatype.
    (max, "type=int counts=100,3000 ddt=cont ddt-on=mixed"),
    # A request must also stand for the unpacking, which each kind of window does in its own way.
    # The vector has whole 16-byte units, since odd windows have faults of their own.
    (min, "type=int requests= ddt=vect:8:4 win-options=allocate,create,dynamic"),
    # Each type has a conversion of its own.
    (min, "representation=external32 type=short,int,long,float,double"),
)


def _form(program: Program) -> str:
    is_windowed = "window-size" in program.options
    return " ".join([*sorted(program.traits & _FORMS), *["windowed"] * is_windowed])


def _factors(program: Program) -> dict[str, Dimension]:
    dimensions = program.dimensions.items()
    return {option: one for option, one in dimensions if len(one.values) > one.always}


def _levels_of(dimension: Dimension) -> list[_Level]:
    absent = [] if dimension.always else [None]
    return [(dimension.option, value) for value in (*absent, *dimension.values)]


def _fixed_levels(base: Combination) -> list[_Level]:
    program = base.program
    return [("operation", program.operation), ("form", _form(program)), ("ranks", str(base.ranks))]


def _pair(family: str, a: _Level, b: _Level) -> _Pair:
    return (family, a, b) if a[0] < b[0] else (family, b, a)


def _pairs_of(row: Combination) -> set[_Pair]:
    values = row.values
    levels = [*_fixed_levels(row), *((name, values.get(name)) for name in _factors(row.program))]
    return {_pair(row.program.family, a, b) for a, b in itertools.combinations(levels, 2)}


def _bases_of_pairs(bases: Sequence[Combination]) -> dict[_Pair, list[Combination]]:
    """For each pair, the programs and rank counts that have the options for it."""
    found = defaultdict(list)
    for base in bases:
        factors = [[level] for level in _fixed_levels(base)]
        factors += map(_levels_of, _factors(base.program).values())
        for first, second in itertools.combinations(factors, 2):
            for a, b in itertools.product(first, second):
                found[_pair(base.program.family, a, b)].append(base)
    return found


def _seed(pair: _Pair, base: Combination) -> dict[str, str | None]:
    return {name: value for name, value in pair[1:] if name in base.program.options}


def _bare(pair: _Pair, base: Combination) -> Combination:
    return base.simplest_with(_seed(pair, base))


def _worth_asking(bases: Sequence[Combination]) -> list[Combination]:
    """Each program on its most ranks, and each rank count with some program."""
    ascending = sorted(bases, key=lambda base: base.ranks)
    by_program = {base.program: base for base in ascending}
    by_ranks = {base.ranks: base for base in ascending}
    return list(dict.fromkeys([*by_program.values(), *by_ranks.values()]))


class _Builder:
    def __init__(self, wanted: dict[_Pair, list[Combination]], accept: _Accept) -> None:
        self._rows: list[Combination] = []
        self._accept = accept
        self._asked: set[Combination] = set()
        self._legal: dict[Combination, Job] = {}
        self._missing = dict(wanted)
        self._illegal: set[_Pair] = set()

    def _ask(self, rows: Iterable[Combination]) -> None:
        new = [row for row in dict.fromkeys(rows) if row not in self._asked]
        self._asked.update(new)
        self._legal |= self._accept(new)

    def _take(self, row: Combination) -> None:
        self._rows.append(row)
        for pair in _pairs_of(row):
            self._missing.pop(pair, None)

    def _fill(self, pair: _Pair, base: Combination, wanted: set[_Pair]) -> Combination:
        """Each option gets the value that makes the most new pairs. In a tie it is left out."""
        family, values = base.program.family, {**_bare(pair, base).values, **_seed(pair, base)}
        factors = _factors(base.program)
        given = [name for name in values if name in factors and not factors[name].always]
        settled = {name: values[name] for name in (*_seed(pair, base), *given)}
        levels = [*_fixed_levels(base), *settled.items()]

        def merit(level: _Level) -> tuple[bool, int]:
            pairs = [_pair(family, level, other) for other in levels]
            return self._illegal.isdisjoint(pairs), sum(one in wanted for one in pairs)

        for name, dimension in factors.items():
            if name not in settled:
                is_moot = dimension.refines and values.get(dimension.refines) is None
                levels.append((name, None) if is_moot else max(_levels_of(dimension), key=merit))
                values[name] = levels[-1][1]
        return base.changed(values)

    def _draft(self) -> Iterator[tuple[_Pair, Combination, Combination]]:
        wanted = set(self._missing)
        for turn, (pair, bases) in enumerate(self._missing.items()):
            if pair not in wanted:
                continue
            in_turns = bases[turn % len(bases) :] + bases[: turn % len(bases)]
            base = max(in_turns, key=lambda one: self._promise(pair, one, wanted))
            row = self._fill(pair, base, wanted)
            wanted -= {pair, *_pairs_of(row)}
            yield pair, base, row

    def _promise(self, pair: _Pair, base: Combination, wanted: set[_Pair]) -> tuple[bool, int]:
        levels = [*_fixed_levels(base), *_seed(pair, base).items()]
        pairs = [_pair(pair[0], a, b) for a, b in itertools.combinations(levels, 2)]
        return self._illegal.isdisjoint(pairs), sum(one in wanted for one in pairs)

    def _repairs(self, pair: _Pair, base: Combination, row: Combination) -> list[Combination]:
        """The row with one option as in the bare pair, or all from some option on."""
        bare = _bare(pair, base).values
        added = [option for option, value in row.choices if bare.get(option) != value]
        undone = [*([one] for one in added), *(added[n:] for n in range(len(added)))]
        return [row.changed({option: bare.get(option) for option in some}) for some in undone]

    def _settle(self, pairs: Sequence[_Pair]) -> None:
        """Keeps only the bases that accept a pair on its own."""
        asked = {
            pair: {base: _bare(pair, base) for base in _worth_asking(self._missing[pair])}
            for pair in pairs
        }
        self._ask(row for bare in asked.values() for row in bare.values())
        for pair, bare in asked.items():
            self._missing[pair] = [
                base for base, row in bare.items() if row in self._legal and pair in _pairs_of(row)
            ]
            if not self._missing[pair]:
                del self._missing[pair]
                self._illegal.add(pair)

    def complete(self, first: Sequence[Combination]) -> dict[Combination, Job]:
        self._ask(first)
        for row in filter(self._legal.get, first):
            self._take(row)
        while self._missing:
            draft = list(self._draft())
            self._ask(row for _, _, row in draft)
            choices = [
                (pair, [row] if row in self._legal else self._repairs(pair, base, row))
                for pair, base, row in draft
            ]
            self._ask(row for _, rows in choices for row in rows)
            for pair, rows in choices:
                fitting = [row for row in rows if row in self._legal and pair in _pairs_of(row)]
                gains = {row: len(_pairs_of(row) & self._missing.keys()) for row in fitting}
                if any(gains.values()):
                    self._take(max(gains, key=gains.__getitem__))
            self._settle([pair for pair, _ in choices if pair in self._missing])
        return {row: self._legal[row] for row in self._rows}


def _crossed(bases: Sequence[Combination]) -> Iterator[Combination]:
    for pick, text in _CROSSINGS:
        values = {name: listed.split(",") for name, listed in re.findall(r"(\S+)=(\S*)", text)}
        for program, own in itertools.groupby(bases, lambda base: base.program):
            if not _form(program) and values.keys() <= {*program.dimensions}:
                base = pick(own, key=lambda one: one.ranks)
                for row in itertools.product(*values.values()):
                    yield base.simplest_with(dict(zip(values, row)))


def cover(bases: Sequence[Combination], legality: Legality) -> dict[Combination, Job]:
    """All `bases` have one kind of memory."""
    wanted = _bases_of_pairs(bases)
    rows = _Builder(wanted, legality.valid).complete(list(_crossed(bases)))
    # Rows that skip every case are replaced last, so that they move no row of an --expect file.
    held = {pair for row in rows for pair in _pairs_of(row)}
    wanted = {pair: its_bases for pair, its_bases in wanted.items() if pair in held}
    return _Builder(wanted, legality.accepted).complete(list(rows))
