"""Finds the fewest nodes, ranks and links that explain the bad links, and tries them again."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from .survey import BANDWIDTH, LATENCY, Link, Survey, limit, slowdown

WRONG = "wrong"
_ROLES = ("sender", "receiver")
_MOST_OF_ITS_LINKS = 2 / 3
_PARTNERS_THAT_CONVICT = 3  # of corruption, which tends to strike only now and then
_NEARLY_ALL = 0.9
_RETESTS = 3
_LINKS_OF_A_SUSPECT = 4
_CONTROLS = 5  # within nodes, and between them
_MOST_SUSPECTS = 100  # the worst; more of them are a matter of the network, not of its parts

Measure = Callable[[Sequence[Link], int], Survey]  # the number is the attempt's


@dataclass(frozen=True)
class Culprit:
    symptom: str  # WRONG, or a metric
    name: str
    host: str  # empty for a link, or for everything
    roles: tuple[str, ...]  # sender, receiver or both; none for a link
    links: Mapping[Link, float]  # with their slowdowns
    tested: int

    @property
    def key(self) -> tuple[str, str]:
        return self.name, self.symptom


def with_roles_joined(culprits: Iterable[Culprit]) -> list[Culprit]:
    """After the retest, in which each role has to show on its own."""
    joined: dict[tuple[str, str], Culprit] = {}
    for one in culprits:
        first = joined.setdefault(one.key, one)
        if first.roles != one.roles:
            links, tested = {**first.links, **one.links}, first.tested + one.tested
            joined[one.key] = replace(one, roles=_ROLES, links=links, tested=tested)
    return list(joined.values())


def _slow_links(survey: Survey, metric: str, factor: float) -> dict[Link, float]:
    typical, most = survey.typical(metric, factor), limit(metric, factor)
    ratios = (
        (link, slowdown(metric, figure, typical[survey.is_local(link)]))
        for link, figure in survey.figures(metric)
    )
    return {link: ratio for link, ratio in ratios if ratio > most and survey.is_timed_fairly(link)}


def _owners(
    links: Iterable[Link],
    is_sporadic: bool,
    bad: dict[Link, float],
    owner: Callable[[int], Hashable],
) -> Iterator[tuple[int, tuple[str, ...], dict[Link, float], int]]:
    """Takes from `bad` the links of each owner that has too many, the worst first.

    Gives, for each role, one of its ranks, the role, those links, and how many it has in the role
    that no worse owner has taken.
    """
    tested: Counter[tuple[Hashable, int]] = Counter()
    for a, b in links if bad else ():
        if (first := owner(a)) != (second := owner(b)):
            tested[first, 0] += 1
            tested[second, 1] += 1
    own: dict[tuple[Hashable, int], set[Link]] = defaultdict(set)
    for link in bad:
        for end in (0, 1) if owner(link[0]) != owner(link[1]) else ():
            own[owner(link[end]), end].add(link)

    def convicts(key: tuple[Hashable, int]) -> bool:
        partners = len({owner(link[1 - key[1]]) for link in own[key]})
        has_most = partners > 1 and len(own[key]) >= _MOST_OF_ITS_LINKS * tested[key]
        return has_most or (is_sporadic and partners >= _PARTNERS_THAT_CONVICT)

    for who, _ in sorted(own, key=lambda key: (-len(own[key]) / tested[key], str(key))):
        for end in [end for end in (0, 1) if convicts((who, end))]:
            taken = {link: bad.pop(link) for link in sorted(own[who, end])}
            for link in taken:
                own[owner(link[1 - end]), 1 - end].discard(link)
                tested[owner(link[1 - end]), 1 - end] -= 1
            own[who, end].clear()
            yield next(iter(taken))[end], (_ROLES[end],), taken, tested[who, end]


def _explain(survey: Survey, symptom: str, bad: dict[Link, float]) -> Iterator[Culprit]:
    is_wrong = symptom == WRONG
    tried = (
        [one for one in survey.links() if is_wrong or survey.is_timed_fairly(one)] if bad else []
    )
    if is_wrong and len(tried) > 2 and len(bad) >= _NEARLY_ALL * len(tried):
        yield Culprit(symptom, "the library or the whole network", "", (), bad, len(tried))
        return
    if survey.has_shared_hosts:
        for rank, roles, links, tested in _owners(tried, False, bad, survey.hosts.__getitem__):
            yield Culprit(symptom, survey.hosts[rank], survey.hosts[rank], roles, links, tested)
    for rank, roles, links, tested in _owners(tried, is_wrong, bad, int):
        yield Culprit(symptom, survey.name(rank), survey.hosts[rank], roles, links, tested)
    for link in sorted(bad, key=lambda one: (-bad[one], one)):
        name = f"the link from {survey.name(link[0])} to {survey.name(link[1])}"
        yield Culprit(symptom, name, "", (), {link: bad[link]}, 1)


def corrupting(survey: Survey) -> list[Culprit]:
    return list(_explain(survey, WRONG, dict.fromkeys(survey.wrong_links(), 1.0)))


def diagnose(survey: Survey, factor: float) -> list[Culprit]:
    """A reply crosses the link backwards, so latency has no direction. It is left out for the pairs
    whose bandwidth tells more."""
    narrow = _slow_links(survey, BANDWIDTH, factor)
    late = {
        link: ratio
        for link, ratio in _slow_links(survey, LATENCY, factor).items()
        if link not in narrow and link[::-1] not in narrow
    }
    return [
        *corrupting(survey),
        *_explain(survey, BANDWIDTH, narrow),
        *_explain(survey, LATENCY, late),
    ]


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


def untried(suspects: Sequence[Culprit]) -> int:
    return max(0, sum(one.symptom != WRONG for one in suspects) - _MOST_SUSPECTS)


def confirmed(
    survey: Survey, suspects: Sequence[Culprit], measure: Measure, factor: float
) -> list[Culprit]:
    """Those that are slow in every retest: a pair can be slow once through others' traffic."""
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
        slow = [one for one in slow if _is_slow_again(one, again, controls, survey, factor)]
    return [*(one for one in suspects if one.symptom == WRONG), *slow]
