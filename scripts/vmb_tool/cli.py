"""The command line."""

from __future__ import annotations

import argparse
import gc
import io
import os
import shlex
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from . import VERSION, errors
from .commands import algorithms, bundle, check, compare, links, report, sweep, tune
from .errors import VmbError, note
from .option_types import Adder

_COMMANDS = {
    module.__name__.rpartition(".")[2]: module
    for module in (sweep, check, algorithms, tune, links, compare, report, bundle)
}
_PASS_OPTIONS_ON = ("sweep", "check", "links")  # the words after --, and so does compare --run


def _parse(words: list[str], roots: Sequence[Path]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="vmb", description="Runs and reads the VMB benchmarks.")
    parser.add_argument("--version", action="version", version=f"vmb {VERSION}")
    parsers = parser.add_subparsers(dest="command", required=True)
    for name, command in _COMMANDS.items():
        own = parsers.add_parser(name, help=command.SUMMARY, description=command.SUMMARY)
        if name in _PASS_OPTIONS_ON:
            own.epilog = f"Options after -- go to every program: vmb {name} osu_put_bw -- --seed 7"
        command.add_options(Adder(own))
    name = words[0] if words else ""
    passes_on = name in _PASS_OPTIONS_ON or (name == "compare" and "--run" in words)
    split = words.index("--") if passes_on and "--" in words else len(words)
    given = argparse.Namespace(roots=roots, program_options=words[split + 1 :])
    arguments, unknown = parser.parse_known_args(words[:split], given)
    if unknown:
        hint = "; options for the programs go after --" if passes_on else ""
        parser.error(f"unrecognized arguments: {' '.join(unknown)}{hint}")
    return arguments


def main(words: list[str], roots: Sequence[Path]) -> int:
    """`roots` are the places to look for programs, best first."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    gc.set_threshold(100_000)  # records live to the end, so searching them for cycles is wasted
    arguments = _parse(words, roots)
    try:
        status: int = _COMMANDS[arguments.command].run(arguments)
        sys.stdout.flush()
        return status
    except VmbError as error:
        note(str(error))
        return error.status
    except KeyboardInterrupt:
        resumes = "dry_run" in arguments or getattr(arguments, "run", False)
        out = shlex.quote(str(arguments.out)) if resumes and arguments.out else ""
        note(f"stopped; the same command with --out {out} resumes" if out else "stopped")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return errors.USAGE if isinstance(error, FileNotFoundError) else errors.RUNTIME
