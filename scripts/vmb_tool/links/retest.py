"""Tries suspects again, one link at a time. Wrong data needs no second look."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from statistics import median

from .diagnosis import WRONG, Culprit
from .survey import Link, Survey, limit, slowdown

_RETESTS = 3
_LINKS_OF_A_SUSPECT = 4
_CONTROLS = 5  # within nodes, and between them
MOST_SUSPECTS = 100  # the worst; more of them are a matter of the network, not of its parts

Measure = Callable[[Sequence[Link], int], Survey]  # the number is the attempt's


def _controls(survey: Survey, suspects: Sequence[Culprit]) -> list[Link]:
    bad = {end for one in suspects for link in one.links for end in (link, link[::-1])}
    sound: dict[bool, list[Link]] = {True: [], False: []}
    for link in survey.links():
        if link not in bad and survey.is_timed_fairly(link):
            sound[survey.is_local(link)].append(link)
    return [
        link
        for links in sound.values()
        for link in random.Random(0).sample(links, min(len(links), _CONTROLS))
    ]


def _is_slow_again(
    suspect: Culprit, again: Survey, controls: Sequence[Link], first: Survey, factor: float
) -> bool:
    """Against sound links that ran alone in the same launch, or else against the first survey."""
    metric, figures = suspect.symptom, dict(again.figures(suspect.symptom))
    ratios = []
    for link in suspect.links.keys() & figures.keys():
        is_local = again.is_local(link)
        alike = [
            figures[one] for one in controls if again.is_local(one) == is_local and one in figures
        ]
        ratios.append(
            slowdown(
                metric,
                figures[link],
                median(alike) if alike else first.typical(metric, factor)[is_local],
            )
        )
    return bool(ratios) and median(ratios) > limit(metric, factor)


def confirmed(
    survey: Survey, suspects: Sequence[Culprit], measure: Measure, factor: float
) -> list[Culprit]:
    """Those that are slow in every retest: a pair can be slow once through others' traffic."""
    slow = [one for one in suspects if one.symptom != WRONG][:MOST_SUSPECTS]
    controls = _controls(survey, suspects) if slow else []
    for attempt in range(_RETESTS):
        if not slow:
            break
        dice = random.Random(attempt)
        links = {
            link
            for one in slow
            for link in dice.sample(sorted(one.links), min(len(one.links), _LINKS_OF_A_SUSPECT))
        }
        order = sorted({*links, *controls})
        dice.shuffle(order)
        again = measure(order, attempt)
        slow = [one for one in slow if _is_slow_again(one, again, controls, survey, factor)]
    return [*(one for one in suspects if one.symptom == WRONG), *slow]
