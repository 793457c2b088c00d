"""The command line."""

from __future__ import annotations

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from . import errors
from .check import options as check_options
from .check.command import check
from .compare import options as compare_options
from .compare.command import compare
from .errors import VmbError, note
from .launch.programs import EarlierReleaseError, find_programs
from .report import options as report_options
from .report.command import report
from .sweep import options as sweep_options
from .sweep.command import sweep


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="vmb", description="Runs and reads the VMB benchmarks.")
    commands = parser.add_subparsers(dest="command", required=True)
    passed_on = "Options after -- go to every program: vmb sweep osu_put_bw -- -c -i 100"
    for name, options, summary, epilog in (
        (
            "sweep",
            sweep_options,
            "measure programs over sizes, ranks, memory and options",
            passed_on,
        ),
        ("check", check_options, "look for wrong results, crashes and hangs in MPI", passed_on),
        ("compare", compare_options, "compare result set B with baseline A", None),
        ("report", report_options, "write a result set as a page, plots or CSV", None),
    ):
        epilog = epilog and epilog.replace("sweep", name).replace("-c -i 100", "--seed 7")
        command = commands.add_parser(name, help=summary, description=summary, epilog=epilog)
        options.add_options(command)
    launches = words[:1] in (["sweep"], ["check"])
    split = words.index("--") if launches and "--" in words else len(words)
    arguments, unknown = parser.parse_known_args(words[:split])
    if unknown:
        hint = "; options for the programs go after --" if launches else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    arguments.program_options = words[split + 1 :]
    return arguments


def _hand_over(error: EarlierReleaseError, words: Sequence[str]) -> NoReturn:
    """A script that names the programs of an earlier release gets that release's vmb."""
    if not error.own_vmb or error.own_vmb == Path(sys.argv[0]).resolve():
        raise error
    note(f"these programs are of an earlier release, so its {error.own_vmb} takes over")
    os.execv(sys.executable, [sys.executable, str(error.own_vmb), *words])


def _dispatch(arguments: argparse.Namespace, words: Sequence[str], roots: Sequence[Path]) -> int:
    if arguments.command in ("compare", "report"):
        return compare(arguments) if arguments.command == "compare" else report(arguments)
    try:
        programs = find_programs([arguments.programs] if arguments.programs else roots)
    except EarlierReleaseError as error:
        if not arguments.programs:
            raise
        _hand_over(error, words)
    return (sweep if arguments.command == "sweep" else check)(arguments, programs)


def main(words: list[str], roots: Sequence[Path]) -> int:
    """`roots` are the places to look for programs, best first."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    arguments = _parse(words)
    try:
        status = _dispatch(arguments, words, roots)
        sys.stdout.flush()
        return status
    except VmbError as error:
        note(str(error))
        return error.status
    except KeyboardInterrupt:
        resume = (
            f"; the same command with --out {arguments.out} resumes" if "out" in arguments else ""
        )
        note(f"stopped{resume}")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return errors.USAGE if isinstance(error, FileNotFoundError) else errors.RUNTIME
