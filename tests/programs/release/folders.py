"""Folders that a release's `vmb sweep` and `vmb check` wrote, opened by today's `vmb`."""

from __future__ import annotations

import csv
import html
import json
import re
import shlex
import shutil
import socket
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import build

_SWEEP = "sweep put_latency bw iallreduce io_write --sizes 16:32 --ranks 2 -- -c -i 2 -x 1"
_CHECK = "check barrier ibarrier hello --ranks 2"
# One wrong result, one crash and one program that passes.
_FAULTY_RANK = f"""#!/bin/sh
case "$*" in
*osu_ibarrier*) export VMB_FAULT=crash,call=MPI_Ibarrier ;;
*) export VMB_FAULT=early,call=MPI_Barrier ;;
esac
LD_PRELOAD={shlex.quote(str(build.FAULT_LIBRARY))} exec "$@"
"""


def _vmb(command: str, out: Path, wrapper: Sequence[str] = ()) -> int:
    launcher = shlex.join([*build.MPIEXEC, "-n", "{ranks}", *wrapper])
    action, *words = command.split()
    where = ["--launcher", launcher, "--out", out]
    return build.run([build.VMB, action, *where, *words], out.parent).returncode


def _anonymous(text: str, scratch: str) -> str:
    for path, name in (
        (build.BUILD, "/build"),
        (scratch, "/scratch"),
        (build.MPIEXEC[0], "mpiexec"),
    ):
        text = text.replace(str(path), name)
    return re.sub(rf"\b{re.escape(socket.gethostname())}\b", "node", text)


def record(release: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        wrapper = Path(scratch, "faulty")
        wrapper.write_text(_FAULTY_RANK)
        sweep, check = Path(scratch, "sweep"), Path(scratch, "check")
        statuses = _vmb(_SWEEP, sweep), _vmb(_CHECK, check, ["sh", str(wrapper)])
        if statuses != (0, 1):
            raise SystemExit(f"the sweep must pass and the check fail, but they gave {statuses}")
        for folder in sweep, check:
            shutil.rmtree(release / folder.name, ignore_errors=True)
            (release / folder.name).mkdir()
            for file in folder.glob("[!.]*"):
                text = _anonymous(file.read_text(), scratch)
                (release / folder.name / file.name).write_text(text)
    (release / "sweep.command").write_text(_SWEEP + "\n")


def _results(folder: Path) -> list[dict[str, Any]]:
    """Without those of launches that only confirmed a finding."""
    files = [file for file in folder.glob("*.jsonl") if not file.name.startswith("confirm-")]
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    if not (results := [record for record in records if record["record"] == "result"]):
        raise SystemExit(f"{folder} has no results")
    return results


def _lost_rows(command: Sequence[object], folder: Path, columns: dict[str, str]) -> Iterator[str]:
    """`columns` gives the field of the records for each column of the command's CSV file."""
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "rows.csv")
        build.output_of([build.VMB, *command, "--csv", table])
        rows = list(csv.DictReader(table.read_text().splitlines()))
    shown = Counter(tuple(row.get(column, "") for column in columns) for row in rows)
    saved = Counter(
        tuple(str(result.get(field, "")) for field in columns.values())
        for result in _results(folder)
    )
    if shown != saved:
        lost, extra = list(saved - shown), list(shown - saved)
        yield f"vmb {command[0]} of {folder.name} lacks the rows {lost}, and adds {extra}"


def _lost_findings(folder: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        build.output_of([build.VMB, "report", folder, "--html", Path(scratch, "page.html")])
        page = html.unescape(Path(scratch, "page.html").read_text())
    saved = json.loads((folder / "findings.json").read_text())
    texts = [f"{program} {memory}" for program, memory, *_ in saved["stopped"]]
    for one in saved["findings"]:
        texts += [one["heading"], one["title"], one["command"], *one["details"].values()]
    if not texts:
        raise SystemExit(f"{folder} has no findings")
    yield from (f"the page of {folder.name} lacks {text!r}" for text in texts if text not in page)


def unreadable_folders(release: Path) -> Iterator[str]:
    case = {"benchmark": "benchmark", "size": "size"}
    reported = {name: name for name in (*case, "validation", "latency_us", "bandwidth_mb_s")}
    compared = {**case, "validation_a": "validation"}
    sweep, check = release / "sweep", release / "check"
    for folder in sweep, check:
        yield from _lost_rows(["report", folder], folder, reported)
        yield from _lost_rows(["compare", folder, folder], folder, compared)
    yield from _lost_findings(check)
    # The use of an old sweep: each of its rows finds its partner in one made today.
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        today = Path(scratch, "sweep").absolute()
        if status := _vmb((release / "sweep.command").read_text(), today):
            yield f"the command of the sweep now has status {status}"
        else:
            yield from _lost_rows(["compare", sweep, today], sweep, compared)
