"""The rows that follow from a program's options alone, whatever its family."""

from collections.abc import Iterator

from ...model.causes import FORTRAN
from ...model.jobs import SMALL
from ...model.programs import Program
from .collectives import is_collective
from .common import BYTES, COUNTS, EVERY_PAIR, FEW_BYTES, FEW_COUNTS, batch_option, title_of
from .row import Row

_FORTRAN_PAIRS = "-T 2integer,2real,2double_precision --op maxloc,minloc --counts 17"


def row_of_parts(program: Program, ranks: int, whole: bool) -> Row:
    if not program.is_checklist:
        types = "-T short,double" if "type" in program.options else ""
        return Row(title_of(program), "", types, slowness=SMALL)
    # On one rank count a library must not take a rank of the communicator for one of the world.
    is_renumbered = not whole and ranks % 2 and "comm" in program.options
    options = "-i 1 --comm reversed" if is_renumbered else "-i 1"
    if not whole and "windows" in program.options:
        options += " -W 100"  # deep queues take seconds, and the fewest ranks have them
    return Row(title_of(program), options, "" if whole else "--counts 4", slowness=SMALL)


def general_rows(program: Program, whole: bool) -> Iterator[Row]:
    """For any other program: whichever of ops, counts and sizes it has."""
    operation = program.operation.replace("_", " ")
    calls = f"{program.family if program.memory == 'host' else 'xccl'} {operation}"
    options = "-k rotate" if "root-rank" in program.options else batch_option(program)
    has_counts = {"type", "counts"} <= program.options.keys()
    if whole and has_counts and "op" in program.options:
        yield Row(calls, options, EVERY_PAIR)
    if whole and "in_place" in program.traits:
        yield Row(calls, f"-l {options}", COUNTS, "in-place")
    many, few = (COUNTS, FEW_COUNTS) if has_counts else (BYTES, FEW_BYTES)
    yield Row(calls, options, many if whole else few)


def fortran_rows(program: Program) -> Iterator[Row]:
    if program.memory != "host" or "type" not in program.dimensions:
        return
    ops = "--op all" if "op" in program.options else ""
    window = "-w create" if "win-options" in program.options else ""
    yield Row(
        "", f"{batch_option(program)} {window}", f"-T fortran {ops} --counts 17", data=FORTRAN
    )
    if ops and is_collective(program):  # or the common faults of REAL16 would share their finding
        yield Row("", "", _FORTRAN_PAIRS, data=FORTRAN, needs=(("type", "pair"),))
