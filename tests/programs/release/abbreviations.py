"""What the abbreviations of long options mean, found without running a benchmark.

The refusal of a bad value names the option. It also starts MPI, so programs share one answer when
the same options of theirs begin with the abbreviation.
"""

from __future__ import annotations

import re
from pathlib import Path

import build
from options import Option, options_of

# A lone process that moves no data needs neither Open MPI's daemon nor UCX's hooks.
_QUICK_START = {"OMPI_MCA_ess_singleton_isolated": "1", "UCX_MEM_EVENTS": "no"}
_answers: dict[object, set[str]] = {}


def _candidates(program: Path, prefix: str) -> frozenset[tuple[str, str | None]]:
    options = options_of(program).values()
    return frozenset((one.name, one.letter) for one in options if one.name.startswith(prefix))


def _means(program: Path, prefix: str, option: Option) -> bool:
    # Nothing takes an empty value where one is required, and no list or log is named "log:".
    word = f"--{prefix}={'log:' if option.argument == 'attached' else ''}"
    candidates = _candidates(program, prefix)
    if (word, candidates) not in _answers:
        # The start-up programs only warn, and would then go on to open an empty path.
        command = [program, word, "--output", "/dev/null"]
        said = build.run(command, **_QUICK_START).stderr.replace(word, "")
        named = set(re.findall(r"--([a-z0-9-]+)", said))
        _answers[word, candidates] = named & {name for name, _ in candidates}
    return _answers[word, candidates] == {option.name}


def shortest(program: Path, option: Option) -> str | None:
    """It means the option, and so does every longer one."""
    found = others = None
    for length in range(1, len(option.name) + 1):
        prefix = option.name[:length]
        # One more letter changes nothing until it leaves out a rival or spells one in full.
        candidates = _candidates(program, prefix)
        before, others = others, (candidates, len(candidates) > 1 and prefix in options_of(program))
        if others != before:
            found = (found or prefix) if _means(program, prefix, option) else None
    return found
