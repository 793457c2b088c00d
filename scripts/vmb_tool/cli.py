"""The command line."""

from __future__ import annotations

import argparse
import gc
import io
import os
import shlex
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from . import VERSION, errors
from .algorithms import options as algorithms_options
from .algorithms.command import list_algorithms
from .bundle import options as bundle_options
from .bundle.command import bundle
from .check import options as check_options
from .check.command import check
from .compare import options as compare_options
from .compare.command import compare
from .errors import VmbError, note
from .launch.programs import EarlierReleaseError, Program, find_programs
from .links import options as links_options
from .links.command import judge_records, links
from .report import options as report_options
from .report.command import report
from .sweep import options as sweep_options
from .sweep.command import sweep
from .tune import options as tune_options
from .tune.command import tune

Handler = Callable[[argparse.Namespace], int]


@dataclass(frozen=True)
class Command:
    name: str
    add_options: Callable[[argparse.ArgumentParser], None]
    run: Handler
    summary: str
    passes_on: bool = False  # the words after -- are options for the programs


def _hand_over(error: EarlierReleaseError, words: Sequence[str]) -> NoReturn:
    """A script that names the programs of an earlier release gets that release's vmb."""
    if not error.own_vmb or error.own_vmb == Path(sys.argv[0]).resolve():
        raise error
    note(f"these programs are of an earlier release, so its {error.own_vmb} takes over")
    os.execv(sys.executable, [sys.executable, str(error.own_vmb), *words])


def _with_programs(run: Callable[[argparse.Namespace, Sequence[Program]], int]) -> Handler:
    def handler(arguments: argparse.Namespace) -> int:
        try:
            programs = find_programs(
                [arguments.programs] if arguments.programs else arguments.roots
            )
        except EarlierReleaseError as error:
            if not arguments.programs:
                raise
            _hand_over(error, arguments.words)
        return run(arguments, programs)

    return handler


def _links(arguments: argparse.Namespace) -> int:
    return (judge_records if arguments.records else _with_programs(links))(arguments)


_COMMANDS = (
    Command(
        "sweep",
        sweep_options.add_options,
        _with_programs(sweep),
        "measure programs over sizes, ranks, memory and options",
        passes_on=True,
    ),
    Command(
        "check",
        check_options.add_options,
        _with_programs(check),
        "look for wrong results, crashes and hangs in MPI",
        passes_on=True,
    ),
    Command(
        "algorithms",
        algorithms_options.add_options,
        _with_programs(list_algorithms),
        "list the library's algorithms for each collective",
    ),
    Command(
        "tune",
        tune_options.add_options,
        _with_programs(tune),
        "write a rules file of algorithms that are faster and right",
    ),
    Command(
        "links",
        links_options.add_options,
        _links,
        "name the nodes and links that are slow or corrupt data",
        passes_on=True,
    ),
    Command(
        "compare", compare_options.add_options, compare, "compare result set B with baseline A"
    ),
    Command(
        "report", report_options.add_options, report, "write a result set as a page, plots or CSV"
    ),
    Command(
        "bundle", bundle_options.add_options, bundle, "pack a finding for the library's vendor"
    ),
)


def _parse(words: list[str], roots: Sequence[Path]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="vmb", description="Runs and reads the VMB benchmarks.")
    parser.add_argument("--version", action="version", version=f"vmb {VERSION}")
    parsers = parser.add_subparsers(dest="command", required=True)
    for command in _COMMANDS:
        example = f"Options after -- go to every program: vmb {command.name} osu_put_bw -- --seed 7"
        own = parsers.add_parser(
            command.name,
            help=command.summary,
            description=command.summary,
            epilog=example if command.passes_on else None,
        )
        own.set_defaults(handler=command.run)
        command.add_options(own)
    passes_on = any(command.passes_on and words[:1] == [command.name] for command in _COMMANDS)
    passes_on |= words[:1] == ["compare"] and "--run" in words
    split = words.index("--") if passes_on and "--" in words else len(words)
    given = argparse.Namespace(words=words, roots=roots, program_options=words[split + 1 :])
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
        status: int = arguments.handler(arguments)
        sys.stdout.flush()
        return status
    except VmbError as error:
        note(str(error))
        return error.status
    except KeyboardInterrupt:
        resumes = "launcher" in arguments or getattr(arguments, "run", False)
        out = shlex.quote(str(arguments.out)) if resumes and arguments.out else ""
        note(f"stopped; the same command with --out {out} resumes" if out else "stopped")
        return 128 + signal.SIGINT
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return errors.USAGE if isinstance(error, FileNotFoundError) else errors.RUNTIME
