"""The rows that --large adds."""

from collections.abc import Iterator

from ...model.programs import Program
from .common import FEW_COUNTS, batch_option, is_plain
from .row import Row

_PAST_2_GIB = "-T int --counts 536870928"  # the bytes overflow an int
_PAST_INT_MAX = "-T uint8_t --counts 2147483712"  # and so does the count
_LARGE_OPERATIONS = ("put", "get", "accumulate", "ping_pong", "bcast", "allreduce")
_IO_MODES = ("independent", "collective", "nonblocking")


def large_rows(program: Program) -> Iterator[tuple[int, Row]]:
    """With their rank counts: every rank holds several such buffers."""
    if program.operation in _LARGE_OPERATIONS and is_plain(program) and not batch_option(program):
        for selection in (_PAST_2_GIB, _PAST_INT_MAX):
            yield 2, Row("transfers past 2 GiB", "", selection)
        if "target-disp" in program.options:
            yield 2, Row("displacements past 2^31", "--target-disp 2147483712", FEW_COUNTS)
    elif "sweeps_sizes" in program.traits:
        for mode in _IO_MODES:
            calls = f"{mode} file {program.operation}s past 2 GiB"
            yield 1, Row(calls, f"--mode {mode} --access at", _PAST_2_GIB)
    elif "sweeps_offsets" in program.traits and "fortran" not in program.traits:
        yield 2, Row("a view at the end of a 2 GiB file", "--offset none --dense")
