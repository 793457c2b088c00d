"""Finds the fewest nodes, ranks and links that explain the bad links."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from .survey import BANDWIDTH, LATENCY, Link, Survey, limit, slowdown

WRONG = "wrong"
ROLES = ("sender", "receiver")
_MOST_OF_ITS_LINKS = 2 / 3
_PARTNERS_THAT_CONVICT = 3  # of corruption, which tends to strike only now and then
_NEARLY_ALL = 0.9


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
            joined[one.key] = replace(one, roles=ROLES, links=links, tested=tested)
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
            yield next(iter(taken))[end], (ROLES[end],), taken, tested[who, end]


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
        yield single_link(survey, symptom, link, bad[link])


def single_link(survey: Survey, symptom: str, link: Link, ratio: float) -> Culprit:
    name = f"the link from {survey.name(link[0])} to {survey.name(link[1])}"
    return Culprit(symptom, name, "", (), {link: ratio}, 1)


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
