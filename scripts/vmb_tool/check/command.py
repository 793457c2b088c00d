"""`vmb check`: runs the validation matrix and lists its distinct findings."""

from __future__ import annotations

import os
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from .. import errors
from ..errors import VmbError, note
from ..launch.cases import describe_jobs
from ..launch.jobs import Job, describe_plan, numbered
from ..launch.launcher import choose_launcher
from ..launch.launches import Launches
from ..launch.outcomes import FAILURES, Kind, Outcome, stops_among
from ..launch.programs import Program, select
from ..launch.progress import Progress
from ..launch.restarts import GAVE_UP
from ..launch.store import Store
from ..results.stops import save_stops
from ..results.variables import with_variables
from .confirm import Confirmer, Evidence, Repeats
from .expectations import Expectation, read_expectations, suggest
from .facts import facts_of
from .findings import HEADINGS, KNOWN, Finding, SavedCheck, save_findings
from .grouping import describe, group
from .junit import write_junit
from .matrix import plan_jobs
from .sharing import Sharing
from .strays import Strays

_SUGGESTIONS_FILE = "expect.txt"
_WORTH_REPEATING = (*FAILURES, Kind.WARNING)

Confirm = Callable[[Sequence[Outcome]], Evidence]


def _run_matrix(launches: Launches, jobs: Sequence[Job]) -> tuple[list[Outcome], Confirm]:
    confirmer = Confirmer(launches)
    sharing = Sharing(launches, confirmer)
    sharing.run(jobs)
    launches.progress.show("Repeating each finding in a fresh process")
    while True:
        outcomes = [outcome for job in jobs for outcome in sharing.outcomes[job]]
        # A finding that no fresh process repeats may be the work of other commands.
        doubted = [
            one.job
            for (kind, _), members in group(outcomes).items()
            if kind in _WORTH_REPEATING and confirmer.confirm(members).repeats is Repeats.NO
            for one in members
        ]
        if not sharing.isolate(doubted):
            break
    strays = Strays(launches, sharing.outcomes)

    def confirm(members: Sequence[Outcome]) -> Evidence:
        first = members[0]
        return strays.evidence.get((first.kind, first.subject)) or confirmer.confirm(members)

    return [*outcomes, *strays.trace(sharing.sightings)], confirm


def _findings(
    outcomes: Sequence[Outcome], confirm: Confirm, expectations: Sequence[Expectation], library: str
) -> list[Finding]:
    """Expectations apply case by case, so that a new failure cannot hide in a known finding."""
    findings = []
    for key, members in group(outcomes).items():
        split: dict[bool, list[Outcome]] = {False: [], True: []}
        for one in members:
            known = one.kind in FAILURES and any(
                line.matches(facts_of(one, library)) for line in expectations
            )
            split[known].append(one)
        for known, part in split.items():
            if part:
                evidence = confirm(part) if key[0] in _WORTH_REPEATING else None
                findings.append(describe(key, part, evidence, known))
    order = [*HEADINGS.values(), KNOWN]
    return sorted(findings, key=lambda finding: order.index(finding.heading))


def _tell_unused(
    expectations: Sequence[Expectation], outcomes: Sequence[Outcome], library: str
) -> None:
    failures = [facts_of(one, library) for one in outcomes if one.kind in FAILURES]
    programs = {one.job.program.name for one in outcomes}
    for line in expectations:
        applies = line.allows("library", library) and any(
            line.allows("program", program) for program in programs
        )
        if applies and not any(line.matches(facts) for facts in failures):
            note(f"{line.place}: this known failure did not occur")


def _print(findings: Sequence[Finding], outcomes: Sequence[Outcome], library: str) -> None:
    print(f"vmb check: {library}")
    for heading in dict.fromkeys(finding.heading for finding in findings):
        print(f"\n{heading}\n{'=' * len(heading)}")
        print("\n\n".join(finding.text() for finding in findings if finding.heading == heading))
    counts = Counter(outcome.kind for outcome in outcomes)
    print("\nCases: " + ", ".join(f"{n} {kind.value}" for kind, n in counts.most_common()) + ".")


def _save(
    launches: Launches,
    findings: list[Finding],
    outcomes: Sequence[Outcome],
    variables: dict[str, str],
) -> None:
    stopped = [
        [
            one.job.program.name,
            one.job.memory,
            one.case.datatype or "",
            one.case.user_op or one.case.op or "",
        ]
        for one in outcomes
        if one.kind in FAILURES and one.result is None and not one.cleared
    ]
    setup = launches.library or "", launches.launcher.template, variables
    save_findings(launches.store.folder, SavedCheck(findings, stopped, *setup))
    is_whole = all(one.kind is not Kind.NOT_RUN for one in outcomes)
    save_stops(launches.store.folder, stops_among(outcomes), is_whole=is_whole)
    failing = [members for (kind, _), members in group(outcomes).items() if kind in FAILURES]
    library = launches.library or "*"
    text = suggest([facts_of(one, library) for one in members] for members in failing)
    (launches.store.folder / _SUGGESTIONS_FILE).write_text(text, encoding="utf-8")


def _verdict(findings: Sequence[Finding], outcomes: Sequence[Outcome]) -> tuple[str, int]:
    if failures := sum(finding.fails for finding in findings):
        return f"FAILED: {failures} finding(s).", errors.FAILED
    if any(one.kind is Kind.NOT_RUN and one.reason != GAVE_UP for one in outcomes):
        return "INCOMPLETE: some cases could not be run.", errors.RUNTIME
    checked = {one.job.memory for one in outcomes if one.kind is not Kind.UNSUPPORTED}
    if unchecked := sorted({one.job.memory for one in outcomes} - checked):
        return f"INCOMPLETE: nothing ran on {', '.join(unchecked)} memory.", errors.UNSUPPORTED
    known = any(finding.heading == KNOWN for finding in findings)
    return "PASSED, apart from known failures." if known else "PASSED.", errors.OK


def check(arguments: Namespace, programs: Sequence[Program]) -> int:
    expectations = read_expectations(arguments.expect) if arguments.expect else []
    if arguments.junit and not arguments.junit.parent.is_dir():
        raise VmbError(f"--junit {arguments.junit}: its folder does not exist")
    jobs = plan_jobs(select(programs, arguments.names) if arguments.names else programs, arguments)
    if not jobs:
        raise VmbError("these programs have nothing to check on these rank counts")
    launcher = choose_launcher(arguments.launcher, oversubscribe=True)
    if arguments.dry_run:
        print("\n".join(shlex.join(job.command(launcher)) for job in jobs))
        return errors.OK
    launcher.require_installed()
    # Open MPI 4 otherwise idles for a second or two after every launch that fails.
    os.environ.setdefault("OMPI_MCA_odls_base_sigkill_timeout", "0")
    described = describe_jobs(numbered(jobs))
    store = Store(arguments.out, describe_plan("check", jobs, launcher, described.variables))
    launches = Launches(store, launcher, arguments.timeout, Progress(described.accepted))
    outcomes, confirm = _run_matrix(launches, described.accepted)
    outcomes += described.refused
    library = launches.library or "unknown MPI library"
    findings = [
        replace(finding, command=with_variables(finding.command, described.variables))
        for finding in _findings(outcomes, confirm, expectations, library)
    ]
    launches.progress.clear()
    _tell_unused(expectations, outcomes, library)
    _print(findings, outcomes, library)
    _save(launches, findings, outcomes, described.variables)
    if arguments.junit:
        passed = {one.job.program.name for one in outcomes if one.kind is Kind.PASSED}
        failed = {
            one.job.program.name for one in outcomes if one.kind in FAILURES and not one.cleared
        }
        write_junit(arguments.junit, library, findings, sorted(passed - failed))
    verdict, status = _verdict(findings, outcomes)
    print(f"{verdict} Details are in {arguments.out}")
    return status
