"""The rows of the programs that have windows."""

from collections.abc import Iterator
from itertools import cycle, product

from ...model.jobs import SMALL
from ...model.programs import Program
from .common import (
    BYTES,
    DERIVED,
    EVERY_PAIR,
    FEW_BYTES,
    FEW_COUNTS,
    batch_option,
    derived_rows,
    title_of,
)
from .row import Row

_WINDOWS = ("create", "allocate", "dynamic")
_SYNCS = ("flush", "flush_local", "lock", "lock_all", "fence", "pscw")
_THRESHOLD_COUNTS = "-T int --counts 1,513,1056,2080,4128,8224,20000"


def one_sided_rows(program: Program, ranks: int, whole: bool) -> Iterator[Row]:
    operation, batch = program.operation, batch_option(program)
    counts = _THRESHOLD_COUNTS if whole else FEW_COUNTS
    every, few = {
        "accumulate": (EVERY_PAIR, counts),
        "get_accumulate": ("-T every --op all --counts 1,17", counts),
        "fetch_and_op": ("-T every --op all", "-T int"),
        "compare_and_swap": ("-T every", "-T int"),
    }.get(operation, ("", BYTES))
    bidirectional = "bidirectional" in program.traits
    syncs = _SYNCS[-2:] if bidirectional else _SYNCS
    if not whole:  # polling ranks that share a core are slow
        pairs = [(_WINDOWS[ranks % len(_WINDOWS)], "flush")]
    elif bidirectional or (operation in ("put", "accumulate") and not batch):
        pairs = list(product(_WINDOWS, syncs))
    else:
        pairs = list(zip(cycle(_WINDOWS), syncs))
    for window in _WINDOWS if whole and every else ():
        yield Row("", f"-w {window} -s flush", every, windows=(window,))
    if whole and not batch and "requests" in program.options:  # these are other calls
        options, large = "-w allocate -s lock --requests", "-T int --counts 300000"
        for selection in filter(None, (every.replace("1,17,513", "17"), large)):
            yield Row("", options, selection, windows=("allocate",))
    for window, sync in pairs:
        yield Row("", f"{batch} -w {window} -s {sync}", few, windows=(window,))
    if whole and operation in ("put", "get") and not batch:
        yield from derived_rows("", "-w create")
    elif whole and operation in ("accumulate", "get_accumulate"):  # one base type, so no struct
        layout, sizes = DERIVED[0]
        yield Row("accumulates", f"-w create -D {layout}", f"-T int {sizes}", "derived")
    if whole and not batch and "ddt-on" in program.options:
        for window, side in product(_WINDOWS, ("send", "receive")):
            options = f"-w {window} -D vect:8:4 --ddt-on {side}"
            calls = "accumulates" if "op" in program.options else ""
            yield Row(calls, options, "-T short --counts 64,40000", "derived")


def rows_on_every_window(program: Program, ranks: int, whole: bool) -> Iterator[Row]:
    ways = " ".join(f"--{n} all" for n in ("windows", "locks", "updates") if n in program.options)
    if program.operation == "win_create":
        yield Row(title_of(program), ways, FEW_BYTES if whole else "-m 64:64", slowness=SMALL)
    elif whole or ranks % 2:
        yield Row(title_of(program), ways, "-T int,long" if whole else "-T int", slowness=SMALL)
