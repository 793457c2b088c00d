"""Rules on the early ends of a job that runs on its own: which case did it, and is it a hang?"""

from __future__ import annotations

from ..launch.outcomes import EARLY_ENDS, Kind, Outcome
from ..launch.restarts import Referee
from .confirm import Confirmer, Repeats, stalls_alike
from .grouping import subject_of


class Tracing(Referee):
    """A job that has ended one launch tends to end more, so its later launches are hasty.

    A stall in those is a hang only if it is like one that outlasted the whole timeout, or does so
    itself when it is tried again.
    """

    def __init__(
        self, confirmer: Confirmer, traced: set[tuple[Kind, str]], earlier: Outcome | None
    ) -> None:
        """`traced` has the kinds of early end that are already known to happen alone.

        `earlier` is how the job ended a shared launch.
        """
        self._confirmer = confirmer
        self._traced = traced
        self._hangs = [earlier] if earlier and earlier.kind is Kind.HANG else []
        self._is_slow = False
        self.hasty = earlier is not None and earlier.kind in EARLY_ENDS

    def review(self, ending: Outcome) -> Outcome | None:
        if ending.kind not in EARLY_ENDS:
            return ending
        is_stall = self.hasty and ending.kind is Kind.HANG
        ruling = self._judge_stall(ending) if is_stall else self._trace(ending)
        self._is_slow |= ruling is None
        self.hasty = not self._is_slow
        if ruling and ruling.kind is Kind.HANG:
            self._hangs.append(ruling)
        return ruling

    def _judge_stall(self, stall: Outcome) -> Outcome | None:
        if hang := next((hang for hang in self._hangs if stalls_alike(stall, hang)), None):
            return self._trace(hang if hang.case == stall.case else stall)
        evidence = self._confirmer.blame(stall, is_sure=False)
        is_later = evidence.outcome.case.number > stall.case.number  # its turn will come
        return None if evidence.repeats is Repeats.NO or is_later else evidence.outcome

    def _trace(self, ending: Outcome) -> Outcome:
        if (ending.kind, subject_of(ending)) in self._traced:
            return ending
        evidence = self._confirmer.blame(ending)
        if evidence.repeats is not Repeats.ALONE:
            return ending
        self._traced.add((evidence.outcome.kind, subject_of(evidence.outcome)))
        return evidence.outcome
