"""The checked commands that an algorithm must pass."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from ..model.causes import Cause
from ..model.jobs import SMALL, Job, folder_options, memory_options
from ..model.programs import Program
from .algorithms import FRAMEWORKS, Algorithm, Offer, collective_programs
from .matrix import CHECKED_BRIEFLY

# Fewer elements than ranks, odd counts, and more than a segment for each rank.
_COUNTS = "-T int --counts 0,1,17,513,20000,300001"
_FEW_COUNTS = "-T int --counts 1,17,20000"


def _collective_rows(program: Program) -> Iterator[str]:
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


def _component_rows(program: Program, ranks: int, is_fewest: bool) -> Iterator[str]:
    if "sweeps_sizes" in program.traits:
        yield (
            f"--mode all --layout all {_FEW_COUNTS}"
            if is_fewest
            else f"--mode collective --layout all {_FEW_COUNTS}"
        )
    elif program.options.keys() & {"win-options", "window-size"} == {"win-options"} and ranks <= 3:
        ops = "--op all" if "op" in program.options and is_fewest else ""
        types = "int,unsigned,long" if is_fewest else "int"
        for window in ("allocate", "create", "dynamic"):
            yield f"-w {window} -T {types} {ops} --counts 1,2080"


def _rows(
    offer: Offer, algorithm: Algorithm, programs: Sequence[Program], ranks: int, is_fewest: bool
) -> Iterator[tuple[Program, str]]:
    if algorithm.is_component:
        for program in programs:
            if FRAMEWORKS[algorithm.subject] in program.options and program.runner:
                yield from ((program, row) for row in _component_rows(program, ranks, is_fewest))
    elif ranks >= (program := collective_programs(programs)[algorithm.subject]).ranks_by_default:
        refusals = f"--skip-refused{offer.tells_fallback and '='}{offer.tells_fallback}"
        yield from ((program, f"{refusals} {row}") for row in _collective_rows(program))


def screening_jobs(
    offer: Offer, programs: Sequence[Program], arguments: Namespace
) -> Iterator[Job]:
    memories, fewest = dict.fromkeys(["host", *arguments.memory]), min(arguments.ranks)
    for memory, algorithm, ranks in product(memories, offer.algorithms, sorted(arguments.ranks)):
        topic, variables = Cause(str(algorithm), memory=memory), offer.variables(algorithm).items()
        for program, row in _rows(offer, algorithm, programs, ranks, ranks == fewest):
            words = [*memory_options(memory), *CHECKED_BRIEFLY.split(), *row.split()]
            words += [*folder_options(program, arguments.dir), *arguments.program_options]
            if program.runs_on(ranks):
                job = Job(program, ranks, tuple(words), memory, topic, SMALL)
                yield replace(job, variables=tuple(variables), algorithm=algorithm.name)


def tuning_jobs(name: str, program: Program, ranks: int, arguments: Namespace) -> list[Job]:
    """The one that is timed, and then the checks."""
    (memory,), sizes, checked = arguments.memory, ("-m", arguments.sizes), CHECKED_BRIEFLY.split()
    rows = [(*checked, *row.split()) for row in _collective_rows(program)]
    commands = [(*sizes, "--time-limit", "0.02"), (*checked, *sizes), *rows]
    job = Job(program, ranks, memory_options(memory), memory)
    return [
        replace(
            job, arguments=(*job.arguments, *words), slowness=SMALL if n else 1, name=f"{name}-{n}"
        )
        for n, words in enumerate(commands)
    ]
