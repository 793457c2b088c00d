"""The rows of MPI's collectives."""

from collections.abc import Iterator

from ...model.jobs import SMALL
from ...model.programs import Program
from .common import BYTES, COUNTS, EVERY_PAIR, FEW_BYTES, FEW_COUNTS, LARGE_VECTOR, derived_rows
from .row import Row

_EVERY_TURN = "-T int --counts 3,5,9,17"  # --uneven moves its empty block on as the count doubles
_USER_OPS = "--user-op all --counts 4,35,20000"
_WRAPPING = "-T uint8_t,uint16_t,unsigned --op sum,prod --counts 1,17,513"

# One operation for each way in which a collective hands a datatype to its algorithms.
_DERIVED_COLLECTIVES = ("bcast", "allgather", "gather", "alltoallw")

_RARER_COMMS = ("idup", "create_group", "merged", "merged_high")  # than those that are combined


def is_collective(program: Program) -> bool:
    """One of MPI's, whose algorithm can be forced."""
    return "skip-refused" in program.options


def _reduction(operation: str, root: str, blocking: bool, whole: bool) -> Iterator[Row]:
    if whole:
        yield Row(operation, root, EVERY_PAIR if blocking else "-T every --op all --counts 17")
        yield Row(operation, f"-l {root}", COUNTS, "in-place")
    yield Row(operation, root, COUNTS if whole else FEW_COUNTS)
    if whole or blocking:
        yield Row(operation, root, _USER_OPS)
    if whole and blocking and operation == "allreduce":
        yield Row(operation, "--wrap", _WRAPPING)


def _freeing_rows(program: Program) -> Iterator[Row]:
    """Where libraries crash in every operation, one stands for all."""
    is_sample = program.operation == "allreduce"
    objects = {"comm": "-T int --counts 4"} if is_sample else {}
    if "no_data" not in program.traits and (is_sample or "nonblocking" in program.traits):
        objects["datatype"] = "-D vect:5:3 -m 40,131072"
        if "reduces" in program.traits:
            objects |= dict.fromkeys(("datatype", "op"), "--user-op matmul --counts 48,12000")
    for name, data in objects.items():
        yield Row("", f"--free-early {name}", data, slowness=SMALL, needs=(("free-early", name),))


def collective_rows(program: Program, ranks: int, whole: bool) -> Iterator[Row]:
    operation, traits = program.operation, program.traits
    persistent = "persistent" in traits
    blocking = not persistent and "nonblocking" not in traits
    # Libraries mostly share one schedule between these two forms, so they take turns.
    if not whole and not blocking and persistent == (ranks % 2 == 1):
        return
    root = ""
    if "root-rank" in program.options:
        root = f"-k fixed:{ranks - 1}" if persistent else "-k rotate"
    if "no_data" in traits:
        yield Row(operation)
    elif "user_op_only" in traits:
        if whole or not blocking:
            yield Row(operation, "-l", _USER_OPS, "in-place")
    elif "reduces" in traits:
        yield from _reduction(operation, root, blocking, whole)
    else:
        takes_derived = (
            operation in _DERIVED_COLLECTIVES
            if blocking
            else operation == "bcast" and not persistent
        )
        yield Row(operation, root, BYTES if whole and ranks == 2 else FEW_BYTES)
        if whole and not persistent and "in_place" in traits:
            yield Row(operation, f"-l {root}", COUNTS, "in-place")
        if whole and takes_derived:
            yield from derived_rows(operation, root)
        if whole and "neighbors" not in traits:
            yield Row(operation, *LARGE_VECTOR)
    if whole and "free-early" in program.options:
        yield from _freeing_rows(program)
    if blocking and ranks == 3 and operation == "allreduce":
        for comm in _RARER_COMMS:
            yield Row("", f"--comm {comm}", "-T int --counts 4", needs=(("comm", comm),))
    if "uneven" in program.options and (whole or (blocking and ranks % 2)):
        yield Row(operation, f"--uneven {root}", FEW_COUNTS, "uneven")
    if whole and root and "in_place" in traits and "uneven" in program.options:
        yield Row(operation, f"-l --uneven {root}", FEW_COUNTS, "uneven")
    if "uneven" in program.options and not whole:  # an empty block needs others on both sides
        yield Row(operation, f"--uneven {root}", _EVERY_TURN, "uneven")
