"""Makes surveys or reads saved ones, and adds up whom they name."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ... import errors
from ...errors import VmbError
from ...launch.launches import Launches
from ...model.folder import CONFIRMATION_PREFIX
from ...model.jobs import Job
from ...model.loading import ResultSet
from ...model.outcomes import Kind, Verdict
from ...model.records import parse_records, read_text
from ...model.stops import UNEXPLAINED
from .diagnosis import Culprit, corrupting, diagnose, with_roles_joined
from .retest import confirmed, untried
from .survey import Link, Survey

_MOST_NAMED = 20
_STATUS_OF_ENDING = {
    Kind.UNSUPPORTED: errors.UNSUPPORTED,
    Kind.HANG: errors.TIMEOUT,
    Kind.NOT_RUN: errors.RUNTIME,
}


@dataclass
class Tally:
    """By the way of testing, which is the kind of call and of memory."""

    factor: float
    known_gaps: Sequence[str] = ()
    firsts: dict[str, Survey] = field(default_factory=dict)
    surveys: Counter[str] = field(default_factory=Counter)
    culprits: dict[tuple[str, tuple[str, str]], list[Culprit]] = field(default_factory=dict)
    cleared: int = 0
    untried: int = 0
    oversubscribed: set[str] = field(default_factory=set)
    is_unchecked: bool = False

    def add(self, way: str, survey: Survey, named: Sequence[Culprit]) -> None:
        self.firsts.setdefault(way, survey)
        self.surveys[way] += 1
        self.oversubscribed |= survey.oversubscribed
        self.is_unchecked |= not survey.is_checked
        self.blame(way, named)

    def blame(self, way: str, named: Sequence[Culprit]) -> None:
        for one in with_roles_joined(named):
            self.culprits.setdefault((way, one.key), []).append(one)

    @property
    def verdict(self) -> Verdict:
        crowded = ", ".join(sorted(self.oversubscribed)[:_MOST_NAMED])
        reasons = {
            "a survey ran without -c, so its data was not checked": self.is_unchecked,
            f"speed was not judged where ranks outnumber their CPUs: {crowded}": crowded,
            f"{self.untried} milder suspect(s) were not retested": self.untried,
        }
        gaps = [*self.known_gaps, *(reason for reason, holds in reasons.items() if holds)]
        return Verdict(fails=bool(self.culprits), gaps=gaps)

    @property
    def hosts(self) -> list[str]:
        return sorted({seen[0].host for seen in self.culprits.values()} - {""})


def _survey(launches: Launches, job: Job, name: str, *more: str) -> list[Survey]:
    """The last is whole. Any before it were cut off when vmb was stopped."""
    launches.progress.show(f"{name}: {job}")
    job = replace(job, arguments=(*job.arguments, *more), name=name)
    *_, account = accounts = list(launches.attempts(job))
    if len(account.results(0)) == len(job.cases) and account.ended_well:
        return [Survey(run) for one in accounts if (run := one.runs[0]) and run.links]
    ending = account.ending(0)
    launches.progress.clear()
    raise VmbError(
        f"{name} ended early: {ending.reason}", _STATUS_OF_ENDING.get(ending.kind, errors.FAILED)
    )


def _further_corruption(others: Sequence[Survey], known: set[Link]) -> list[Culprit]:
    """Wrong data counts wherever it was seen, since it may not come again."""
    found = (one for survey in others for one in corrupting(survey))
    return list({one.key: one for one in found if not one.links.keys() <= known}.values())


def examine(
    launches: Launches, job: Job, way: str, turn: int, pairing: Sequence[str], tally: Tally
) -> None:
    name = f"{job.name}-{turn}"
    *others, survey = _survey(launches, job, name, *pairing, "--seed", str(turn))

    def measure(links: Sequence[Link], attempt: int) -> Survey:
        listed = ",".join(f"{a}:{b}" for a, b in links)
        retest = f"{CONFIRMATION_PREFIX}{name}-{attempt + 1}"
        others.extend(_survey(launches, job, retest, "--links", listed))
        return others[-1]

    suspects = diagnose(survey, tally.factor)
    named = confirmed(survey, suspects, measure, tally.factor)
    tally.untried += untried(suspects)
    kept = {(one.key, one.roles) for one in named}
    tally.cleared += sum((one.key, one.roles) not in kept for one in suspects) - untried(suspects)
    tally.add(way, survey, [*named, *_further_corruption(others, survey.wrong_links())])


def tally_records(results: ResultSet, factor: float) -> Tally:
    """Without a retest."""
    surveys = [Survey(run) for run in results.runs if run.links]
    gaps = [*results.gaps, *(str(stop) for stop in results.stops if stop.kind != UNEXPLAINED)]
    tally = Tally(factor, gaps)
    for survey in surveys:
        if survey.run.end or gaps:
            tally.add(survey.via, survey, diagnose(survey, factor))
        else:  # a stop cut it off, and the command that resumed made it again
            tally.blame(survey.via, corrupting(survey))
    known = {link for survey in surveys for link in survey.wrong_links()}
    for path in results.confirmations:
        runs = parse_records(read_text(path), path).runs
        for again in (Survey(run) for run in runs if run.links):
            tally.blame(again.via, _further_corruption([again], known))
    return tally
