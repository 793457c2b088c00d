"""Launches, and the ratios that are made of them."""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Launch:
    stdout: str
    seconds: float
    peak_bytes: int


@dataclass(frozen=True)
class Ratio:
    name: str
    value: float
    lowest: float = 0.0
    highest: float = float("inf")

    def holds(self) -> bool:
        return self.lowest <= self.value <= self.highest

    def __str__(self) -> str:
        if (self.lowest, self.highest) == (0, float("inf")):
            return f"{self.name:<58}{self.value:8.2f}"
        target = f"{self.lowest:g} to {self.highest:g}"
        return f"{self.name:<58}{self.value:8.2f}  {target:<14}{'ok' if self.holds() else 'MISSED'}"


@dataclass(frozen=True)
class Machine:
    build: Path
    launcher: list[str]
    launches: int

    def find(self, program: str) -> str:
        built = [*self.build.glob(f"c/mpi/*/{program}"), *self.build.glob(f"bench/{program}")]
        return str(built[0]) if built else program

    def launch(self, command: str, ranks: int = 2) -> Launch:
        program, *arguments = shlex.split(command)
        words = ["timeout", "-k", "5", "300", *self.launcher, "-n", str(ranks)]
        words += [self.find("peak_memory"), self.find(program), *arguments]
        start = time.monotonic()
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        seconds = time.monotonic() - start
        if done.returncode != 0:
            sys.exit(f"bench: status {done.returncode} from {shlex.join(words)}\n{done.stderr}")
        lines = done.stdout.splitlines()
        peak = max(int(line.split()[1]) for line in lines if line.startswith("peak_bytes"))
        return Launch(done.stdout, seconds, peak)

    def latency(self, command: str) -> float:
        """From the records, since the table has only two decimals."""
        with tempfile.NamedTemporaryFile("r") as output:
            self.launch(f"{command} --output {shlex.quote(output.name)}")
            return float(json.loads(output.readlines()[-2])["latency_us"])


def last_row(launch: Launch) -> float:
    rows = [line.split() for line in launch.stdout.splitlines()]
    return float([row for row in rows if row and row[0].isdigit()][-1][1])
