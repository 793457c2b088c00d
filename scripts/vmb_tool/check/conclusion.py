"""Turns the outcomes of a check into findings, a report, files and a status."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

from .. import errors
from ..errors import note
from ..launch.jobs import left_out
from ..launch.launches import Launches
from ..launch.outcomes import (
    EARLY_ENDS,
    FAILURES,
    FINDINGS,
    Kind,
    Outcome,
    has_work_left,
    ledger_of,
    untested_memory,
)
from ..launch.programs import Program
from ..results.secrets import variables_without_secrets, words_without_secrets
from ..results.variables import with_variables
from .confirm import Evidence
from .expectations import Expectation, suggest
from .facts import facts_of
from .findings import FINDINGS_FILE, HEADINGS, KNOWN, Finding, SavedCheck
from .grouping import describe, group
from .junit import write_junit

SUGGESTIONS_FILE = "expect.txt"

Confirm = Callable[[Sequence[Outcome]], Evidence]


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
                evidence = confirm(part) if key[0] in FINDINGS else None
                findings.append(describe(key, part, evidence, known))
    order = [*HEADINGS.values(), KNOWN]
    return sorted(findings, key=lambda finding: order.index(finding.heading))


def _tell_unused(
    expectations: Sequence[Expectation], outcomes: Sequence[Outcome], library: str
) -> None:
    failures = [facts_of(one, library) for one in outcomes if one.kind in FAILURES or one.given_up]
    programs = {one.job.program.name for one in outcomes}
    for line in expectations:
        applies = line.allows("library", library) and any(
            line.allows("program", program) for program in programs
        )
        if applies and not any(line.matches(facts) for facts in failures):
            note(f"{line.place}: this known failure did not occur")


def _print(findings: Sequence[Finding], outcomes: Sequence[Outcome]) -> None:
    for heading in dict.fromkeys(finding.heading for finding in findings):
        print(f"\n{heading}\n{'=' * len(heading)}")
        print("\n\n".join(finding.text() for finding in findings if finding.heading == heading))
    counts = Counter(outcome.kind for outcome in outcomes)
    print("\nCases: " + ", ".join(f"{n} {kind.value}" for kind, n in counts.most_common()) + ".")


def _unaccepted(
    outcomes: Sequence[Outcome], expectations: Sequence[Expectation], library: str
) -> list[Outcome]:
    """Of the cases that were given up, those that would not have been known failures either."""
    kinds = [kind.value for kind in (Kind.NOT_RUN, *EARLY_ENDS)]
    lines = [line for line in expectations if any(line.allows("kind", kind) for kind in kinds)]
    return [
        one
        for one in outcomes
        if one.given_up and not any(line.is_about(facts_of(one, library)) for line in lines)
    ]


def _stopped(outcomes: Sequence[Outcome]) -> list[list[str]]:
    return [
        [
            one.job.program.name,
            one.job.memory,
            one.case.datatype or "",
            one.case.user_op or one.case.op or "",
        ]
        for one in outcomes
        if one.kind in FAILURES and one.result is None and not one.cleared
    ]


def _suggestions(outcomes: Sequence[Outcome], library: str) -> str:
    groups = [members for (kind, _), members in group(outcomes).items() if kind in FAILURES]
    given_up = defaultdict(list)
    for one in outcomes:
        if one.given_up:
            given_up[one.job.program].append(one)
    return suggest([facts_of(one, library) for one in of] for of in (*groups, *given_up.values()))


def _clean_programs(outcomes: Sequence[Outcome]) -> list[str]:
    passed = {one.job.program.name for one in outcomes if one.kind is Kind.PASSED}
    doubtful = (
        one for one in outcomes if one.kind in (*FAILURES, Kind.NOT_RUN) and not one.cleared
    )
    return sorted(passed - {one.job.program.name for one in doubtful})


def _verdict(
    findings: Sequence[Finding], gaps: Sequence[str], untested: Sequence[str]
) -> tuple[str, int]:
    if failures := sum(finding.fails for finding in findings):
        return f"FAILED: {failures} finding(s).", errors.FAILED
    if gaps or untested:
        status = errors.RUNTIME if gaps else errors.UNSUPPORTED
        return f"INCOMPLETE: {'; '.join([*gaps, *untested])}.", status
    known = any(finding.heading == KNOWN for finding in findings)
    return "PASSED, apart from known failures." if known else "PASSED.", errors.OK


@dataclass(frozen=True)
class Conclusion:
    arguments: Namespace
    programs: Sequence[Program]
    expectations: Sequence[Expectation]

    def draw(
        self,
        launches: Launches,
        outcomes: Sequence[Outcome],
        confirm: Confirm,
        variables: dict[str, str],
        summary: Sequence[str] = (),
        doubts: Sequence[str] = (),
    ) -> int:
        """`doubts` are further reasons against a pass."""
        arguments, expectations, out = self.arguments, self.expectations, launches.store.out
        library = launches.library or "unknown MPI library"
        findings = [
            replace(
                finding,
                command=with_variables(finding.command, variables),
                variables=variables_without_secrets(finding.variables),
            )
            for finding in _findings(outcomes, confirm, expectations, library)
        ]
        launches.progress.clear()
        if not arguments.soak:  # which meets a known failure only by chance
            _tell_unused(expectations, outcomes, library)
        print(f"vmb check: {library}", *summary, sep="\n")
        _print(findings, outcomes)

        ran = (one.job.program for one in outcomes)
        ledger = ledger_of(outcomes, [*doubts, *left_out(self.programs, arguments.names, ran)])
        untested, gaps = untested_memory(outcomes, arguments.memory), list(ledger.gaps)
        if unaccepted := _unaccepted(outcomes, expectations, library):
            gaps.append(f"{len(unaccepted)} case(s) were given up, and --expect does not list them")
        launcher = words_without_secrets(launches.launcher.template)
        setup = launches.library or "", launcher, variables, [*gaps, *untested]
        out.write_json(FINDINGS_FILE, asdict(SavedCheck(findings, _stopped(outcomes), *setup)))
        out.write_text(SUGGESTIONS_FILE, _suggestions(outcomes, launches.library or "*"))
        if arguments.junit:
            clean = _clean_programs(outcomes)
            write_junit(arguments.junit, library, findings, clean, [*gaps, *untested])
        ledger = replace(ledger, gaps=[*ledger.gaps, *untested])
        soaked = max(arguments.soak, launches.seconds) if arguments.soak else 0
        out.conclude(ledger, has_work_left=has_work_left(outcomes), seconds=soaked)
        verdict, status = _verdict(findings, gaps, untested)
        print(f"{verdict} Details are in {arguments.out}")
        return status
