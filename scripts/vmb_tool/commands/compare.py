"""`vmb compare`: per-size ratios and verdicts of two result sets, which it can also make."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from ..analysis.comparison.alternation import Contender, alternate
from ..analysis.comparison.faults import FindingIndex, changed_faults, without_moved_ends
from ..analysis.comparison.rows import SLOWDOWN_THRESHOLD, Judge
from ..analysis.comparison.sides import Side, split
from ..analysis.comparison.tables import Comparison, compare_sides
from ..errors import VmbError, note
from ..launch.catalogue import Described, describe_jobs, find_programs
from ..launch.launcher import choose_launcher
from ..launch.options import start
from ..launch.out_folder import files_named_in, protect
from ..model.findings import load_findings
from ..model.loading import load_results
from ..model.outcomes import Verdict
from ..model.programs import left_out, select
from ..model.series import label
from ..model.setup import trait_named
from ..option_types import Adder, percent
from ..plans.sweep import sweep_jobs
from ..render.comparison import Digest, closing_lines, ranking_lines
from ..render.comparison_page import comparison_page, comparison_text
from ..render.csv_file import compared_rows, write_csv

SUMMARY = "compare result set B with baseline A"


def _risk(text: str) -> float:
    if not 0 < percent(text) < 50:
        raise ArgumentTypeError(f"'{text}' is not above 0 and below 50%")
    return percent(text)


def add_options(add: Adder) -> None:
    add("sets SET", "folder, records or OMB's output; with --run, programs or patterns", nargs="+")
    add("--by TRAIT", "compare within one set by memory, sync, window, ...")
    add("--threshold PERCENT", "the smallest slowdown that counts", str(SLOWDOWN_THRESHOLD))
    add("--html FILE", "also write one self-contained page")
    add("--csv FILE", "also write the rows as CSV")
    add("--all-rows", "print the tables of two checks too")
    add = Adder(add.parser.add_argument_group("launching both sides"))
    add("--run", "launch A and B in turns until each row is decided")
    add("--launchers COMMAND", "of A and of B, each such as 'srun -n {ranks}'", nargs=2)
    add("--programs DIR", "build trees or prefixes of A and of B", nargs=2)
    add("-m --sizes SIZES", "as the programs' -m")
    add("--ranks N,...", "rank counts", "2")
    add("--seconds N", "time budget", "300")
    add("--risk PERCENT", "the chance of any false regression in the table", "1", type=_risk)
    add("--timeout SECONDS", "as for sweep", "600")
    add("--out DIR", "gets a folder of results for each side (default: a new one)")


def _sides(arguments: Namespace) -> list[Side]:
    """The baseline, then what is compared with it."""
    if len(arguments.sets) != 2 and not arguments.by:
        raise VmbError("give two result sets, or any number with a trait, as in --by memory")
    paths = [Path(name) for name in arguments.sets]
    sets = [load_results(*paths)] if arguments.by else list(map(load_results, paths))
    outputs = ("--csv", arguments.csv), ("--html", arguments.html)
    protect(outputs, [*paths, *(file for one in sets for file in one.files)], paths)
    if not arguments.by:
        return [Side(str(path), one) for path, one in zip(paths, sets)]
    arguments.by = trait_named(arguments.by, sets[0].runs)
    sides = split(sets[0], arguments.by)
    if len(sides) < 2:
        raise VmbError(f"--by {arguments.by}: these results do not differ in '{arguments.by}'")
    return sides


def _example(side: Side) -> str:
    return f"'{label(side.series[0].case, side.series[0].case)}'" if side.series else "no row"


def _compare(base: Side, other: Side, arguments: Namespace) -> Comparison:
    comparison = compare_sides(base, other, arguments.by, Judge(arguments.threshold / 100))
    if not (comparison.tables or comparison.new_stops or comparison.failing_alone):
        raise VmbError(
            f"{base.name} and {other.name} have no case and size in common; one has "
            f"{_example(base)}, the other {_example(other)}"
        )
    for side, alone in ((base, comparison.only_in_a), (other, comparison.only_in_b)):
        if alone:
            note(f"{len(alone)} row(s) are only in {side.name} and were not compared")
    return comparison


def _digests_of_sets(arguments: Namespace) -> list[Digest]:
    base, *others = _sides(arguments)
    checks = [load_findings(Path(name)) for name in arguments.sets]
    indexes = [FindingIndex(check.findings if check else []) for check in checks]
    has_timings = bool(arguments.by or arguments.all_rows) or not all(checks)
    of_a, of_b = indexes[0], indexes[-1]
    comparisons = [without_moved_ends(_compare(base, one, arguments), of_a, of_b) for one in others]
    return [Digest(one, changed_faults(one, of_a, of_b), has_timings) for one in comparisons]


def _jobs(arguments: Namespace, build: Path | None) -> tuple[Described, list[str]]:
    """With the user's words that name nothing to launch."""
    programs = find_programs([build] if build else arguments.roots)
    described = describe_jobs(sweep_jobs(select(programs, arguments.sets), arguments, ["host"]))
    for reason in dict.fromkeys(f"{o.job.program.name}: {o.reason}" for o in described.refused):
        note(f"left out: {reason}")
    return described, left_out(programs, arguments.sets, (j.program for j in described.accepted))


def _launch_both(arguments: Namespace) -> tuple[Digest, str]:
    """With a sentence on how sure its verdicts are."""
    if not arguments.launchers and not arguments.programs:
        raise VmbError("--run needs two sides: --launchers A B, --programs A B, or both")
    launchers = [choose_launcher(text) for text in arguments.launchers or (None, None)]
    plans = [_jobs(arguments, build) for build in arguments.programs or (None, None)]
    for launcher in launchers:
        launcher.require_installed()
    words = [*arguments.program_options, *(word for one in launchers for word in one.template)]
    outputs = ("--csv", arguments.csv), ("--html", arguments.html)
    protect(outputs, files_named_in(words), [arguments.out])
    a, b = (
        Contender(start(arguments, launcher, described, letter), described.accepted, gaps)
        for letter, launcher, (described, gaps) in zip("ab", launchers, plans)
    )
    limits = arguments.seconds, arguments.threshold / 100, arguments.risk / 100
    comparison, pairs, is_open = alternate(a, b, *limits)
    ending = "The time ran out (see --seconds)." if is_open else "No row is left open."
    return Digest(comparison, changed_faults(comparison, FindingIndex(), FindingIndex()), True), (
        f"{pairs} pairs of launches. {ending} Between equal sides, the chance of any regression "
        f"in the whole table is at most {arguments.risk:g}%."
    )


def run(arguments: Namespace) -> int:
    if arguments.run and arguments.by:
        raise VmbError("--run makes its own two sides, so it takes no --by")
    for name in ("launchers", "programs", "sizes"):
        if getattr(arguments, name) and not arguments.run:
            raise VmbError(f"--{name} needs --run")
    if arguments.run:
        digest, remark = _launch_both(arguments)
        digests, remarks = [digest], [remark]
    else:
        digests, remarks = _digests_of_sets(arguments), []
    comparisons = [digest.comparison for digest in digests]
    advises, shows_checks = digests[0].has_timings and not arguments.run, arguments.by == "memory"
    sentences = closing_lines(comparisons, arguments.threshold, advises_repeats=advises)
    sentences += [*remarks, *ranking_lines(comparisons)]
    for digest in digests:
        print(*comparison_text(digest, shows_checks), sep="\n")
    print(*sentences, sep="\n")
    if arguments.csv:
        write_csv(arguments.csv, compared_rows(comparisons))
    if arguments.html:
        text = comparison_page(digests, sentences, shows_checks)
        arguments.html.write_text(text, encoding="utf-8", errors="replace")
    incomplete = [one.b.name for one in comparisons if one.is_incomplete]
    return Verdict(fails=any(one.is_worse for one in comparisons), gaps=incomplete).status
