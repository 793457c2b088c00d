"""`vmb sweep`: programs x rank counts x memory kinds x options, repeated in shuffled order."""

import itertools
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .. import errors
from ..errors import VmbError, note
from ..launch.catalogue import describe_jobs
from ..launch.launcher import choose_launcher
from ..launch.options import add_launch_options, programs_of, start
from ..model.jobs import numbered
from ..model.outcomes import Kind, Outcome, completeness, has_work_left
from ..model.programs import left_out, select
from ..model.stops import ledger_of, stops_among
from ..option_types import Adder
from ..plans.sweep import in_rounds, sweep_jobs
from ..render.findings import reason_text

SUMMARY = "measure programs over sizes, ranks, memory and options"


def add_options(add: Adder) -> None:
    add("names PROGRAM", "a program, a pattern or a family", nargs="+")
    add("-m --sizes SIZES", "as the programs' -m: 1:4M, or 8,4k,1M")
    add("--ranks N,...", "rank counts", "2")
    add(
        "--vary OPTION=A,B",
        "a launch for each value of a program option (on,off for a flag), or of a variable such "
        "as UCX_TLS or env:NAME (inherit leaves it as it is; | parts values that have commas)",
        action="append",
        default=[],
    )
    add("--repeat N", "launch everything N times", "1")
    add_launch_options(add, "600")


def _tell_problems(outcomes: Sequence[Outcome]) -> None:
    for kind in Kind:
        same = [outcome for outcome in outcomes if outcome.kind is kind]
        if same and kind is not Kind.PASSED:
            more = f" and {len(same) - 1} more" if len(same) > 1 else ""
            case = f", {same[0].case}{more}" if same[0].case.fields else ""
            reason = f": {reason_text(same[0])}" if same[0].code or same[0].reason else ""
            note(f"{kind.value}: {same[0].job}{case}{reason}")


def run(arguments: Namespace) -> int:
    programs, launcher = programs_of(arguments), choose_launcher(arguments.launcher)
    planned = sweep_jobs(
        select(programs, arguments.names), arguments, arguments.memory, arguments.vary
    )
    described = describe_jobs(planned)
    lack_ranks = [one for one in described.refused if one.kind is Kind.NOT_RUN]
    if not described.accepted and lack_ranks:
        replace(described, refused=lack_ranks).require_all()
    for _, of_job in itertools.groupby(described.refused, lambda one: one.job):
        _tell_problems(list(of_job))
    if not (jobs := numbered(in_rounds(described.accepted, arguments.repeat))):
        raise VmbError("this build can run none of these launches", errors.UNSUPPORTED)
    if arguments.dry_run:
        return launcher.show(jobs)
    launches = start(arguments, launcher, replace(described, accepted=jobs))
    outcomes: list[Outcome] = []
    for job in jobs:
        ran = list(launches.alone(job))
        launches.progress.clear()
        _tell_problems(ran)
        outcomes += ran
        if stops_among(ran):
            launches.store.out.save_progress(stops_among(outcomes))
    kinds = Counter(one.kind for one in (*lack_ranks, *outcomes))
    outcomes += described.refused
    gaps = left_out(programs, arguments.names, (job.program for job in planned))
    verdict = completeness(outcomes, arguments.memory, gaps)
    ledger = ledger_of(outcomes, verdict.reasons)
    launches.store.out.conclude(ledger, has_work_left=has_work_left(outcomes))
    labels = {kind: "measured" if kind is Kind.PASSED else kind.value for kind in kinds}
    summary = ", ".join(f"{n} {labels[kind]}" for kind, n in kinds.most_common())
    print(*(f"INCOMPLETE: {gap}.\n" for gap in verdict.reasons), sep="", end="")
    print(f"Cases: {summary}. Results are in {arguments.out}")
    fails = any(kinds[kind] for kind in (Kind.WRONG, Kind.ERROR, Kind.CRASH))
    return replace(verdict, fails=fails, hangs=Kind.HANG in kinds).status
