"""The jobs of a sweep: programs x rank counts x kinds of memory x the values of --vary."""

import random
import re
from argparse import Namespace
from collections.abc import Sequence
from itertools import product

from ..errors import VmbError, note
from ..launch.options import refuse_reserved
from ..model.jobs import Job, Variables, memory_options
from ..model.programs import Program

_Choice = tuple[tuple[str, ...], Variables]  # options, and variables


def _variable_name(name: str, program: Program) -> str:
    """Empty for an option, which may be typed in capitals and with underscores too."""
    if name.lower().startswith("env:"):
        return name[4:].strip()
    is_option = any(one.startswith(name.lower().replace("_", "-")) for one in program.options)
    return name if re.fullmatch(r"[A-Z]\w*_\w+", name) and not is_option else ""


def _alternatives(vary: str, program: Program) -> list[_Choice]:
    """`s=flush,lock` gives -s flush and -s lock; `in-place=on,off` the flag and nothing."""
    name, _, values = vary.partition("=")
    name = name.strip().lstrip("-")
    variable = _variable_name(name, program)
    words = [word.strip() for word in values.split("|" if variable and "|" in values else ",")]
    words = [word for word in words if word]
    if not name or not words or (":" in name and not variable.isidentifier()):
        raise VmbError(f"--vary '{vary}' is not OPTION=VALUE,VALUE, as in sync-option=flush,lock")
    if variable:
        return [((), () if word.lower() == "inherit" else ((variable, word),)) for word in words]
    option = f"-{name}" if len(name) == 1 else f"--{name}"
    if {word.lower() for word in words} == {"on", "off"}:
        return [((option,), ()), ((), ())]
    return [((option, word), ()) for word in words]


def sweep_jobs(
    programs: Sequence[Program],
    arguments: Namespace,
    memories: Sequence[str],
    varied: Sequence[str] = (),
) -> list[Job]:
    refuse_reserved(arguments.program_options)
    sizes = ("-m", arguments.sizes) if arguments.sizes else ()
    jobs = []
    for program, ranks in product(programs, arguments.ranks):
        if not program.runs_on(ranks):
            note(f"{program.name} does not run on {ranks} rank(s): left out")
            continue
        axes = [_alternatives(vary, program) for vary in varied]
        for memory, choices in product(program.memory_kinds(memories), product(*axes)):
            options = [word for words, _ in choices for word in words]
            words = (*memory_options(memory), *arguments.program_options, *options, *sizes)
            variables = [pair for _, pairs in choices for pair in pairs]
            if variables:  # or the programs would record only those whose names they know
                variables.append(("VMB_RECORD", ",".join(name for name, _ in variables)))
            jobs.append(Job(program, ranks, words, memory, variables=tuple(variables)))
    if not jobs:
        raise VmbError("none of these programs runs on the rank counts given with --ranks")
    return jobs


def in_rounds(jobs: Sequence[Job], repeat: int) -> list[Job]:
    """Each round has every job once. The order is fixed, so that a killed sweep can resume."""
    if repeat == 1:
        return list(jobs)
    return [job for turn in range(repeat) for job in random.Random(turn).sample(jobs, len(jobs))]
