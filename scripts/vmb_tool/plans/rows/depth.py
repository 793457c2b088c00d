"""The long runs and deep queues of the matrix. A library that counts its calls in 16 bits, or
keeps 1,024 of them in a ring, is right in every short run."""

from collections.abc import Iterator

from ...model.causes import LONG
from ...model.programs import Program
from ..combinations import GLANCE, HARD_LIMIT, LONG_RUN
from .row import Row

_CALLS, _FEWER_CALLS = 66000, 5500
_QUEUE = 2100  # also more communicators than some libraries can tell apart
_SECONDS = 2  # ranks that share a core, or a slow network, get as far as they can
# The calls of these have a long run in another program.
_REPEATING = {"user_op_only", "forks", "sweeps_offsets", "pairs", "bidirectional"}
_REPEATING |= {"fans_in", "fans_out"}
# These share their counters with the regular collectives.
_IRREGULAR = {"peer_counts", "peer_types", "neighbors"}

_Length = tuple[str, str, float]  # options, the choice of data, and a limit in seconds


def _calls(program: Program) -> int:
    traits = program.traits
    is_restarted = "persistent" in traits and program.operation not in ("allreduce", "ping_pong")
    if "window-size" in program.options:
        return -(-_CALLS // _QUEUE)
    if "access" in program.options or traits & _IRREGULAR or is_restarted:
        return _FEWER_CALLS
    return _CALLS // 2 if "nonblocking" in traits else _CALLS  # those are timed twice


def _of_parts(program: Program) -> Iterator[_Length]:
    """Only long enough to show a leak: there are hundreds, and some are deep by themselves."""
    options = program.options
    if not program.is_checklist:
        yield f"-i {_QUEUE}", "", 0.1
    elif "dir" in options:  # each of its checks opens a file, which takes too long for them all
        yield f"-i {LONG_RUN} --checks reopen", "--counts 4", GLANCE
    elif program.family != "fortran":  # a binding only passes the calls on
        few = f"{'-W 3' * ('window-size' in options)} {'-w allocate' * ('windows' in options)}"
        yield f"-i {LONG_RUN} {few}", "--counts 4", GLANCE


def _lengths(program: Program) -> Iterator[_Length]:
    options, calls = program.options, _calls(program)
    short = f"-T int --counts {8 if 'partitions' in options else 4}"
    queue = f"-W {_QUEUE}" if "window-size" in options else ""
    if program.parts:
        yield from _of_parts(program)
    elif "win-options" in options:  # only rounds, which run twice, compare every one-sided call
        yield f"{queue} -w create -i {calls} --rounds {-(-calls // 2)}", short, _SECONDS
    elif "no_data" in program.traits:  # a barrier is checked by delays, which take their time
        yield f"-x {calls - LONG_RUN} -i {LONG_RUN}", "", _SECONDS
    elif "windows" in options:  # each kind of lock, update or window is a run of its own
        yield f"{'--updates all' * ('updates' in options)} -i {calls}", "-T int -m 4:4", 0.1
    elif "threads" in program.traits:  # where they share cores, more time would not get them far
        yield f"-i {calls}", short, _SECONDS / 4
    elif "counts" in options:
        yield f"{queue} -i {calls}", short, _SECONDS


def long_rows(program: Program, like: Row) -> Iterator[Row]:
    """`like` is a short row, whose topic they share."""
    if HARD_LIMIT in program.options and program.memory == "host":
        for options, data, seconds in () if program.traits & _REPEATING else _lengths(program):
            limit = f"--{HARD_LIMIT} {seconds}"
            yield Row(like.calls, f"{options} {limit}", data, LONG, slowness=like.slowness)
