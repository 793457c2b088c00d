"""What `vmb check` runs. The commands follow from what the catalogue says of a program."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence

from ..model.causes import Cause
from ..model.jobs import Job, folder_options, memory_options
from ..model.programs import Program
from .rows.collectives import collective_rows, is_collective
from .rows.depth import long_rows
from .rows.files import file_rows
from .rows.general import fortran_rows, general_rows, row_of_parts
from .rows.large import large_rows
from .rows.messages import partitioned_rows, point_to_point_rows
from .rows.one_sided import one_sided_rows, rows_on_every_window
from .rows.row import Row

CHECKED_BRIEFLY = "-c --keep-going -i 2 -x 1"
_START_UP = "init"  # an operation without buffers
_LARGE_SLOWNESS = 15


def _rows(program: Program, ranks: int, whole: bool) -> Iterable[Row]:
    """A program gets the rows that its options allow, whatever its family is called."""
    if program.operation == _START_UP:
        return [Row("start-up")]
    if program.parts:
        return [row_of_parts(program, ranks, whole)]
    if "windows" in program.options:
        return rows_on_every_window(program, ranks, whole)
    if program.memory != "host":
        return general_rows(program, whole)
    if "via" in program.options:
        return [
            Row(f"all pairs by {via}", f"-W 3 --rounds 2 --via {via}", "-m 8,65540")
            for via in (("send", "put", "get", "accumulate") if whole else ("send",))
        ]
    if "win-options" in program.options:
        return one_sided_rows(program, ranks, whole)
    if is_collective(program):
        return collective_rows(program, ranks, whole)
    if "access" in program.options:
        return file_rows(program, whole)
    if "partitions" in program.options:
        return partitioned_rows(ranks, whole)
    if "buffer-num" in program.options:
        return point_to_point_rows(program, whole)
    return general_rows(program, whole)


def _jobs_of(program: Program, memory: str, arguments: Namespace) -> Iterator[Job]:
    folder = folder_options(program, arguments.dir)

    def job(ranks: int, row: Row, common: str, slowness: float) -> Job:
        options = (*f"{common} {row.options}".split(), *folder, *arguments.program_options)
        words = (*memory_options(memory), *options, *row.selection.split())
        family = "" if row.calls else program.family
        topic = Cause(row.calls, family, memory, row.variant, row.windows, "", row.data, row.needs)
        return Job(program, ranks, words, memory, topic, slowness)

    fewest = program.ranks_by_default
    counts = [n for n in sorted(arguments.ranks) if n >= fewest and program.runs_on(n)]
    for ranks in counts:
        rows = list(_rows(program, ranks, whole=ranks == counts[0]))
        if rows and ranks == counts[0]:
            rows += [*fortran_rows(program), *long_rows(program, rows[0])]
        for row in rows:
            yield job(ranks, row, CHECKED_BRIEFLY, row.slowness)
    if arguments.large:
        for ranks, row in large_rows(program):
            yield job(ranks, row, "-c --keep-going -i 1 -x 0", _LARGE_SLOWNESS)


def programs_by_memory(
    programs: Sequence[Program], arguments: Namespace
) -> dict[str, list[Program]]:
    found: dict[str, list[Program]] = {kind: [] for kind in ("host", *arguments.memory)}
    for program in programs:
        for kind in program.memory_kinds(("host", *arguments.memory)):
            found.setdefault(kind, []).append(program)
    return found


def matrix_jobs(programs: Sequence[Program], arguments: Namespace) -> list[Job]:
    return [
        job
        for memory, members in programs_by_memory(programs, arguments).items()
        for program in members
        if memory == "host" or program.operation != _START_UP
        for job in _jobs_of(program, memory, arguments)
    ]
