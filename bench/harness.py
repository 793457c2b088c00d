"""Measures VMB itself. Every figure is a ratio to a baseline that alternates with it."""

import argparse
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from intel_peers import intel_peers
from measuring import Machine, Ratio, last_row
from planted_slowdown import planted_slowdown


def reported_latency(machine: Machine) -> Iterator[Ratio]:
    for program, call, calls in (
        ("osu_put_latency", "put", 1000000),
        ("osu_acc_latency", "accumulate", 1000000),
        ("osu_latency", "send", 100000),
        ("osu_allreduce -T int", "allreduce", 100000),
    ):
        ratios = [
            machine.latency(f"{program} -m 8:8 -i {calls} -x {calls // 10}")
            / last_row(machine.launch(f"bare_loop {call} {calls}"))
            for _ in range(15 * machine.launches)
        ]
        yield Ratio(f"8-byte {call} / bare loop", median(ratios), 0.98, 1.02)


def main_command(machine: Machine) -> Iterator[Ratio]:
    size = 268435456
    for options in ("", " --op max", " --op bxor", " -T double"):
        name = f"osu_acc_latency -c{options}"
        command = f"osu_acc_latency{options} -m {size}"
        pairs = [
            (machine.launch(f"{command} -c"), machine.launch(command))
            for _ in range(machine.launches)
        ]
        cost = median(checked.seconds * 1e6 / last_row(checked) for checked, _ in pairs)
        yield Ratio(f"{name}: wall time / last row", cost, highest=100)
        # Start-up and fresh window pages count above, and their cost depends on the machine.
        floor = median(plain.seconds * 1e6 / last_row(plain) for _, plain in pairs)
        yield Ratio(f"{name}: that ratio without -c", floor)
        share = median(checked.seconds / plain.seconds for checked, plain in pairs)
        yield Ratio(f"{name}: wall time / without -c", share)
        peak = max(checked.peak_bytes for checked, _ in pairs)
        yield Ratio(f"{name}: memory / message", peak / size, highest=2.1)


def checked_allreduce(machine: Machine) -> Iterator[Ratio]:
    for datatype, op in ("int", "sum"), ("int", "max"), ("int", "bxor"), ("double", "prod"):
        command = f"osu_allreduce -T {datatype} --op {op} -m 16M:16M -i 100 -x 10"
        ratios = [
            machine.launch(f"{command} -c").seconds / machine.launch(command).seconds
            for _ in range(machine.launches)
        ]
        name = f"allreduce {op} {datatype}: wall time with -c / without"
        yield Ratio(name, median(ratios), highest=1.25)
    floors = [
        machine.launch("bare_rewrite rewrite 110").seconds
        / machine.launch("bare_rewrite plain 110").seconds
        for _ in range(5 * machine.launches)
    ]
    yield Ratio("bare allreduce: wall time with a rewrite / without", median(floors))


def checked_bandwidth(machine: Machine) -> Iterator[Ratio]:
    command = "osu_bw -m 1M:1M"
    ratios = [
        last_row(machine.launch(f"{command} -c")) / last_row(machine.launch(command))
        for _ in range(3 * machine.launches)
    ]
    yield Ratio("osu_bw at 1 MiB: figure with -c / without", median(ratios), 0.9, 1.1)


def pattern_speed(machine: Machine) -> Iterator[Ratio]:
    for line in machine.launch("pattern_speed", ranks=1).stdout.splitlines()[:-1]:
        datatype, kind, fill, check = line.split()
        lowest = 0.25 if datatype.endswith(("COMPLEX", "INT")) else 0.8
        yield Ratio(f"fill {kind} {datatype} / memcpy", float(fill), lowest)
        yield Ratio(f"check {kind} {datatype} / memcpy", float(check), lowest)


def growth(machine: Machine) -> Iterator[Ratio]:
    """Time and memory may grow as the job does, with a quarter to spare for noise."""
    jobs = {
        "size": ("osu_acc_latency -c -i 10 -x 1 -m {0}M:{0}M", 40, 400),
        "iterations": ("osu_allreduce -c -m 4k:4k -i {0}", 20000, 200000),
        "struct members": ("osu_bcast -c -i 3 -x 1 -m 32M:32M -D struct:{0}", 100000, 1000000),
        "ranks": ("osu_allreduce -c -m 1M:1M -i 20 -x 1", 3, 32),
    }
    for name, (command, few, many) in jobs.items():
        small, large = (
            machine.launch(command.format(scale), scale if name == "ranks" else 2)
            for scale in (few, many)
        )
        limit = round(1.25 * many / few, 1)
        label = f"{name} {few} to {many}"
        yield Ratio(f"{label}: wall time", large.seconds / small.seconds, highest=limit)
        yield Ratio(f"{label}: memory per rank", large.peak_bytes / small.peak_bytes, highest=limit)


MEASURES: dict[str, Callable[[Machine], Iterator[Ratio]]] = {
    "latency": reported_latency,
    "main": main_command,
    "allreduce": checked_allreduce,
    "bandwidth": checked_bandwidth,
    "patterns": pattern_speed,
    "growth": growth,
    "compare": planted_slowdown,
    "imb": intel_peers,
}
# One takes up to half an hour, and the other needs Intel MPI.
USUAL_MEASURES = [name for name in MEASURES if name not in ("compare", "imb")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--launcher", default="mpiexec")
    parser.add_argument("--launches", type=int, default=5)
    parser.add_argument(
        "measures", nargs="*", help=f"of {', '.join(MEASURES)}; default: not the last two"
    )
    options = parser.parse_args()
    for name in set(options.measures) - set(MEASURES):
        parser.error(f"'{name}' is not one of {', '.join(MEASURES)}")
    os.environ.setdefault("OMPI_MCA_rmaps_base_oversubscribe", "1")
    machine = Machine(options.build.resolve(), shlex.split(options.launcher), options.launches)
    missed = False
    print(f"{'Measure':<58}{'Ratio':>8}  Target")
    for name in options.measures or USUAL_MEASURES:
        for ratio in MEASURES[name](machine):
            print(ratio, flush=True)
            missed |= not ratio.holds()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
