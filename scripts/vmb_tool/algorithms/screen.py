"""The checked commands that an algorithm must pass, and a quick way to run them."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..launch.jobs import Job
from ..launch.launches import Launches
from ..launch.outcomes import FAILURES, Kind, Outcome
from ..launch.programs import Program
from ..launch.restarts import give_up

CHECKED = ("-c", "--keep-going", "-i", "2", "-x", "1")
REFUSED = "refused: outside the algorithm's precondition"
_OPENING_CALLS = {"MPI_Win_create", "MPI_Win_allocate", "MPI_Win_create_dynamic", "MPI_File_open"}

# Fewer elements than ranks, odd counts, and more than a segment for each rank.
_COUNTS = "-T int --counts 0,1,17,513,20000,300001"
_FEW_COUNTS = "-T int --counts 1,17,20000"


def collective_rows(program: Program) -> Iterator[str]:
    """Those that can damage the heap come last."""
    root = "-k rotate" if "root-rank" in program.options else ""
    if "no_data" in program.traits:
        yield ""
        return
    yield f"{root} {_COUNTS}"
    if "in_place" in program.traits:
        yield f"{root} -l {_FEW_COUNTS}"
    if "uneven" in program.options:
        yield f"{root} --uneven {_FEW_COUNTS}"
    if "reduces" in program.traits:
        yield f"{root} --user-op matmul --counts 1,4,35,20000"
        yield f"{root} --user-op gapped --counts 4,35,20000"
    else:
        yield f"{root} -D vect:5:3 -T int --counts 100,30000"
        yield f"{root} -D cont --ddt-on mixed -T int --counts 100,30000"


def component_rows(program: Program, ranks: int, is_fewest: bool) -> Iterator[str]:
    if "sweeps_sizes" in program.traits:
        yield (
            f"--mode all --layout all {_FEW_COUNTS}"
            if is_fewest
            else f"--mode collective --layout all {_FEW_COUNTS}"
        )
    elif program.family == "one-sided" and "window-size" not in program.options and ranks <= 3:
        ops = "--op all" if "op" in program.options and is_fewest else ""
        types = "int,unsigned,long" if is_fewest else "int"
        for window in ("allocate", "create", "dynamic"):
            yield f"-w {window} -T {types} {ops} --counts 1,2080"


def _as_refusal(ending: Outcome) -> Outcome:
    """A component refuses a window or a file by failing to open it. A forced barrier can refuse the
    library's own call, in MPI_Finalize."""
    cannot_open = ending.kind is Kind.ERROR and not _OPENING_CALLS.isdisjoint(ending.calls)
    at_end = "MPI_Finalize" in ending.calls and "MPI_ERR_UNSUPPORTED_OPERATION" in ending.reason
    if cannot_open or at_end or (ending.kind is Kind.UNSUPPORTED and ending.calls):
        return replace(ending, kind=Kind.UNSUPPORTED, reason=REFUSED)
    return ending


def screen(launches: Launches, jobs: Sequence[Job]) -> Iterator[Outcome]:
    """The jobs share a launch, and so an algorithm, which is to blame whichever of them fails.

    A job that ends the launch gets no second one.
    """
    while jobs:
        account = launches.shared(jobs)
        if account.interrupted:
            continue
        begun = max(account.steps_begun, 1)
        for step, job in enumerate(jobs[:begun]):
            recorded = account.recorded(step)
            yield from recorded
            ends_launch = step + 1 == begun and not account.ended_well
            if ends_launch or len(recorded) < len(job.cases):
                ending = _as_refusal(account.ending(step))
                rest = job.cases[len(recorded) + 1 :]
                lost = give_up(job, ending.case)
                yield ending
                yield from (
                    replace(lost if ending.kind in FAILURES else ending, case=one) for one in rest
                )
        jobs = jobs[begun:] if any(account.runs) else ()


def by_launch(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    return (list(batch) for _, batch in itertools.groupby(jobs, lambda job: job.launch_kind))
