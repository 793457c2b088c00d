"""The sizes, types and options that the rows of several families have."""

from collections.abc import Iterator

from ...model.programs import Program
from .row import Row

# One element, odd, past vector widths, and just past the usual protocol and algorithm switches.
EVERY_PAIR = "-T every --op all --counts 1,17,513"
COUNTS = "-T int,double --counts 1,2,3,129,513,4099,20000,262147"
FEW_COUNTS = "-T int --counts 1,513,20000"
BYTES = "-m 1,2,3,4,8,16,17,136,255,2049,4097,8193,65537,1048577"
FEW_BYTES = "-m 1,2049,65537"
DERIVED = (("vect:5:3", "-m 40,4100,131072"), ("struct:70000", "-m 4M:4M"))
LARGE_VECTOR = "-D vect:5:3", "-T int --counts 400000", "derived"  # past the last protocol switch

FANS = {"fans_in", "fans_out"}
_VARIATIONS = {"nonblocking", "persistent", "pairs", "user_op_only", "threads", "forks", *FANS}


def derived_rows(calls: str, options: str = "") -> Iterator[Row]:
    for layout, sizes in DERIVED:
        yield Row(calls, f"{options} -D {layout}", sizes, "derived")


def batch_option(program: Program) -> str:
    return "-W 3" if "window-size" in program.options else ""


def is_plain(program: Program) -> bool:
    """It is no variation on another program of the same operation."""
    return program.traits.isdisjoint(_VARIATIONS) and program.memory == "host"


def title_of(program: Program) -> str:
    return program.name.removeprefix("osu_").replace("_", " ")
