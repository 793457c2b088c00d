"""Compiles and runs stand-alone programs with the library of a check."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .. import errors
from ..errors import VmbError
from ..model.findings import Entry
from ..model.outcomes import Kind
from ..model.records import library_name, read_text
from ..model.secrets import WITHHELD, with_variables, words_without_secrets
from ..templates import template
from .events import stop
from .launcher import Launcher

SOURCE_FILE, PROGRAM_FILE = "reproducer.c", "reproducer"
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Source:
    text: str
    ranks: int
    origin: str  # for the user: where it comes from
    arguments: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ending:
    status: int | None  # None: it did not end in time
    output: str

    @property
    def fails(self) -> bool:
        return self.status not in (errors.OK, errors.UNSUPPORTED)

    def __str__(self) -> str:
        return "does not end" if self.status is None else f"ends with status {self.status}"


@dataclass(frozen=True)
class Proof:
    source: Source
    commands: Sequence[str]
    ending: Ending
    backtrace: str


@dataclass(frozen=True)
class Trials:
    folder: Path  # that every rank can read
    compiler: Sequence[str]
    launcher: Launcher
    variables: Mapping[str, str]
    timeout: int

    def _compile_command(self, *more: str) -> list[str]:
        return [*self.compiler, "-g", "-o", PROGRAM_FILE, SOURCE_FILE, *more]

    def _launch_command(self, source: Source, *wrapper: str) -> list[str]:
        return self.launcher.command(
            source.ranks, [*wrapper, f"./{PROGRAM_FILE}", *source.arguments]
        )

    def commands(self, source: Source) -> list[str]:
        launch = with_variables(shlex.join(self._launch_command(source)), self.variables)
        return [shlex.join(self._compile_command()), launch]

    def _execute(self, command: Sequence[str], folder: Path, seconds: int | None) -> Ending:
        log = folder / "log"
        known = {name: text for name, text in self.variables.items() if WITHHELD not in text}
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={**os.environ, **known},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        try:
            return Ending(process.wait(seconds), read_text(log))
        except subprocess.TimeoutExpired:
            return Ending(None, read_text(log))
        finally:
            if process.poll() is None:
                stop(process)

    def run(self, source: Source, *, patience: int = 1, is_traced: bool = False) -> Ending:
        """In a new folder, since a program that crashes or hangs leaves its files behind."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / SOURCE_FILE).write_text(source.text, encoding="utf-8")
        (folder / "tracer.c").write_text(template("tracer.c.in", seconds=self.timeout))
        more = ("tracer.c", "-rdynamic") if is_traced else ()
        compiled = self._execute(self._compile_command(*more), folder, None)
        if compiled.status != errors.OK:
            raise VmbError(f"{shlex.join(self.compiler)} failed (see --cc):\n{compiled.output}")
        # After an abort, MVAPICH's launcher can end and leave a rank that spins for ever.
        seconds = patience * self.timeout
        limit = ("timeout", "--foreground", "-s", "KILL", str(seconds + _GRACE_SECONDS))
        return self._execute(self._launch_command(source, *limit), folder, seconds)

    def backtrace(self, source: Source) -> str:
        return self.run(source, patience=3, is_traced=True).output

    def require_library(self, library: str, ranks: int) -> None:
        """Without this, a launcher that cannot start so many ranks would pass for the fault."""
        control = Source(template("control.c"), ranks, "")
        ending = self.run(control, patience=3)
        _, has_ranks, version = ending.output.partition(f"<{ranks} ranks>")
        if ending.status != errors.OK or not has_ranks:
            launcher = shlex.join(words_without_secrets(self.launcher.command(ranks, [])))
            raise VmbError(
                f"a program that only starts MPI did not run on {ranks} ranks under '{launcher}'; "
                f"--cc and --launcher must belong to {library}, and allow that many:\n"
                f"{ending.output}"
            )
        if (found := library_name(version)) != library:
            raise VmbError(f"the check ran on {library}, but --cc builds for {found}")

    def prove(self, finding: Entry, library: str, candidates: Iterable[Source]) -> Proof | None:
        """With the first of them that fails."""
        forced, proven = replace(self, variables={**self.variables, **finding.variables}), {2}
        self.require_library(library, 2)
        for source in candidates:
            if source.ranks not in proven:
                self.require_library(library, source.ranks)
                proven.add(source.ranks)
            if (ending := forced.run(source)).fails:
                ends_early = ending.status is None or finding.kind == Kind.CRASH.value
                backtrace = forced.backtrace(source) if ends_early else ""
                return Proof(source, forced.commands(source), ending, backtrace)
        return None
