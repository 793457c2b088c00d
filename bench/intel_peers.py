"""VMB's latencies as ratios to those of the Intel MPI Benchmarks, on the same library."""

import shutil
import sys
from collections.abc import Iterator
from statistics import median

from measuring import Machine, Ratio

ITERATIONS = {8: 20000, 65536: 2000, 4194304: 30}
# IMB-RMA reduces floats, in a created window, and locks it once.
PEERS = {
    "IMB-MPI1 PingPong": "osu_latency",
    "IMB-MPI1 Bcast": "osu_bcast",
    "IMB-MPI1 Allreduce": "osu_allreduce -T float",
    "IMB-MPI1 Alltoall": "osu_alltoall",
    "IMB-RMA Unidir_put": "osu_put_latency -w create",
    "IMB-RMA Unidir_get": "osu_get_latency -w create",
    "IMB-RMA Accumulate": "osu_acc_latency -w create -T float",
    "IMB-RMA Get_accumulate": "osu_get_acc_latency -w create -s flush -T float",
}


def peer_latency(machine: Machine, command: str, size: int) -> float:
    """IMB-RMA prints its non-aggregate mode first, which flushes after each call as VMB does."""
    power = size.bit_length() - 1
    options = f"-msglog {power}:{power} -iter {ITERATIONS[size]} -iter_policy off"
    rows = [line.split() for line in machine.launch(f"{command} {options}").stdout.splitlines()]
    headings = next(row for row in rows if row[:1] == ["#bytes"])
    figures = dict(zip(headings, next(row for row in rows if row[:1] == [str(size)])))
    return float(figures.get("t_avg[usec]") or figures["t[usec]"])


def intel_peers(machine: Machine) -> Iterator[Ratio]:
    if not shutil.which("IMB-MPI1"):
        sys.exit("bench: 'imb' needs Intel MPI's IMB-MPI1 and IMB-RMA on PATH")
    for theirs, ours in PEERS.items():
        for size, iterations in ITERATIONS.items():
            # With OMB's short warm-up, a run of one size is still up to 20% slower.
            command = f"{ours} -m {size}:{size} -i {iterations} -x {iterations}"
            ratios = [
                machine.latency(command) / peer_latency(machine, theirs, size)
                for _ in range(2 * machine.launches - 1)
            ]
            yield Ratio(f"{ours.split()[0]} / {theirs}, {size}", median(ratios), 0.9, 1.1)
