"""Stands in for a benchmark program, and misbehaves as $FAKE_FAULTS says, without MPI.

$FAKE_FAULTS is JSON that maps a pattern for "TYPE OP SIZE" to an action of `misbehave`.
"""

import argparse
import json
import os
import signal
import sys
import time
from fnmatch import fnmatchcase
from itertools import product

TYPES = {"every": "int,long", None: "int"}
OPS = {"all": "sum,prod,band,land,lor", None: "sum"}


def name(prefix, word):
    return prefix + word.upper().removeprefix(prefix)


def cases_of(options):
    types = [name("MPI_", word) for word in TYPES.get(options.T, options.T).split(",")]
    ops = [name("MPI_", word) for word in OPS.get(options.op, options.op).split(",")]
    sizes = (options.counts or options.m).split(":")[0].split(",")
    return list(product(types, ops, map(int, sizes)))[options.skip_cases :]


def first_time(marker):
    path = os.path.join(os.environ["FAKE_STATE"], marker)
    if os.path.exists(path):
        return False
    os.mkdir(path)
    return True


def misbehave(action, damaged):
    if damaged or action == "crash" or (action == "crash-once" and first_time("crashed")):
        os.kill(os.getpid(), signal.SIGKILL)
    if action == "kill-vmb" and first_time("killed"):
        os.kill(os.getppid(), signal.SIGKILL)
        sys.exit(1)
    if action == "hang":
        time.sleep(600)
    if action == "no-memory":
        print("osu_fake: rank 1: MPI error in MPI_Win_allocate", file=sys.stderr)
        print("osu_fake: rank 0: out of memory on this node: MPI error in", file=sys.stderr)
        sys.exit(3)
    if action == "watchdog":
        print("osu_fake: rank 0: no progress in MPI_Accumulate", file=sys.stderr)
        sys.exit(4)


def run(options, emit):
    faults = json.loads(os.environ.get("FAKE_FAULTS", "{}"))
    common = {"benchmark": os.path.basename(sys.argv[0]), "ranks": int(os.environ["FAKE_RANKS"])}
    settings = {"win-options": options.w}
    emit(record="run", format_version=1, mpi_library="Fake <MPI> 1", settings=settings, **common)
    status, damage = 0, None
    for datatype, op, size in cases_of(options):
        case = f"{datatype} {op} {size}"
        action = next((a for pattern, a in faults.items() if fnmatchcase(case, pattern)), "")
        misbehave(action, damage)
        damage = action if action in ("damage", "hidden-damage") else None
        result = {"validation": {"wrong": "failed", "warn": "warning"}.get(action, "passed")}
        if action in ("wrong", "warn"):
            result["mismatch"] = {"call": "MPI_Accumulate", "expected": "0", "observed": "1"}
        status |= action == "wrong"
        result |= {"memory": options.d, "window": options.w, "latency_us": 1.0 + size}
        emit(record="result", datatype=datatype, op=op, size=size, **common, **result)
    emit(record="end", status=status)
    misbehave("", damage == "damage")
    return status


def main():
    parser = argparse.ArgumentParser()
    for option in ("-T", "--op", "--counts", "-w", "-s", "-i", "-x", "--output", "--timeout"):
        parser.add_argument(option)
    for flag in ("-c", "--keep-going", "--list-cases"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("-m", default="4,8,16")
    parser.add_argument("-d", default="host")
    parser.add_argument("--skip-cases", type=int, default=0)
    options = parser.parse_args()
    if options.d == "rocm":
        print("osu_fake: this build has no ROCm support", file=sys.stderr)
        return 77
    if options.list_cases:
        for case in cases_of(options):
            print(*case)
        return 0
    with open(options.output, "w") as file:
        return run(options, lambda **record: print(json.dumps(record), file=file, flush=True))


sys.exit(main())
