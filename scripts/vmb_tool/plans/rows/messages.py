"""The rows of point-to-point and partitioned messages."""

from collections.abc import Iterator

from ...model.jobs import SMALL
from ...model.programs import Program
from .common import BYTES, FANS, FEW_BYTES, LARGE_VECTOR, batch_option, derived_rows, is_plain
from .row import Row


def point_to_point_rows(program: Program, whole: bool) -> Iterator[Row]:
    calls, is_fan = "point-to-point calls", not program.traits.isdisjoint(FANS)
    yield Row(calls, batch_option(program), BYTES if whole and not is_fan else FEW_BYTES)
    if whole and is_plain(program) and program.operation in ("ping_pong", "exchange"):
        yield from derived_rows(calls, batch_option(program))
    if whole and "ddt" in program.options and not batch_option(program):
        yield Row(calls, *LARGE_VECTOR)


def partitioned_rows(ranks: int, whole: bool) -> Iterator[Row]:
    calls = "partitioned messages"
    if whole:
        yield Row(calls, "", "-m 8,136,4104,65544,1048584")
        yield Row(calls, "-q 3", "-T int --counts 3,513,20001")
        yield Row(calls, "-D vect:5:3", "-m 320,262144", "derived")
    if ranks > 2 and (whole or ranks % 2):
        yield Row(f"{calls} to several peers", "", "-m 136:136", slowness=SMALL)
        yield Row(f"{calls} beside idle ranks", "--peers 1", "-m 136:136", slowness=SMALL)
