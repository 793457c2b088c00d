"""The command line."""

from __future__ import annotations

import argparse
import io
import math
import os
import signal
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from . import errors
from .check.command import check
from .compare.command import compare
from .errors import VmbError, note
from .launch.jobs import MEMORY_KINDS
from .launch.programs import EarlierReleaseError, find_programs
from .report.command import report
from .sweep.command import sweep


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def _items(text: str) -> list[str]:
    return list(dict.fromkeys(text.lower().replace(",", " ").split())) or [text]


def _counts(text: str) -> list[int]:
    return [_count(item) for item in _items(text)]


def _memory_kinds(text: str) -> list[str]:
    for kind in _items(text):
        if kind not in MEMORY_KINDS:
            raise argparse.ArgumentTypeError(f"'{kind}' is not one of {', '.join(MEMORY_KINDS)}")
    return _items(text)


def _percent(text: str) -> float:
    try:
        value = float(text.strip().removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a percentage such as 5 or 2.5%")
    return value


def _add_launch_options(parser: argparse.ArgumentParser, name: str, timeout: int) -> None:
    add = parser.add_argument
    add(
        "--out",
        type=Path,
        metavar="DIR",
        default=Path(time.strftime(f"vmb-{name}-%Y%m%d-%H%M%S")),
        help="folder for results; the same command resumes in it (default: a new one)",
    )
    add(
        "--launcher",
        metavar="COMMAND",
        help="such as 'srun -n {ranks}' (default: $MPIEXEC, srun in a Slurm job, or mpiexec)",
    )
    add(
        "--programs",
        type=Path,
        metavar="DIR",
        help="build tree or installation prefix (default: the one that vmb is part of)",
    )
    add(
        "--memory",
        type=_memory_kinds,
        default=["host"],
        metavar="KIND,...",
        help=f"any of {', '.join(MEMORY_KINDS)} (default: host)",
    )
    add(
        "--timeout",
        type=_count,
        default=timeout,
        metavar="SECONDS",
        help="a launch with no progress for this long has hung (default: %(default)s)",
    )
    add("--dry-run", action="store_true", help="print the commands and run nothing")


def _add_sweep(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="+", metavar="PROGRAM", help="a program, a pattern or a family")
    add("-m", "--sizes", metavar="SIZES", help="as the programs' -m: 1:4M, or 8,4k,1M")
    add("--ranks", type=_counts, default=[2], metavar="N,...", help="rank counts (default: 2)")
    add(
        "--vary",
        action="append",
        default=[],
        metavar="OPTION=A,B",
        help="a launch for each value of a program option; on,off for a flag",
    )
    add("--repeat", type=_count, default=1, metavar="N", help="launch everything N times")
    _add_launch_options(parser, "sweep", 600)


def _add_check(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("names", nargs="*", metavar="PROGRAM", help="programs, patterns or families (default: all)")
    add(
        "--ranks",
        type=_counts,
        default=[2, 3, 4],
        metavar="N,...",
        help="the smallest runs the whole matrix, the others a part (default: 2,3,4)",
    )
    add("--large", action="store_true", help="add transfers past 2 GiB")
    add("--dir", type=Path, metavar="DIR", help="where MPI-IO writes its files (default: here)")
    add("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    add("--expect", type=Path, metavar="FILE", help="known failures, which leave the status at 0")
    _add_launch_options(parser, "check", 20)


def _add_compare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sets", nargs="+", type=Path, metavar="SET", help="folder, records or OMB's text output")
    add("--by", metavar="TRAIT", help="compare within one set by memory, sync, window, ...")
    add(
        "--threshold",
        type=_percent,
        default=5.0,
        metavar="PERCENT",
        help="the smallest slowdown that counts (default: 5)",
    )
    add("--csv", type=Path, metavar="FILE", help="also write the rows as CSV")


def _add_report(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="folder, records or OMB's text output")
    add("--html", type=Path, metavar="FILE", help="write one self-contained page")
    add("--png", type=Path, metavar="DIR", help="write the plots")
    add("--csv", type=Path, metavar="FILE", help="write every row")


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="vmb", description="Runs and reads the VMB benchmarks.")
    commands = parser.add_subparsers(dest="command", required=True)
    passed_on = "Options after -- go to every program: vmb sweep osu_put_bw -- -c -i 100"
    for name, add_options, summary, epilog in (
        ("sweep", _add_sweep, "measure programs over sizes, ranks, memory and options", passed_on),
        ("check", _add_check, "look for wrong results, crashes and hangs in MPI", passed_on),
        ("compare", _add_compare, "compare result set B with baseline A", None),
        ("report", _add_report, "write a result set as a page, plots or CSV", None),
    ):
        epilog = epilog and epilog.replace("sweep", name).replace("-c -i 100", "--seed 7")
        add_options(commands.add_parser(name, help=summary, description=summary, epilog=epilog))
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
