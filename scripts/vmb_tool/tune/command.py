"""`vmb tune`: writes rules that choose only algorithms that were right and faster here."""

from __future__ import annotations

import shlex
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from .. import errors
from ..algorithms.offer import Offer, collective_programs, find_offer
from ..algorithms.screen import CHECKED, collective_rows
from ..check.causes import SHORT_WAIT
from ..errors import VmbError, note
from ..launch.cases import describe_jobs
from ..launch.jobs import Job, describe_plan, left_out, memory_options
from ..launch.launcher import choose_launcher
from ..launch.launches import Launches
from ..launch.out_folder import OutFolder, out_folder
from ..launch.programs import Program, select
from ..launch.progress import Progress
from ..launch.store import Store
from ..results.stops import Ledger
from .contest import FEWEST_ROUNDS, TUNED, Contest
from .outcome import TUNING_FILE, contest_lines, save_tuning
from .rules import FORMS, Form, Rule
from .tuner import Tuner

_SCRIPT = "tuned.sh"


def _tunable(arguments: Namespace, programs: Sequence[Program], form: Form) -> dict[str, Program]:
    tunable = {n: one for n, one in collective_programs(programs).items() if n in form.collectives}
    chosen = select(programs, arguments.names) if arguments.names else tunable.values()
    if not (wanted := {name: one for name, one in tunable.items() if one in chosen}):
        raise VmbError(f"this library's rules steer none of these; they steer {', '.join(tunable)}")
    for gap in left_out(programs, arguments.names, wanted.values()):
        note(f"{gap}: this library's rules do not steer it")
    return wanted


def _contest(
    arguments: Namespace, offer: Offer, collective: str, program: Program, ranks: int
) -> Contest:
    (memory,) = arguments.memory
    sizes = ("-m", arguments.sizes)
    rows = [(*CHECKED, *row.split()) for row in collective_rows(program)]
    commands = [(*sizes, "--time-limit", "0.02"), (*CHECKED, *sizes), *rows]
    jobs = [
        Job(
            program,
            ranks,
            (*memory_options(memory), *words),
            memory,
            name=f"{collective}-{ranks}-{n}",
        )
        for n, words in enumerate(commands)
    ]
    described = describe_jobs([jobs[0], *(replace(job, slowness=SHORT_WAIT) for job in jobs[1:])])
    for refusal in described.refused:
        raise VmbError(refusal.reason)
    timing, *checks = described.accepted
    return Contest(
        collective, timing, checks, [a for a in offer.algorithms if a.subject == collective]
    )


def _write_script(out: OutFolder, variables: Mapping[str, str]) -> list[str]:
    lines = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    out.write_text(_SCRIPT, "".join(f"{line}\n" for line in lines))
    return lines


def _conclude(
    arguments: Namespace, contests: Sequence[Contest], exports: Sequence[str], rounds: int
) -> int:
    for contest in contests:
        print("", *contest_lines(contest), sep="\n")
    if exports:
        print(
            f"\nThe gains were measured under these lines, which are in {arguments.out / _SCRIPT}:"
        )
        print(*(f"  {line}" for line in exports), sep="\n")
    if rounds < FEWEST_ROUNDS:
        print(f"\nINCOMPLETE: --budget allowed {rounds} round(s). A larger one resumes.")
        return errors.RUNTIME
    if not exports:
        print("\nNo algorithm was right and faster beyond noise, so there are no rules.")
    return errors.OK


def tune(arguments: Namespace, programs: Sequence[Program]) -> int:
    if len(arguments.memory) > 1:
        raise VmbError("--memory: rules hold for all kinds of memory alike, so tune for one")
    if arguments.rounds < FEWEST_ROUNDS:
        raise VmbError(
            f"--rounds: '{arguments.rounds}' cannot tell gain from noise; give {FEWEST_ROUNDS}"
        )
    offer = find_offer(programs)
    assert offer.family
    form = FORMS[offer.family.name]
    contests = [
        _contest(arguments, offer, collective, program, ranks)
        for collective, program in _tunable(arguments, programs, form).items()
        for ranks in sorted(arguments.ranks)
    ]
    launcher = choose_launcher(arguments.launcher)
    jobs = [contest.timing for contest in contests]
    if arguments.dry_run:
        for contest in contests:
            print(f"# {' '.join(one.name for one in contest.candidates)}")
            print(shlex.join(contest.timing.command(launcher)))
        return errors.OK
    launcher.require_installed()
    plan = describe_plan("tune", jobs, launcher, describe_jobs(jobs[:1]).variables)
    store = Store(out_folder(arguments), plan)
    store.out.reserve([TUNING_FILE, f"{TUNED}{form.suffix}"])
    (store.folder / "candidates").mkdir(exist_ok=True)
    _write_script(store.out, {})

    def write(rules: Sequence[Rule], name: str) -> dict[str, str]:
        with store.out.writing(f"{name}{form.suffix}"):
            return form.write(rules, store.folder / name, jobs[0].program.runner or Path())

    launches = Launches(store, launcher, arguments.timeout, Progress([]))
    tuner = Tuner(launches, contests, write, offer.family.bypasses, arguments.rounds)
    tuner.screen_candidates(arguments.budget)
    rounds = tuner.race(arguments.budget)
    for contest in contests:
        contest.choose(arguments.threshold / 100)
    variables = tuner.settle()
    if not variables:  # rules that did not stand their trial must not be loaded
        with store.out.writing(f"{TUNED}{form.suffix}") as untried:
            untried.unlink(missing_ok=True)
    launches.progress.clear()
    save_tuning(store.out, offer.library, contests, variables)
    exports = _write_script(store.out, variables)
    gaps = [f"--budget allowed {rounds} round(s)"] * (rounds < FEWEST_ROUNDS)
    store.out.conclude(Ledger(whole=not gaps, gaps=gaps), has_work_left=bool(gaps))
    print(f"vmb tune: {offer.library}, {rounds} rounds")
    return _conclude(arguments, contests, exports, rounds)
