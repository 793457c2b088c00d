"""`vmb algorithms`: what the library offers for each collective."""

from argparse import Namespace

from .. import errors
from ..errors import note
from ..launch.options import add_programs_option, add_variable_option, programs_of
from ..model.programs import select
from ..option_types import Adder
from ..plans.algorithms import find_offer
from ..render.algorithms import offer_json, offer_text

SUMMARY = "list the library's algorithms for each collective"


def add_options(add: Adder) -> None:
    add("names PROGRAM", "programs, patterns or families (default: all)", nargs="*")
    add("--json", "print a line of JSON for each algorithm")
    add_variable_option(add)
    add_programs_option(add)


def run(arguments: Namespace) -> int:
    programs = programs_of(arguments)
    offer = find_offer(select(programs, arguments.names) or programs, arguments.variable)
    for doubt in offer.doubts:
        note(doubt)
    for line in (offer_json if arguments.json else offer_text)(offer):
        print(line)
    return errors.OK
