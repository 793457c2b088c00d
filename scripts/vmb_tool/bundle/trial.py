"""Compiles and runs stand-alone programs with the library of a check."""

from __future__ import annotations

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import errors
from ..errors import VmbError
from ..launch.launcher import Launcher
from ..launch.supervisor import stop
from ..results.records import Run, read_text
from ..results.secrets import WITHHELD, words_without_secrets
from ..results.variables import with_variables
from .source import Source

SOURCE_FILE, PROGRAM_FILE = "reproducer.c", "reproducer"
_GRACE_SECONDS = 5

_CONTROL = """#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    static char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Get_library_version(version, &length);
    printf("<%d ranks>%s\\n", ranks, version);
    return MPI_Finalize();
}
"""
# Linked beside a program. A library's own handler, which prints a backtrace too, may replace it.
_TRACER = """#include <execinfo.h>
#include <signal.h>
#include <unistd.h>
static void trace(int number)
{
    void *frames[64];
    backtrace_symbols_fd(frames, backtrace(frames, 64), STDERR_FILENO);
    sleep(1);
    _exit(128 + number);
}
__attribute__((constructor)) static void start(void)
{
    const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM};
    void *frame;
    backtrace(&frame, 1); /* loads the unwinder while the heap is whole */
    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], trace);
    alarm(SECONDS);
}
"""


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
        with log.open("wb") as output:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env={
                    **os.environ,
                    **{k: v for k, v in self.variables.items() if WITHHELD not in v},
                },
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
        (folder / "tracer.c").write_text(_TRACER.replace("SECONDS", str(self.timeout)))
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
        control = Source(_CONTROL, ranks, "")
        ending = self.run(control, patience=3)
        _, has_ranks, version = ending.output.partition(f"<{ranks} ranks>")
        if ending.status != errors.OK or not has_ranks:
            launcher = shlex.join(words_without_secrets(self.launcher.command(ranks, [])))
            raise VmbError(
                f"a program that only starts MPI did not run on {ranks} ranks under '{launcher}'; "
                f"--cc and --launcher must belong to {library}, and allow that many:\n"
                f"{ending.output}"
            )
        if (found := Run({"mpi_library": version}).library) != library:
            raise VmbError(f"the check ran on {library}, but --cc builds for {found}")
