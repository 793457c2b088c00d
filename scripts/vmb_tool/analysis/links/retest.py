"""Tries slow suspects again: a pair can be slow once through others' traffic."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

from .diagnosis import ROLES, WRONG, Culprit, single_link
from .survey import Link, Survey, limit, slowdown

_RETESTS = 3
_LINKS_OF_A_SUSPECT = 4
_CONTROLS = 5  # within nodes, and between them
_MOST_SUSPECTS = 100  # the worst; more of them are a matter of the network, not of its parts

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


def _slow_again(
    suspect: Culprit, again: Survey, controls: Sequence[Link], first: Survey, factor: float
) -> dict[Link, bool]:
    """Against sound links that ran alone in the same launch, or else against the first survey."""
    metric, figures = suspect.symptom, dict(again.figures(suspect.symptom))
    verdicts = {}
    for link in sorted(suspect.links.keys() & figures.keys()):
        is_local = again.is_local(link)
        alike = [
            figures[one] for one in controls if again.is_local(one) == is_local and one in figures
        ]
        typical = median(alike) if alike else first.typical(metric, factor)[is_local]
        verdicts[link] = slowdown(metric, figures[link], typical) > limit(metric, factor)
    return verdicts


def _still_suspected(suspect: Culprit, verdicts: dict[Link, bool], survey: Survey) -> list[Culprit]:
    """One that is cleared can leave a slow link, which others had only seemed to share."""
    slow = [link for link, is_slow in verdicts.items() if is_slow]
    if 2 * len(slow) > len(verdicts):
        return [suspect]
    return [single_link(survey, suspect.symptom, link, suspect.links[link]) for link in slow]


def _has_as_its_end(owner: Culprit, link: Link, survey: Survey) -> bool:
    names = ((survey.name(rank), survey.hosts[rank]) for rank in link)
    return owner.roles == tuple(role for role, own in zip(ROLES, names) if owner.name in own)


def _with_links_returned(slow: Sequence[Culprit], survey: Survey) -> list[Culprit]:
    """The link of a cleared suspect goes to the culprit at its other end, if there is one."""
    found = [one for one in slow if one.roles]
    for single in (one for one in slow if not one.roles):
        (link,) = single.links
        for number, owner in enumerate(found):
            is_alike = owner.roles and owner.symptom == single.symptom
            if is_alike and _has_as_its_end(owner, link, survey):
                links = {**owner.links, **single.links}
                found[number] = replace(owner, links=links, tested=owner.tested + 1)
                break
        else:
            found.append(single)
    return found


def untried(suspects: Sequence[Culprit]) -> int:
    return max(0, sum(one.symptom != WRONG for one in suspects) - _MOST_SUSPECTS)


def confirmed(
    survey: Survey, suspects: Sequence[Culprit], measure: Measure, factor: float
) -> list[Culprit]:
    """Those that are slow in every retest."""
    slow = [one for one in suspects if one.symptom != WRONG][:_MOST_SUSPECTS]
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
        judged = [(one, _slow_again(one, again, controls, survey, factor)) for one in slow]
        slow = [left for each in judged for left in _still_suspected(*each, survey)]
    return [*(one for one in suspects if one.symptom == WRONG), *_with_links_returned(slow, survey)]
