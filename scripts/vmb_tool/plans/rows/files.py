"""The rows of MPI-IO."""

from collections.abc import Iterator

from ...model.jobs import SMALL
from ...model.programs import Program
from .common import FEW_COUNTS
from .row import Row


def file_rows(program: Program, whole: bool) -> Iterator[Row]:
    if "sweeps_sizes" in program.traits:
        options = f"--mode all --layout all {'--access all' if whole else ''}"
        yield Row(f"file {program.operation}s", options, FEW_COUNTS)
        if whole:  # a library that locks the file has other code for each call
            options = "--atomic --mode every --access all"
            yield Row("", options, "-T int --counts 20001", needs=(("atomic", ""),))
            for name, derived in (("ddt", "-D"), ("filetype", "--filetype")):
                options = f"{derived} vect:50:21 --mode every --access all"
                yield Row("", options, "-T int --counts 1000", needs=((name, "vect"),))
    elif whole:
        binding = next((name for name in ("ilp64", "fortran") if name in program.traits), "")
        through = binding and f" through {binding}"
        yield Row(f"file offsets{through}", "--access all --mode all")
        if binding != "fortran":  # its integers are C's
            yield Row(f"file queries{through}", "--offset none --queries", slowness=SMALL)
