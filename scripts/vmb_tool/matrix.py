"""What `vmb check` runs. A launch costs far more than a case, so each sweeps many cases."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from .jobs import Job
from .programs import Program

_FEW_ITERATIONS = "-c --keep-going -i 2 -x 1"
_WINDOWS = ("create", "allocate", "dynamic")
_SYNCS = ("flush", "flush_local", "lock", "lock_all", "fence", "pscw")
_USER_OPS = ("sum", "pivot", "matmul", "gapped")

# One element, odd, past vector widths, and just past the usual protocol and algorithm switches.
_SHORT = "--counts 1,17,513"
_LONG = "--counts 1,2,3,17,129,513,4099,20000,65537,262147"
_SPARSE = "--counts 1,513,20000"
_BYTES = "-m 1,2,3,4,8,16,17,136,255,2049,4097,8193,65537,1048577"
_EVERY_PAIR = "-T every --op all"
_PAST_2_GIB = "-m 2147483712:2147483712"
_DERIVED = (("vect:5:3", "-m 40,4100,262144"), ("struct:70000", "-m 4M:4M"))


@dataclass(frozen=True)
class Row:
    topic: str
    options: str
    selection: str = ""


def _one_sided(name: str, more_ranks: bool) -> Iterator[Row]:
    operation = name.removeprefix("osu_").rsplit("_", 1)[0]
    common = "-W 3" if name.endswith("bw") else ""
    plain = {
        "acc": f"-T int,double {_SPARSE}",
        "get_acc": f"-T int,double {_SPARSE}",
        "fop": "-T int,double",
        "cas": "-T int,uint8_t",
    }.get(operation, _BYTES)
    every = {"acc": f"{_EVERY_PAIR} {_SHORT}", "get_acc": f"{_EVERY_PAIR} {_SHORT}"}
    every |= {"fop": _EVERY_PAIR, "cas": "-T every"}
    syncs = ("fence", "pscw") if name.endswith("bibw") else _SYNCS
    for window in _WINDOWS:
        topic = f"one-sided calls with window {window}"
        if more_ranks:
            yield Row(topic, f"-w {window} -s flush", plain.replace(_SPARSE, "--counts 1,513"))
            continue
        if operation in every:
            yield Row(topic, f"-w {window} -s flush", every[operation])
        for sync in syncs:
            yield Row(topic, f"{common} -w {window} -s {sync}", plain)
    if name in ("osu_put_latency", "osu_get_latency"):
        for layout, sizes in _DERIVED:
            yield Row("one-sided calls with derived types", f"-w create -D {layout}", sizes)


def _collective(name: str, ranks: int, more_ranks: bool) -> Iterator[Row]:
    yield from ()


def _rows(program: Program, ranks: int, more_ranks: bool) -> Iterator[Row]:
    if program.family == "one-sided":
        yield from _one_sided(program.name, more_ranks)
    elif program.family == "collective":
        yield from _collective(program.name, ranks, more_ranks)


def plan_jobs(programs: Sequence[Program], arguments: Namespace) -> list[Job]:
    jobs = []
    memories = dict.fromkeys(["host", *arguments.memory])
    for memory, ranks, program in product(memories, sorted(arguments.ranks), programs):
        if not program.runs_on(ranks):
            continue
        for row in _rows(program, ranks, ranks > min(arguments.ranks)):
            options = (*f"{_FEW_ITERATIONS} {row.options}".split(), *arguments.program_options)
            jobs.append(Job(program, ranks, options, (*row.selection.split(),), memory, row.topic))
    return jobs
