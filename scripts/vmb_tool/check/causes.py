"""Finds the options that a failing combination needs, and groups failures by them."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..combinations.combination import SEVERAL_GROUPS, Combination
from ..combinations.dimensions import Role, dimensions_of
from ..launch.jobs import on_memory
from ..launch.launches import Launches
from ..launch.outcomes import EARLY_ENDS, Kind, Outcome
from ..launch.restarts import MOST_RESTARTS, restart_weight
from .confirm import Confirmer, Evidence, Repeats
from .grouping import CLASS_OF_OP, PAIR_TYPES
from .probes import Failure, Probes
from .races import Races
from .shrinking import drop_options, polish, with_simpler_value

SHORT_WAIT = 0.25  # of the timeout
_ATTEMPTS_ALONE = 3  # a race needs several
_SECONDS_TO_POLISH = 60

Marks = frozenset[str]


def _mark(one: Combination, option: str, value: str) -> str:
    """How a finding names a choice, without its numbers. Empty if it does not."""
    if option == "counts":
        return "a count of 0" if value == "0" else ""
    if option == "type":
        return "pair types" if f"MPI_{value.upper()}" in PAIR_TYPES else ""
    if option == "comm" and SEVERAL_GROUPS in one.rivals:
        return SEVERAL_GROUPS
    if option == "op" and (ops := CLASS_OF_OP.get(f"MPI_{value.upper()}")):
        return ops
    if dimensions_of(one.program)[option].role is Role.RUN:
        return ""
    keyword = re.match(r"([a-z][\w-]*)?", value)
    return f"--{option} {keyword[0] if keyword else ''}".strip()


def _marks(one: Combination) -> dict[str, str]:
    """By option."""
    marks = ((option, _mark(one, option, value)) for option, value in one.choices)
    return {option: mark for option, mark in marks if mark}


def _reduced(one: Combination, kept: Marks) -> Combination:
    return one.without(option for option, mark in _marks(one).items() if mark not in kept)


def _scope(one: Combination, marks: Marks) -> str:
    """A fault that needs no option is its operation's. Others tend to span the family."""
    calls = f"{one.program.family} calls" if marks else one.program.operation
    return calls + on_memory(one.memory)


def _subject(one: Combination) -> str:
    marks = list(_marks(one).values())
    scope = _scope(one, frozenset(marks))
    return f"{scope} with {', '.join(marks)}" if marks else scope


@dataclass
class _Cause:
    subject: str
    evidence: Evidence
    in_programs: dict[str, Outcome] = field(default_factory=dict)  # a reduced failure of each


class Causes:
    def __init__(
        self, launches: Launches, confirmer: Confirmer, probes: Probes, *, thorough: bool
    ) -> None:
        """Unless `thorough`, shrinking goes only as far as the name of a finding needs."""
        self._launches = launches
        self._confirmer = confirmer
        self._probes = probes
        self._thorough = thorough
        self.races = Races(probes, launches.launcher)
        self._by_marks: dict[tuple[Kind, str, Marks], _Cause] = {}
        self._by_subject: dict[tuple[Kind, str], _Cause] = {}
        self._lost_launches: Counter[tuple[str, str, Marks]] = Counter()

    def evidence(self, outcome: Outcome) -> Evidence | None:
        """For a failure that `explain` has returned."""
        if not (cause := self._by_subject.get((outcome.kind, outcome.subject))):
            return self.races.evidence.get((outcome.kind, outcome.subject))
        shown = cause.evidence.outcome.job.program.name
        jobs = (one.job for name, one in sorted(cause.in_programs.items()) if name != shown)
        others = [shlex.join(["-n", str(j.ranks), j.program.name, *j.arguments]) for j in jobs]
        return replace(cause.evidence, others=others)

    def is_spent(self, one: Combination) -> bool:
        """It has the options with which its operation has ended too many launches."""
        own = frozenset(_marks(one).values())
        return any(
            count >= MOST_RESTARTS and place == [one.program.operation, one.memory] and marks <= own
            for (*place, marks), count in self._lost_launches.items()
        )

    def explain_all(self, failures: Sequence[Failure]) -> Iterator[Outcome]:
        for number, failure in enumerate(failures):
            rest = failures[number:]
            self._probes.try_all(variant for one in rest for variant in self._suspects(one))
            yield self.explain(failure) or failure.outcome

    def explain(self, failure: Failure) -> Outcome | None:
        """Gives the failure its subject. None if it does not happen again."""
        kind, suspects = failure.outcome.kind, self._suspects(failure)
        if needed := self._probes.first_failing(list(suspects), kind):
            cause = suspects[needed.combination]
        elif raced := self.races.explain(failure):
            return raced
        elif found := self._investigate(failure):
            needed, cause = found
        else:
            return None
        one = needed.combination
        cause.in_programs.setdefault(one.program.name, needed.outcome)
        if kind in EARLY_ENDS:
            place = one.program.operation, one.memory
            self._lost_launches[(*place, frozenset(_marks(one).values()))] += restart_weight(kind)
        return replace(failure.outcome, subject=cause.subject)

    def _suspects(self, failure: Failure) -> dict[Combination, _Cause]:
        """The failure with only the options of each known cause that it might have."""
        one = failure.combination
        own = frozenset(_marks(one).values())
        fitting = [
            (marks, cause)
            for (kind, scope, marks), cause in self._by_marks.items()
            if kind is failure.outcome.kind and marks <= own and scope == _scope(one, marks)
        ]
        fitting.sort(key=lambda item: len(item[0]))
        return {_reduced(one, marks): cause for marks, cause in fitting}

    def _investigate(self, failure: Failure) -> tuple[Failure, _Cause] | None:
        kind, first = failure.outcome.kind, self._probes.first_failing
        # Shrinking a command that is only slow would take minutes.
        if self._thorough and kind is Kind.HANG and not self._stalls_for_long(failure.outcome):
            return None
        self._launches.progress.show(f"Shrinking ({kind.value}) {failure.outcome.job}")
        options = list(_marks(failure.combination))
        # One launch tells both where to start and whether a bystander is being blamed.
        growing = [failure.combination.without(options[n:]) for n in range(len(options) + 1)]
        if not (again := first(growing, kind)):
            return None
        needed = drop_options(again, options[: max(0, growing.index(again.combination) - 1)], first)
        shortest = needed
        if (kind, _subject(needed.combination)) not in self._by_subject:
            shortest = self._polish(needed) if self._thorough else self._join_known(needed)
        subject = _subject(shortest.combination)
        if (kind, subject) not in self._by_subject:
            if not (evidence := self._confirm([shortest, needed, failure])):
                return None
            self._by_subject[kind, subject] = _Cause(subject, evidence)
        cause = self._by_subject[kind, subject]
        for one in (needed.combination, shortest.combination):
            marks = frozenset(_marks(one).values())
            self._by_marks[kind, _scope(one, marks), marks] = cause
        return needed, cause

    def _stalls_for_long(self, stall: Outcome) -> bool:
        job = replace(stall.job, slowness=SHORT_WAIT)
        return self._confirmer.repeat(replace(stall, job=job), attempts=1) is not None

    def _join_known(self, failure: Failure) -> Failure:
        """With a simpler value it may be a finding that is already there."""
        kind, variants = failure.outcome.kind, with_simpler_value(failure.combination)
        known = [one for one in variants if (kind, _subject(one)) in self._by_subject]
        return self._probes.first_failing(known, kind) or failure

    def _polish(self, failure: Failure) -> Failure:
        deadline = self._launches.seconds + _SECONDS_TO_POLISH

        def first_in_time(variants: Sequence[Combination], kind: Kind) -> Failure | None:
            is_late = self._launches.seconds > deadline
            return None if is_late else self._probes.first_failing(variants, kind)

        return polish(failure, first_in_time)

    def _confirm(self, failures: Sequence[Failure]) -> Evidence | None:
        """The first that happens alone. A stall that never outlasts the timeout is nothing."""
        outcomes = {one.combination: one.outcome for one in failures}.values()
        for outcome in outcomes:
            if evidence := self._confirmer.repeat(outcome, _ATTEMPTS_ALONE):
                return evidence
        shortest = failures[0].outcome
        command = shortest.job.command(self._launches.launcher)
        return None if shortest.kind is Kind.HANG else Evidence(shortest, Repeats.NO, command)
