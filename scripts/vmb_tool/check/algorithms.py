"""`vmb check --algorithms`: the jobs for each algorithm, and what became of each."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..algorithms.offer import FRAMEWORKS, Algorithm, Offer, collective_programs
from ..algorithms.screen import CHECKED, REFUSED, collective_rows, component_rows
from ..launch.jobs import Job, folder_options, memory_options, on_memory
from ..launch.outcomes import FAILURES, FINDINGS, Kind, Outcome
from ..launch.programs import Program
from .causes import SHORT_WAIT

_FELL_BACK = "fell back to another algorithm"


def _rows(
    offer: Offer, algorithm: Algorithm, programs: Sequence[Program], ranks: int, is_fewest: bool
) -> Iterator[tuple[Program, str]]:
    if algorithm.is_component:
        for program in programs:
            if program.family == FRAMEWORKS[algorithm.subject] and program.runner:
                yield from ((program, row) for row in component_rows(program, ranks, is_fewest))
        return
    program = collective_programs(programs)[algorithm.subject]
    setting = offer.family and offer.family.tells_fallback
    refusals = f"--skip-refused={setting}" if setting else "--skip-refused"
    if ranks >= 3 or "neighbors" not in program.traits:  # the default ring needs three
        yield from ((program, f"{refusals} {row}") for row in collective_rows(program))


def plan_algorithm_jobs(
    offer: Offer, programs: Sequence[Program], arguments: Namespace
) -> Iterator[Job]:
    for memory in dict.fromkeys(["host", *arguments.memory]):
        where = on_memory(memory)
        for algorithm in offer.algorithms:
            for ranks in sorted(arguments.ranks):
                is_fewest = ranks == min(arguments.ranks)
                for program, row in _rows(offer, algorithm, programs, ranks, is_fewest):
                    words = [*memory_options(memory), *CHECKED, *row.split()]
                    words += [*folder_options(program, arguments.dir), *arguments.program_options]
                    if program.runs_on(ranks):
                        yield Job(
                            program,
                            ranks,
                            tuple(words),
                            memory,
                            f"{algorithm}{where}",
                            SHORT_WAIT,
                            variables=tuple(offer.variables(algorithm).items()),
                            algorithm=algorithm.name,
                        )


def named_by_algorithm(outcome: Outcome) -> Outcome:
    return replace(outcome, subject=outcome.job.topic) if outcome.kind in FINDINGS else outcome


def summary(offer: Offer, outcomes: Sequence[Outcome]) -> Iterator[str]:
    """A line for each algorithm that did not simply pass, with its cases."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for one in outcomes:
        word = {REFUSED: "refused", _FELL_BACK: "fell back"}.get(one.reason, one.kind.value)
        counts[one.job.topic][word.upper() if one.kind in FAILURES else word] += 1
    others = {topic: words for topic, words in counts.items() if set(words) != {Kind.PASSED.value}}
    yield f"{len(counts) - len(others)} of {len(counts)} passed every case."
    width = max(map(len, others), default=0)
    for topic, words in others.items():
        yield f"{topic:<{width}}  " + ", ".join(f"{n} {word}" for word, n in sorted(words.items()))
    if not (offer.family and offer.family.tells_fallback):
        yield "This library does not tell when it falls back, so a pass may be another algorithm's."
