"""`vmb algorithms`: what the library offers for each collective."""

from __future__ import annotations

import json
import shlex
import textwrap
from argparse import Namespace
from collections.abc import Sequence
from itertools import groupby

from .. import errors
from ..errors import note
from ..launch.programs import Program, select
from .offer import find_offer


def list_algorithms(arguments: Namespace, programs: Sequence[Program]) -> int:
    chosen = select(programs, arguments.names) if arguments.names else programs
    offer = find_offer(chosen, arguments.variable)
    for doubt in offer.doubts:
        note(doubt)
    if arguments.json:
        for one in offer.algorithms:
            print(
                json.dumps(
                    {"for": one.subject, "name": one.name, "variables": offer.variables(one)}
                )
            )
        return errors.OK
    print(f"{offer.library}: {len(offer.algorithms)} algorithms and components")
    for (subject, variable), members in groupby(
        offer.algorithms, lambda a: (a.subject, a.variable)
    ):
        print(f"{subject:<22}{variable}")
        print(
            textwrap.indent(
                textwrap.fill(" ".join(one.name for one in members), 92, break_on_hyphens=False),
                " " * 4,
            )
        )
    if offer.family and (more := {**offer.family.switches, **offer.family.bypasses}):
        print(f"To force an algorithm, also set {shlex.join(map('='.join, more.items()))}")
    return errors.OK
