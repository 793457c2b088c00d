"""Folders that the commands of a release's `vmb` wrote, opened by today's."""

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
_LINKS = "links --ranks 3 -- -m 8,4k -i 3 -x 0 -W 1 --rounds 1"
_TUNE = "tune barrier --ranks 2 --rounds 3"
_SLOW_SENDER = [
    *("env", "VMB_RANKS_PER_NODE=1", "VMB_LINK_DELAY=10000", "VMB_SLOW_LINKS=2:*"),
    f"LD_PRELOAD={build.FAULT_LIBRARY.with_name('libvmb_link_faults.so')}",
]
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
        for command, words, wanted in (
            (_SWEEP, (), 0),
            (_CHECK, ("sh", str(wrapper)), 1),
            (_LINKS, _SLOW_SENDER, 1),
            (_TUNE, (), 0),
        ):
            folder = Path(scratch, command.split()[0])
            if (status := _vmb(command, folder, words)) != wanted:
                raise SystemExit(f"vmb {command} gave status {status}, not {wanted}")
            shutil.rmtree(release / folder.name, ignore_errors=True)
            for file in filter(Path.is_file, folder.rglob("[!.]*")):
                saved = release / file.relative_to(scratch)
                saved.parent.mkdir(parents=True, exist_ok=True)
                saved.write_text(_anonymous(file.read_text(), scratch))
    (release / "sweep.command").write_text(_SWEEP + "\n")


def _results(folder: Path) -> list[dict[str, Any]]:
    """Without those of launches that only confirmed a finding."""
    files = [file for file in folder.glob("*.jsonl") if not file.name.startswith("confirm-")]
    records = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    if not (results := [record for record in records if record["record"] == "result"]):
        raise SystemExit(f"{folder} has no results")
    return results


def _lost_rows(
    command: Sequence[object], folder: Path, columns: dict[str, str], is_counted: bool = True
) -> Iterator[str]:
    """`columns` gives the field of the records for each column of the command's CSV file."""
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch, "rows.csv")
        done = build.run([build.VMB, *command, "--csv", table])
        if done.returncode or "left out" in done.stderr or "INCOMPLETE" in done.stderr:
            yield f"vmb {command[0]} of {folder.name} has status {done.returncode}: {done.stderr}"
            return
        rows = list(csv.DictReader(table.read_text().splitlines()))
    shown = Counter(tuple(row.get(column, "") for column in columns) for row in rows)
    saved = Counter(
        tuple(str(result.get(field, "")) for field in columns.values())
        for result in _results(folder)
    )
    if shown != saved if is_counted else shown.keys() != saved.keys():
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


def _lost_verdict(folder: Path) -> Iterator[str]:
    """Of `vmb links`: the page names what it named, and the records give the same hosts again."""
    saved = json.loads((folder / "links.json").read_text())
    with tempfile.TemporaryDirectory() as scratch:
        build.output_of([build.VMB, "report", folder, "--html", Path(scratch, "page.html")])
        page = html.unescape(Path(scratch, "page.html").read_text())
        build.run([build.VMB, "links", "--from", folder, "--out", Path(scratch, "again")])
        again = json.loads(Path(scratch, "again/links.json").read_text())
    yield from (f"the page of links lacks {text!r}" for text in saved["named"] if text not in page)
    if (again["hosts"], again["incomplete"]) != (saved["hosts"], []) or not saved["hosts"]:
        yield f"links named {saved['hosts']}, and its records now give {again}"


def unreadable_folders(release: Path) -> Iterator[str]:
    case = {"benchmark": "benchmark", "size": "size"}
    reported = {name: name for name in (*case, "validation", "latency_us", "bandwidth_mb_s")}
    compared = {**case, "validation_a": "validation"}
    sweep, check = release / "sweep", release / "check"
    for folder in filter(Path.is_dir, (sweep, check, release / "links", release / "tune")):
        yield from _lost_rows(["report", folder], folder, reported)
        # Launches that repeat one another share the rows of a comparison.
        is_counted = folder.name in ("sweep", "links")
        yield from _lost_rows(["compare", folder, folder], folder, compared, is_counted)
    if (release / "links").is_dir():
        yield from _lost_verdict(release / "links")
    yield from _lost_findings(check)
    # The use of an old sweep: each of its rows finds its partner in one made today.
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        today = Path(scratch, "sweep").absolute()
        if status := _vmb((release / "sweep.command").read_text(), today):
            yield f"the command of the sweep now has status {status}"
        else:
            yield from _lost_rows(["compare", sweep, today], sweep, compared)
