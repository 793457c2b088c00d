"""Writes rules in each library's own form. Whatever no rule covers keeps the library's choice."""

from __future__ import annotations

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..analysis.tuning.contest import ENDLESS, Rule
from ..errors import UNSUPPORTED, VmbError
from ..model.records import Record
from ..plans.algorithms import Algorithm

Nested = dict[str, dict[int, list[Rule]]]  # by collective and rank count, all in rising order


def _nested(rules: Sequence[Rule]) -> Nested:
    nested: Nested = defaultdict(lambda: defaultdict(list))
    for rule in sorted(rules, key=lambda one: (one.algorithm.subject, one.ranks, one.low)):
        nested[rule.algorithm.subject][rule.ranks].append(rule)
    return nested


def _steps(rules: Sequence[Rule], factor: int) -> dict[int, Algorithm | None]:
    """From which size on, in the library's unit, each choice holds."""
    steps: dict[int, Algorithm | None] = {0: None}
    for rule in rules:
        steps[min(rule.low * factor, ENDLESS)] = rule.algorithm
        steps[min(rule.high * factor, ENDLESS)] = None
    steps.pop(ENDLESS, None)
    return steps


_OPEN_MPI_IDS = {
    **{"allgather": 0, "allgatherv": 1, "allreduce": 2, "alltoall": 3, "barrier": 6, "bcast": 7},
    **{"gather": 9, "reduce": 11, "reduce_scatter": 12, "reduce_scatter_block": 13, "scatter": 15},
}
_OPEN_MPI_COUNTS_ALL_BLOCKS = ("allgather", "alltoall", "gather", "scatter")


def _for_open_mpi(rules: Sequence[Rule], stem: Path, _: Path) -> dict[str, str]:
    """A block holds from its rank count up, so blocks of algorithm 0 fence it."""
    nested = _nested(rules)
    lines = [f"{len(nested)}  # collectives"]
    for collective in sorted(nested, key=_OPEN_MPI_IDS.__getitem__):
        own = nested[collective]
        blocks = sorted({1, *own, *(ranks + 1 for ranks in own)})
        lines.append(f"{_OPEN_MPI_IDS[collective]} {len(blocks)}  # {collective}; its blocks")
        for ranks in blocks:
            factor = ranks if collective in _OPEN_MPI_COUNTS_ALL_BLOCKS else 1
            steps = _steps(own.get(ranks, []), factor)
            lines.append(f"  {ranks} {len(steps)}  # from this many ranks; its rows")
            lines += [
                f"    {size} {one.number if one else 0} 0 0  # {one.name if one else 'the default'}"
                for size, one in steps.items()
            ]
    path = stem.with_name(f"{stem.name}.rules")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return {
        "OMPI_MCA_coll_tuned_use_dynamic_rules": "1",
        "OMPI_MCA_coll_tuned_dynamic_rules_filename": str(path),
    }


# The key for a size, and whether it counts the blocks of all ranks.
_MPICH_SIZES = {
    **dict.fromkeys(
        ("allreduce", "alltoall", "barrier", "bcast", "reduce"), ("avg_msg_size", False)
    ),
    **dict.fromkeys(("allgather", "allgatherv"), ("total_msg_size", True)),
    **dict.fromkeys(("reduce_scatter", "reduce_scatter_block"), ("total_msg_size", False)),
}


@cache
def _built_in_tree(runner: Path) -> str:
    """A file replaces the whole tree, which the library holds as text."""
    linked = subprocess.run(
        ["ldd", runner], capture_output=True, text=True, errors="replace"
    ).stdout
    for path in [*map(Path, re.findall(r"libmpi\S* => (/.*) \(", linked)), runner]:
        for text in re.findall(rb'\{\s*"collective=[^\0]*', path.read_bytes()):
            if b"algorithm=MPIR_Bcast_intra_" in text and b"MPIDI" not in text:
                return str(text.decode())
    raise VmbError(f"the library of {runner} has no tree of algorithms that vmb knows", UNSUPPORTED)


# A leaf has no defaults for these, and ignores those that it does not know.
_MPICH_PARAMETERS = (
    *("k=2", "tree_type=kary", "chunk_size=131072", "is_non_blocking=1"),
    *("buffer_per_child=0", "single_phase_recv=0", "recv_pre_posted=0"),
)
# A leaf checks no precondition. Calls that pass one of these tests keep the library's choice.
_MPICH_EXCEPTIONS = {
    "allreduce": (("is_op_built_in=no", "is_op_built_in=yes"), ("count<pow2", "count=any")),
    "alltoall": (("is_sendbuf_inplace=yes", "is_sendbuf_inplace=no"),),
}


def _mpich_leaf(algorithm: Algorithm, usual: Record) -> Record:
    scope = "allcomm" if algorithm.name == "nb" else "intra"
    name = f"algorithm=MPIR_{algorithm.subject.capitalize()}_{scope}_{algorithm.name}"
    has_parameters = re.search("tree|recexch|multiplying|^k_", algorithm.name)
    node: Record = {name: {one: {} for one in _MPICH_PARAMETERS if has_parameters}}
    for exception, otherwise in reversed(_MPICH_EXCEPTIONS.get(algorithm.subject, ())):
        node = {exception: usual, otherwise: node}
    return node


def _mpich_branch(rules: Sequence[Rule], usual: Record) -> Record:
    key, counts_all = _MPICH_SIZES[rules[0].algorithm.subject]
    steps = _steps(rules, rules[0].ranks if counts_all else 1)
    choices = [_mpich_leaf(one, usual) if one else usual for one in steps.values()]
    tests = [*(f"{key}<{size}" for size in list(steps)[1:]), f"{key}=any"]
    return dict(zip(tests, choices)) if len(choices) > 1 else choices[0]


def _for_mpich(rules: Sequence[Rule], stem: Path, runner: Path) -> dict[str, str]:
    tree = json.loads(_built_in_tree(runner))
    for collective, own in _nested(rules).items():
        node = tree[f"collective={collective}"]
        usual = node["comm_type=intra"]
        branches: Record = {}
        for ranks, of_ranks in own.items():
            branches.setdefault(f"comm_size<{ranks}", usual)
            branches[f"comm_size<{ranks + 1}"] = _mpich_branch(of_ranks, usual)
        node["comm_type=intra"] = {**branches, "comm_size=any": usual}
    path = stem.with_name(f"{stem.name}.json")
    path.write_text(json.dumps(tree, indent=1) + "\n", encoding="utf-8")
    return {"MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE": str(path)}


def _for_intel(rules: Sequence[Rule], _: Path, __: Path) -> dict[str, str]:
    parts = defaultdict(list)
    for one in rules:
        share = one.ranks if one.algorithm.subject == "reduce_scatter_block" else 1
        sizes = f"{one.low // share}-{ENDLESS if one.high == ENDLESS else (one.high - 1) // share}"
        parts[one.algorithm.variable].append(
            f"{one.algorithm.number}:{sizes}@{one.ranks}-{one.ranks}"
        )
    return {variable: ";".join(texts) for variable, texts in parts.items()}


@dataclass(frozen=True)
class Form:
    collectives: Collection[str]
    # Of rules, a path without a suffix, and vmb_runner. Returns the variables that load them.
    write: Callable[[Sequence[Rule], Path, Path], dict[str, str]]
    suffix: str = ".rules"  # of the file, if it writes one


FORMS = {
    "Open MPI": Form(_OPEN_MPI_IDS, _for_open_mpi),
    "MPICH": Form(_MPICH_SIZES, _for_mpich, ".json"),
    "Intel MPI": Form(_OPEN_MPI_IDS, _for_intel),
}
