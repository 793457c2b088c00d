"""`vmb bundle`: finds a stand-alone program that fails as a finding does, and packs it."""

import os
import re
import shutil
import tempfile
from argparse import Namespace
from pathlib import Path

from .. import errors
from ..errors import VmbError, note
from ..launch.launcher import Launcher, choose_launcher, command_words
from ..launch.trials import SOURCE_FILE, Trials
from ..model.findings import Entry, SavedCheck, load_findings
from ..option_types import Adder
from ..plans.reproducers import candidates_for
from ..render.bug_report import bundle_files

SUMMARY = "pack a finding for the library's vendor"


def add_options(add: Adder) -> None:
    add("folder FOLDER", "the results of vmb check")
    add("id ID", "a finding's id, or a part of it that no other has")
    add("--out DIR", "a new folder (default: named after the id)")
    compiler = os.environ.get("MPICC") or "mpicc"
    add("--cc COMMAND", "the library's C compiler", "$MPICC, or mpicc", default=compiler)
    add("--launcher COMMAND", "such as 'srun -n {ranks}' (default: that of the check)")
    add("--timeout SECONDS", "a program that runs for this long has hung", "20")


def _choose(check: SavedCheck, wanted: str, folder: Path) -> Entry:
    findings = {one.details["id"]: one for one in reversed(check.findings) if "id" in one.details}
    wanted = wanted.strip().lower()
    fitting = [wanted] if wanted in findings else [name for name in findings if wanted in name]
    if len(fitting) == 1:
        return findings[fitting[0]]
    if not findings:
        raise VmbError(f"{folder} has no finding with an id; run this release's vmb check")
    cause = "fits several findings" if fitting else "is no finding's id; there are"
    raise VmbError("\n  ".join([f"'{wanted}' {cause}:", *reversed(fitting or [*findings])]))


def _compiler(text: str) -> list[str]:
    words = command_words("--cc", text)
    if not words or not shutil.which(words[0]):
        raise VmbError(f"the compiler {text!r} was not found; load your MPI module, or give --cc")
    return [os.path.abspath(words[0]) if "/" in words[0] else words[0], *words[1:]]


def run(arguments: Namespace) -> int:
    if not (check := load_findings(arguments.folder)):
        raise VmbError(f"{arguments.folder} is not the folder of a finished vmb check")
    finding = _choose(check, arguments.id, arguments.folder)
    out: Path = arguments.out or Path(re.sub(r"[^\w-]", "_", finding.details["id"]))
    if out.exists() and any(out.iterdir()):
        raise VmbError(f"{out} is not empty; give --out a new or empty folder")
    other = arguments.launcher
    launcher = choose_launcher(other) if other else Launcher(tuple(check.launcher))
    launcher.require_installed()
    compiler = _compiler(arguments.cc)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        trials = Trials(Path(scratch), compiler, launcher, check.variables, arguments.timeout)
        proof = trials.prove(finding, check.library, candidates_for(finding, check.library))
    for name, text in bundle_files(finding, check.library, proof).items():
        (out / name).write_text(text, encoding="utf-8", errors="replace")
    if not proof:
        note(f"no stand-alone program failed, so {out / 'report.md'} has only VMB's own command")
        return errors.RUNTIME
    (out / "run.sh").chmod(0o755)
    print(f"{out / SOURCE_FILE} is {proof.source.origin}. Here it {proof.ending}.")
    print(f"Paste {out / 'report.md'} into the bug tracker.")
    return errors.OK
