"""`vmb check`: runs the validation matrix and lists its distinct findings."""

from __future__ import annotations

import os
import shlex
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .. import errors
from ..errors import VmbError, note
from ..launch.jobs import Case, Job, describe_plan, list_cases
from ..launch.launcher import choose_launcher
from ..launch.programs import Program, select
from ..launch.progress import Progress
from ..launch.runner import FAILURES, GAVE_UP, Kind, Outcome, Runner
from ..launch.store import Store
from .confirm import Confirmer, Evidence, Repeats
from .expectations import Expectation, read_expectations, suggest
from .facts import facts_of
from .findings import FINDINGS_FILE, HEADINGS, KNOWN, Finding, save_findings
from .grouping import describe, group, subject_of
from .junit import write_junit
from .matrix import plan_jobs

_MOST_RESTARTS = 10
_SUGGESTIONS_FILE = "expect.txt"


def _run_job(runner: Runner, name: str, job: Job, traced: set[tuple[Kind, str]]) -> list[Outcome]:
    """`traced` has the kinds of early end that are already known to happen alone."""
    try:
        cases = list_cases(job)
    except VmbError as error:
        if error.status != errors.UNSUPPORTED:
            raise
        return [Outcome(job, [], 0, Case(None, None, 0), Kind.UNSUPPORTED, reason=str(error))]
    outcomes = list(runner.run(name, job, cases))
    for index, one in enumerate(outcomes):
        if one.kind in FAILURES and not one.result and (one.kind, subject_of(one)) not in traced:
            evidence = Confirmer(runner).blame(one)
            if evidence.repeats is Repeats.ALONE:
                blamed = replace(evidence.outcome, job=job, job_cases=cases, skipped=one.skipped)
                outcomes[index] = blamed
                traced.add((blamed.kind, subject_of(blamed)))
    return outcomes


def _run_matrix(runner: Runner, jobs: Sequence[Job]) -> list[Outcome]:
    progress = Progress(len(jobs))
    outcomes = []
    traced: set[tuple[Kind, str]] = set()
    for number, job in enumerate(jobs, 1):
        progress.start(str(job))
        before = runner.store.launches_made
        outcomes += _run_job(runner, f"{number:04}-{job.program.name}", job, traced)
        progress.finish(replayed=runner.store.launches_made == before)
    return outcomes


def _evidence(runner: Runner, kind: Kind, outcomes: Sequence[Outcome]) -> Evidence | None:
    return Confirmer(runner).confirm(outcomes) if kind in (*FAILURES, Kind.WARNING) else None


def _findings(
    runner: Runner, outcomes: Sequence[Outcome], expectations: Sequence[Expectation]
) -> list[Finding]:
    """Expectations apply case by case, so that a new failure cannot hide in a known finding."""
    library = runner.library or ""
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
                findings.append(describe(key, part, _evidence(runner, key[0], part), known))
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


def _save(runner: Runner, findings: Sequence[Finding], outcomes: Sequence[Outcome]) -> None:
    stopped = [
        [
            one.job.program.name,
            one.job.memory,
            one.case.datatype or "",
            one.case.user_op or one.case.op or "",
        ]
        for one in outcomes
        if one.kind in FAILURES and one.result is None
    ]
    save_findings(runner.store.folder / FINDINGS_FILE, findings, stopped)
    failing = [members for (kind, _), members in group(outcomes).items() if kind in FAILURES]
    library = runner.library or "*"
    text = suggest([facts_of(one, library) for one in members] for members in failing)
    (runner.store.folder / _SUGGESTIONS_FILE).write_text(text, encoding="utf-8")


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
    store = Store(arguments.out, describe_plan("check", jobs, launcher))
    runner = Runner(store, launcher, arguments.timeout, _MOST_RESTARTS)
    outcomes = _run_matrix(runner, jobs)
    findings = _findings(runner, outcomes, expectations)
    library = runner.library or "unknown MPI library"
    _tell_unused(expectations, outcomes, library)
    _print(findings, outcomes, library)
    _save(runner, findings, outcomes)
    if arguments.junit:
        passed = {one.job.program.name for one in outcomes if one.kind is Kind.PASSED}
        failed = {one.job.program.name for one in outcomes if one.kind in FAILURES}
        write_junit(arguments.junit, library, findings, sorted(passed - failed))
    verdict, status = _verdict(findings, outcomes)
    print(f"{verdict} Details are in {arguments.out}")
    return status
