"""`vmb tune`: writes rules that choose only algorithms that were right and faster here."""

import shlex
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .. import errors
from ..analysis.tuning.contest import FEWEST_ROUNDS, TUNED, Contest, Rule
from ..analysis.tuning.tuner import Tuner
from ..errors import VmbError, note
from ..launch.catalogue import describe_jobs
from ..launch.launcher import choose_launcher
from ..launch.options import add_launch_options, programs_of, start
from ..launch.out_folder import OutFolder
from ..model.folder import File
from ..model.outcomes import Verdict
from ..model.programs import Program, left_out, select
from ..model.stops import Ledger
from ..option_types import Adder
from ..plans.algorithms import collective_programs, find_offer
from ..plans.screening import tuning_jobs
from ..render.algorithms import contest_lines, tuning_record
from ..render.rules import FORMS, Form

SUMMARY = "write a rules file of algorithms that are faster and right"
_SCRIPT = "tuned.sh"


def add_options(add: Adder) -> None:
    add("names PROGRAM", "collectives (default: all that rules can steer)", nargs="*")
    add("--ranks N,...", "the rules hold for only these", required=True)
    add("-m --sizes SIZES", "as the programs' -m", "4:1M:4")
    add("--budget TIME", "start no round of candidates after this long", "30m")
    add("--rounds N", "launches of each candidate, and of the result", "9")
    add("--threshold PERCENT", "the smallest gain that counts", "5")
    add_launch_options(add, "20")


def _tunable(arguments: Namespace, programs: Sequence[Program], form: Form) -> dict[str, Program]:
    tunable = {n: one for n, one in collective_programs(programs).items() if n in form.collectives}
    chosen = select(programs, arguments.names) if arguments.names else tunable.values()
    if not (wanted := {name: one for name, one in tunable.items() if one in chosen}):
        raise VmbError(f"this library's rules steer none of these; they steer {', '.join(tunable)}")
    for gap in left_out(programs, arguments.names, wanted.values()):
        note(f"{gap}: this library's rules do not steer it")
    return wanted


def _write_script(out: OutFolder, variables: Mapping[str, str]) -> list[str]:
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    out.write_text(_SCRIPT, "".join(f"{line}\n" for line in lines))
    return lines


def run(arguments: Namespace) -> int:
    if len(arguments.memory) > 1:
        raise VmbError("--memory: rules hold for all kinds of memory alike, so tune for one")
    if arguments.rounds < FEWEST_ROUNDS:
        raise VmbError(
            f"--rounds: '{arguments.rounds}' cannot tell gain from noise; give {FEWEST_ROUNDS}"
        )
    offer = find_offer(programs := programs_of(arguments))
    assert offer.implementation
    form, contests = FORMS[offer.implementation.name], []
    for collective, program in _tunable(arguments, programs, form).items():
        for ranks in sorted(arguments.ranks):
            described = describe_jobs(
                tuning_jobs(f"{collective}-{ranks}", program, ranks, arguments)
            )
            timing, *checks = described.require_all()
            candidates = [one for one in offer.algorithms if one.subject == collective]
            contests.append(Contest(collective, timing, checks, candidates))
    launcher, jobs = choose_launcher(arguments.launcher), [one.timing for one in contests]
    if arguments.dry_run:
        for contest in contests:
            print(f"# {' '.join(one.name for one in contest.candidates)}")
            launcher.show([contest.timing])
        return errors.OK
    launches = start(arguments, launcher, replace(described, accepted=jobs))
    out = launches.store.out
    out.reserve([File.TUNING, f"{TUNED}{form.suffix}"])
    (out.path / "candidates").mkdir(exist_ok=True)
    _write_script(out, {})

    def write(rules: Sequence[Rule], name: str) -> dict[str, str]:
        with out.writing(f"{name}{form.suffix}"):
            return form.write(rules, out.path / name, jobs[0].program.runner or Path())

    tuner = Tuner(launches, contests, write, offer.implementation.bypasses, arguments.rounds)
    tuner.screen_candidates(arguments.budget)
    rounds = tuner.race(arguments.budget)
    for contest in contests:
        contest.choose(arguments.threshold / 100)
    if not (variables := tuner.settle()):  # rules that did not stand their trial must not be loaded
        with out.writing(f"{TUNED}{form.suffix}") as untried:
            untried.unlink(missing_ok=True)
    launches.progress.clear()
    out.write_json(File.TUNING, tuning_record(offer.library, contests, variables))
    exports = _write_script(out, variables)
    gaps = [f"--budget allowed {rounds} round(s)"] * (rounds < FEWEST_ROUNDS)
    out.conclude(Ledger(whole=not gaps, gaps=gaps), has_work_left=bool(gaps))
    print(f"vmb tune: {offer.library}, {rounds} rounds")
    for contest in contests:
        print("", *contest_lines(contest), sep="\n")
    if exports:
        print(
            f"\nThe gains were measured under these lines, which are in {arguments.out / _SCRIPT}:"
        )
        print(*(f"  {line}" for line in exports), sep="\n")
    if gaps:
        print(f"\nINCOMPLETE: {gaps[0]}. A larger one resumes.")
    elif not exports:
        print("\nNo algorithm was right and faster beyond noise, so there are no rules.")
    return Verdict(gaps=gaps).status
