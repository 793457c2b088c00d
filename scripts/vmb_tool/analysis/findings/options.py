"""Finds the options that a failing combination needs, which make its cause."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...launch.launches import MOST_RESTARTS, restart_weight
from ...model.causes import CLASS_OF_OP, PAIR_TYPES, SEVERAL_GROUPS, Cause, Need, Origin
from ...model.findings import Evidence, Repeats
from ...model.jobs import SMALL, Combination, Job
from ...model.outcomes import EARLY_ENDS, Kind, Outcome
from ...model.programs import Program, Role
from ...plans.combinations import Legality
from .grouping import group
from .repeats import Repeater
from .shrinking import (
    KINDS_OF_A_RACE,
    Probes,
    combination_of,
    drop_options,
    on_one_group,
    polish,
    with_simpler_value,
)

_ATTEMPTS_ALONE = 3  # a race needs several
_SECONDS_TO_POLISH = 60


def _need(one: Combination, option: str, value: str) -> Need | None:
    """A choice without its numbers. None if it never names a finding."""
    if option == "counts":
        return (option, "zero") if value == "0" else None
    if option == "type":
        return (option, "pair") if f"MPI_{value.upper()}" in PAIR_TYPES else None
    if option == "comm" and SEVERAL_GROUPS in one.concurrency:
        return SEVERAL_GROUPS
    if option == "op" and (ops := CLASS_OF_OP.get(f"MPI_{value.upper()}")):
        return option, ops
    keyword = re.match(r"[a-z][\w-]*", value)
    is_of_run = one.program.dimensions[option].role is Role.RUN
    return None if is_of_run else (option, keyword[0] if keyword else "")


def needs_of(one: Combination) -> tuple[Need, ...]:
    return tuple(filter(None, (_need(one, *choice) for choice in one.choices)))


def _cause(one: Combination) -> Cause:
    """A fault that needs no option is its operation's. Others tend to span the family."""
    if needs := needs_of(one):
        return Cause(family=one.program.family, memory=one.memory, needs=needs)
    return Cause(one.program.operation, memory=one.memory)


def _includes(whole: Cause, part: Cause) -> bool:
    is_akin = whole.memory == part.memory and (whole.family == part.family or not part.needs)
    return is_akin and {*part.needs} <= {*whole.needs}


class NeededOptions:
    def __init__(self, repeater: Repeater, legality: Legality, *, thorough: bool) -> None:
        """Unless `thorough`, shrinking goes only as far as the cause needs."""
        self._repeater = repeater
        self._launches = repeater.launches
        self._probes = Probes(repeater.launches, legality)
        self._thorough = thorough
        self._known: dict[tuple[Kind, Cause], Cause] = {}  # before and after it was polished
        self._races: set[Cause] = set()
        self._ending_races: set[Cause] = set()  # that have ended a launch
        self._ending_options: set[tuple[Program, Cause]] = set()  # likewise
        self._lost_launches: Counter[tuple[str, Cause]] = Counter()  # by operation
        self._plain_hangs: list[tuple[Cause, Outcome]] = []

    def note_hangs(self, outcomes: Iterable[Outcome]) -> None:
        """Those of the matrix that need no option, so that no combination proves them again."""
        of_matrix = [one for one in outcomes if not one.job.combination]
        for (kind, cause), members in group(of_matrix).items():
            if kind is Kind.HANG and cause == Cause(cause.calls, memory=cause.memory):
                self._plain_hangs += [(cause, one) for one in members]

    def is_spent(self, job: Job) -> bool:
        """It has the options with which its operation has ended too many launches, or those of a
        race that has ended one: its result would be a matter of luck."""
        if not job.combination:
            return False
        own = _cause(job.combination)
        if any(_includes(own, race) for race in self._ending_races):
            return True
        # A soak may find another fault at another size.
        if own.needs and not self._thorough and (job.program, own) in self._ending_options:
            return True
        return any(
            count >= MOST_RESTARTS and operation == job.program.operation and _includes(own, cause)
            for (operation, cause), count in self._lost_launches.items()
        )

    def explain_all(self, failures: Sequence[Outcome]) -> Iterator[Outcome]:
        """The shortest have the least to shrink, and then stand for the others."""
        failures = sorted(failures, key=lambda one: len(combination_of(one).choices))
        for number, failure in enumerate(failures):
            self._probes.try_all(v for one in failures[number:] for v in self._suspects(one))
            yield self.explain(failure) or failure

    def explain(self, failure: Outcome) -> Outcome | None:
        """Gives a combination's failure its cause. None if it does not happen again."""
        if not failure.job.combination:
            return None
        if (kind := failure.kind) is Kind.HANG and (raced := self._race_behind(failure)):
            return raced
        needed = self._probes.first_failing(self._suspects(failure), kind)
        if not needed and (raced := self.as_race(failure)):
            return raced
        if not (needed := needed or self._investigate(failure)):
            return None
        own, program = _cause(combination_of(needed)), needed.job.program
        cause = self._known[kind, own]
        self._repeater.evidence[kind, cause].others.setdefault(program.name, needed.job)
        if kind in EARLY_ENDS:
            self._lost_launches[program.operation, own] += restart_weight(kind)
            self._ending_options.add((program, own))
        return replace(failure, cause=cause)

    def as_race(self, failure: Outcome, *, has_passed: bool = False) -> Outcome | None:
        """One command that both passes and fails in a launch of its own proves a race.

        Shrinking it would keep options by chance, and so make many findings of one fault.
        """
        one = failure.job.combination
        if not one or not one.concurrency or failure.kind not in KINDS_OF_A_RACE:
            return None
        race = Cause(family=one.program.family, memory=one.memory, origin=Origin.RACE)
        races = [replace(race, needs=needs) for needs in (*zip(one.concurrency), one.concurrency)]
        if not has_passed or self._races.isdisjoint(races):
            if Kind.PASSED not in (kinds := {turn.kind for turn in self._probes.turns_of(one)}):
                return None
            if kinds & KINDS_OF_A_RACE and self._races.isdisjoint(races):
                self._races.add(races[-1])
        if not (cause := next((known for known in races if known in self._races), None)):
            return None
        failure, command = replace(failure, cause=cause), self._launches.launcher.of(failure.job)
        evidence = Evidence(failure, Repeats.AT_TIMES, command)
        self._repeater.evidence.setdefault((failure.kind, cause), evidence)
        if failure.kind in EARLY_ENDS:
            self._ending_races.add(cause)
        return failure

    def _race_behind(self, stall: Outcome) -> Outcome | None:
        """A failure that proves a race in its simplest form. A hang at times is slow to prove."""
        one = combination_of(stall)
        others = [need[0] for need in needs_of(one) if need not in one.concurrency]
        turns = self._probes.turns_of(one.without(others)) if one.concurrency else []
        failure = next((turn for turn in turns if turn.kind in KINDS_OF_A_RACE), None)
        if (raced := failure and self.as_race(failure)) and raced.cause:
            self._ending_races.add(raced.cause)
        return raced

    def _suspects(self, failure: Outcome) -> list[Combination]:
        """The failure with only the options of each known cause that it might have."""
        one = combination_of(failure)
        own = {*_cause(one).needs}
        causes = (cause for kind, cause in self._known if kind is failure.kind)
        fitting = sorted((c for c in causes if own.issuperset(c.needs)), key=lambda c: len(c.needs))
        reduced = {c: one.without(option for option, _ in own.difference(c.needs)) for c in fitting}
        return [variant for cause, variant in reduced.items() if _cause(variant) == cause]

    def _investigate(self, failure: Outcome) -> Outcome | None:
        """Returns it with only the options that it needs, and notes their cause."""
        one, kind, first = combination_of(failure), failure.kind, self._probes.first_failing
        # Shrinking a command that is only slow would take minutes.
        small = replace(failure, job=replace(failure.job, slowness=SMALL))
        if self._thorough and kind is Kind.HANG and not self._repeater.again(small):
            return None
        self._launches.progress.show(f"Shrinking ({kind.value}) {failure.job}")
        options = [option for option, _ in _cause(one).needs]
        # One launch tells both where to start and whether a bystander is being blamed.
        growing = [one.without(options[n:]) for n in range(len(options) + 1)]
        if not (again := first(growing, kind)):
            return None
        if kind is Kind.HANG and self._adopts_plain_hang(again):
            return again
        doubtful = options[: max(0, growing.index(combination_of(again)) - 1)]
        needed = shortest = drop_options(again, doubtful, first)
        if not self._is_confirmed(kind, combination_of(needed)):
            shortest = self._polish(needed)
        cause = _cause(combination_of(shortest))
        if not self._is_confirmed(kind, combination_of(shortest)):
            suspects = [(one, one.case) for one in (shortest, needed, failure)]
            # A command that is only slow takes minutes each time.
            attempts = 1 if kind is Kind.HANG and not one.concurrency else _ATTEMPTS_ALONE
            evidence = self._repeater.confirm(suspects, attempts)
            if evidence.repeats is Repeats.NO and kind is Kind.HANG:
                return None  # a stall that never outlasts the timeout is nothing
            self._repeater.evidence[kind, cause] = evidence
        self._known |= {(kind, cause): cause, (kind, _cause(combination_of(needed))): cause}
        return needed

    def _adopts_plain_hang(self, stall: Outcome) -> bool:
        job, own = stall.job, _cause(combination_of(stall))
        for cause, hang in () if own.needs else self._plain_hangs:
            is_alike = (hang.job.program, hang.job.memory) == (job.program, job.memory)
            if is_alike and hang.job.ranks <= job.ranks and {*hang.calls} & {*stall.calls}:
                self._known[Kind.HANG, own] = cause
                self._repeater.evidence[Kind.HANG, cause] = self._repeater.evidence_for([hang])
                return True
        return False

    def _is_confirmed(self, kind: Kind, one: Combination) -> bool:
        return (kind, _cause(one)) in self._repeater.evidence

    def _polish(self, failure: Outcome) -> Outcome:
        if not self._thorough:  # with a simpler value it may be a finding that is already there
            one, kind = combination_of(failure), failure.kind
            known = [other for other in with_simpler_value(one) if self._is_confirmed(kind, other)]
            return self._probes.first_failing([*known, *on_one_group(one)], kind) or failure
        deadline = self._launches.seconds + _SECONDS_TO_POLISH

        def first_in_time(variants: Sequence[Combination], kind: Kind) -> Outcome | None:
            is_late = self._launches.seconds > deadline
            return None if is_late else self._probes.first_failing(variants, kind)

        return polish(failure, first_in_time)
