"""How often `vmb compare --run` finds a slower put, and how often it sees one that is not there."""

import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from measuring import Machine, Ratio

_SECONDS = 55  # so that the last pair of launches ends within a minute


def _try(machine: Machine, percent: int) -> tuple[bool, float]:
    """Both sides go through the fault library, so that only the slowdown differs."""
    library = machine.build / "tests/faults/libvmb_faults.so"
    if not library.exists():
        sys.exit(f"bench: {library} is missing; make check builds it")
    start = [*machine.launcher, "-n", "{ranks}", "env", f"LD_PRELOAD={library}"]
    sides = [shlex.join([*start, f"VMB_FAULT=slow,call=MPI_Put,amount={n}"]) for n in (0, percent)]
    with tempfile.TemporaryDirectory() as folder:
        words = [
            "timeout",
            "-k",
            "5",
            "300",
            str(machine.build / "scripts/vmb"),
            "compare",
            "--run",
        ]
        words += ["osu_put_latency", "-m", "128k:4M", "--seconds", str(_SECONDS), "--out", folder]
        started = time.monotonic()
        done = subprocess.run([*words, "--launchers", *sides], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"bench: status {done.returncode} from vmb compare\n{done.stderr}")
    return "REGRESSION" in done.stdout, time.monotonic() - started


def planted_slowdown(machine: Machine) -> Iterator[Ratio]:
    tries = 4 * machine.launches
    for percent, name, target in ((10, "a put 10% slower", (0.95, 1)), (0, "equal", (0, 0.05))):
        alarms, seconds = zip(*(_try(machine, percent) for _ in range(tries)))
        yield Ratio(f"compare --run, {name}: alarms / {tries} tries", sum(alarms) / tries, *target)
        yield Ratio(f"compare --run, {name}: longest try / a minute", max(seconds) / 60, highest=1)
