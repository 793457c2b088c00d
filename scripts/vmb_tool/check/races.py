"""Failures that come and go while groups or threads work side by side.

Shrinking one would keep options by chance, and so make many findings of one fault.
"""

from __future__ import annotations

from dataclasses import replace

from ..combinations.combination import Combination
from ..launch.jobs import on_memory
from ..launch.launcher import Launcher
from ..launch.outcomes import Kind, Outcome
from .confirm import Evidence, Repeats
from .probes import Failure, Probes

# Not a stall, which may be only the load of the machine.
_KINDS = (Kind.WRONG, Kind.ERROR, Kind.CRASH)


def _subject(one: Combination, rivals: str) -> str:
    return f"race in {one.program.family} calls{on_memory(one.memory)} with {rivals}"


class Races:
    def __init__(self, probes: Probes, launcher: Launcher) -> None:
        self.evidence: dict[tuple[Kind, str], Evidence] = {}
        self._probes = probes
        self._launcher = launcher
        self._proven: set[str] = set()

    def join_proven(self, failure: Failure) -> Outcome | None:
        """For a failure whose command has also passed."""
        one, kind = failure.combination, failure.outcome.kind
        subjects = [_subject(one, text) for text in (*one.rivals, " and ".join(one.rivals))]
        subject = next((text for text in subjects if text in self._proven), None)
        if not subject or kind not in _KINDS:
            return None
        outcome = replace(failure.outcome, subject=subject)
        command = outcome.job.command(self._launcher)
        self.evidence.setdefault((kind, subject), Evidence(outcome, Repeats.AT_TIMES, command))
        return outcome

    def explain(self, failure: Failure) -> Outcome | None:
        """One command that both passes and fails in a launch of its own proves a race."""
        one = failure.combination
        if not one.rivals or failure.outcome.kind not in _KINDS:
            return None
        if Kind.PASSED not in (kinds := self._probes.kinds_of(one)):
            return None
        if not (joined := self.join_proven(failure)) and not kinds.isdisjoint(_KINDS):
            self._proven.add(_subject(one, " and ".join(one.rivals)))
        return joined or self.join_proven(failure)
