"""Reads the tables that the OSU Micro-Benchmarks print, as if they were records."""

from __future__ import annotations

import re
from pathlib import Path

from ..errors import VmbError
from .records import Record, Run

_TITLE = re.compile(r"# OSU MPI(.*?) Test(?: v[\d.]+)?$")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # as CI logs have
_MEMORY_TAG = re.compile(r"-(CUDA|ROCM|MANAGED|OPENACC|SYCL)")
_SIDES = re.compile(r"(HOST|DEVICE|MANAGED) \([HDM]+\)")
_PROGRAM_OF_TITLE = {
    "_put latency": "put_latency",
    "_get latency": "get_latency",
    "_put bandwidth": "put_bw",
    "_get bandwidth": "get_bw",
    "_put bi-directional bandwidth": "put_bibw",
    "_accumulate latency": "acc_latency",
    "_get_accumulate latency": "get_acc_latency",
    "_fetch_and_op latency": "fop_latency",
    "_compare_and_swap latency": "cas_latency",
    "latency": "latency",
    "bandwidth": "bw",
    "bi-directional bandwidth": "bibw",
    "multi latency": "multi_lat",
    "multi-threaded latency": "latency_mt",
    "multi-process latency": "latency_mp",
    "multiple bandwidth / message rate": "mbw_mr",
}
_COLLECTIVE_SPELLINGS = {
    " personalized exchange": "",
    " latency": "",
    "all-to-all": "alltoall",
    "broadcast": "bcast",
    "neighborhood ": "neighbor_",
    "non-blocking ": "i",
}
_WINDOWS = {
    "MPI_Win_create": "create",
    "MPI_Win_allocate": "allocate",
    "MPI_Win_create_dynamic": "dynamic",
}
_VERDICTS = {"pass": "passed", "passed": "passed", "fail": "failed", "failed": "failed"}


def _program(title: str, has_topology: bool) -> str:
    name = " ".join(_MEMORY_TAG.sub("", title).lower().split())
    suffix = "_persistent" if " persistent" in name else ""
    name = name.replace(" persistent", "")
    if name in _PROGRAM_OF_TITLE:
        return f"osu_{_PROGRAM_OF_TITLE[name]}{suffix}"
    for spelling, replacement in _COLLECTIVE_SPELLINGS.items():
        name = name.replace(spelling, replacement)
    if has_topology and name == "alltoallw":  # it shares its title with osu_alltoallw
        name = "neighbor_alltoallw"
    return f"osu_{name}{suffix}"


def _read_heading(line: str, table: Record) -> None:
    name, _, value = (part.strip() for part in line.lstrip("# ").partition(":"))
    if name == "Datatype":
        table["datatype"] = value.rstrip(".")
    elif name == "Window creation":
        table["window"] = _WINDOWS.get(value, value)
    elif name == "Synchronization":
        sync = value.removeprefix("MPI_Win_").split("/")[0]
        table["sync"] = "pscw" if sync == "post" else sync
    elif sides := _SIDES.findall(line):
        kinds = [table["memory"] if side == "DEVICE" else side.lower() for side in sides]
        table["memory"] = ",".join(dict.fromkeys(kinds))


def _read_row(words: list[str], table: Record, place: str) -> Record | None:
    sizeless = "barrier" in table["benchmark"]
    if not sizeless and not (len(words) > 1 and words[0].isdecimal() and words[1][0].isdecimal()):
        return None  # a line from the launcher or the job script
    figure = words[0 if sizeless else 1]
    if re.fullmatch(r"\d+,\d+", figure):
        raise VmbError(f"{place}: '{figure}' has a comma; OMB writes numbers with a decimal point")
    if not re.fullmatch(r"\d+\.\d+", figure):
        return None
    is_bandwidth = "bw" in table["benchmark"]
    verdicts = [_VERDICTS[word.lower()] for word in words if word.lower() in _VERDICTS]
    return {
        **table,
        "size": 0 if sizeless else int(words[0]),
        "bandwidth_mb_s" if is_bandwidth else "latency_us": float(figure),
        "validation": verdicts[0] if verdicts else "off",
    }


def parse_omb_text(text: str, source: Path) -> list[Run]:
    """One run for each title, so a log of several launches gives repeated measurements."""
    runs: list[Run] = []
    table: Record = {}
    has_topology = False
    for number, raw_line in enumerate(text.splitlines(), 1):
        line = " ".join(_COLOUR_CODE.sub("", raw_line).split())
        if title := _TITLE.search(line):
            tag = _MEMORY_TAG.search(line)
            table = {
                "benchmark": _program(title[1], has_topology),
                "memory": tag[1].lower() if tag else "host",
            }
            runs.append(Run({"text_file": str(source)}))
            has_topology = False
        elif line.startswith("# OSU"):
            table = {}  # OpenSHMEM, NCCL and the like
        elif line.startswith("Time took to create topology"):
            has_topology = True
        elif table and line.startswith("#"):
            _read_heading(line, table)
        elif table and line and (row := _read_row(line.split(), table, f"{source}:{number}")):
            runs[-1].results.append(row)
    return runs
