"""Writes the C program of a case that applies a predefined op to numbers."""

from __future__ import annotations

import re

from ..launch.trials import Source
from ..model.records import Record
from ..templates import template

_OTHER_TYPES = {
    "MPI_AINT": "MPI_Aint",
    "MPI_OFFSET": "MPI_Offset",
    "MPI_COUNT": "MPI_Count",
    "MPI_C_FLOAT_COMPLEX": "float _Complex",
    "MPI_C_DOUBLE_COMPLEX": "double _Complex",
}
_FIXED_WIDTH = re.compile(r"u?int\d+_t")
_KEYWORDS = re.compile(r"((un)?signed_?)?(char|short|int|long|long_long)?|float|(long_)?double")
_EXPRESSIONS = {
    "MPI_SUM": "a + b",
    "MPI_PROD": "a * b",
    "MPI_MAX": "a > b ? a : b",
    "MPI_MIN": "a < b ? a : b",
    "MPI_LAND": "a && b",
    "MPI_LOR": "a || b",
    "MPI_LXOR": "!a != !b",
    "MPI_BAND": "a & b",
    "MPI_BOR": "a | b",
    "MPI_BXOR": "a ^ b",
    "MPI_REPLACE": "(void)a, b",
    "MPI_NO_OP": "(void)b, a",
}
_MOST_BYTES = 2**26
# The fields that the program follows, and those without which it is still worth a try.
_WITHIN_REACH = (
    *("benchmark", "size", "datatype", "op", "memory", "window"),
    *("ranks", "sync", "form", "root", "in_place", "uneven", "algorithm"),
)


_ROOT_AND_RECEIVER = {"osu_allreduce": ("", 0), "osu_reduce": ("0, ", 0), "osu_scan": ("", 1)}

_FETCHED = """
            for (int i = 0; i < COUNT; i++)
                expect("fetched", round, i, left(round, i), result[i]);"""
_ONE_SIDED_CALLS = {
    "osu_acc_latency": ("MPI_Accumulate", "operand, COUNT, {0}, 1, place, COUNT, {0}"),
    "osu_get_acc_latency": (
        "MPI_Get_accumulate",
        "operand, COUNT, {0}, result, COUNT, {0}, 1, place, COUNT, {0}",
    ),
    "osu_fop_latency": ("MPI_Fetch_and_op", "operand, result, {0}, 1, place"),
}
_WINDOWS = {
    "allocate": ["MPI_Win_allocate({0}, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &target, &window);"],
    "create": [
        "MPI_Alloc_mem({0}, MPI_INFO_NULL, &target);",
        "MPI_Win_create(target, {0}, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);",
    ],
    "dynamic": [
        "MPI_Alloc_mem({0}, MPI_INFO_NULL, &target);",
        "MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);",
        "MPI_Win_attach(window, target, {0});",
        "MPI_Get_address(target, &place);",
        "MPI_Bcast(&place, 1, MPI_AINT, 1, MPI_COMM_WORLD);",
    ],
}


def _c_type(datatype: str) -> str | None:
    name = datatype.removeprefix("MPI_").lower()
    if name and _KEYWORDS.fullmatch(name):
        return name.replace("_", " ")
    return name if _FIXED_WIDTH.fullmatch(name) else _OTHER_TYPES.get(datatype)


def _numbers(c_type: str, op: str) -> tuple[str, str, str]:
    """Values whose every result is exact and defined, and a format and arguments to print one."""
    if "Complex" in c_type:
        return "0, 1, 2 + 3 * I, -4 + I", '"(%g, %g)"', "creal(x), cimag(x)"
    if re.search("float|double", c_type):
        return "0, 1, 2.5, -6", '"%Lg"', "(long double)(x)"
    values = "0, 1, 2, 7"
    if op not in ("MPI_SUM", "MPI_PROD"):
        values += ", (element)-3, (element)1 << (8 * sizeof(element) - 2)"
    if c_type.startswith("u"):
        return values, '"%llu"', "(unsigned long long)(x)"
    return values, '"%lld"', "(long long)(x)"


def _call(case: Record) -> dict[str, str] | None:
    program, names = case["benchmark"], {name: case[name] for name in ("op", "datatype")}
    if program in _ROOT_AND_RECEIVER:
        root, receiver = _ROOT_AND_RECEIVER[program]
        call = "MPI_" + program.removeprefix("osu_").capitalize()
        body = template("op_reduction.c.in", **names, call=call, root=root, receiver=receiver)
        return {"call": call, "body": body.rstrip(), "where": ""}
    if program not in _ONE_SIDED_CALLS or case.get("window") not in _WINDOWS:
        return None
    call, arguments = _ONE_SIDED_CALLS[program]
    body = template(
        "op_one_sided.c.in",
        **names,
        call=call,
        arguments=arguments.format(case["datatype"]),
        open="\n".join(f"    {line}" for line in _WINDOWS[case["window"]]).format(case["size"]),
        fetched=_FETCHED if "result" in arguments else "",
    )
    return {"call": call, "body": body.rstrip(), "where": f", window: {case['window']}"}


def generate(case: Record) -> Source | None:
    """None for a case that has more to it than a call, an op, a type, a size and a window."""
    op, datatype, size = str(case.get("op")), str(case.get("datatype")), case.get("size")
    c_type = _c_type(datatype)
    if not c_type or op not in _EXPRESSIONS or not isinstance(size, int) or size > _MOST_BYTES:
        return None
    has_more = any(value for name, value in case.items() if name not in _WITHIN_REACH)
    if case.get("memory") != "host" or has_more or not (call := _call(case)):
        return None
    values, form, shown = _numbers(c_type, op)
    text = template(
        "op.c.in",
        **call,
        op=op,
        datatype=datatype,
        size=size,
        type=c_type,
        values=values,
        expression=_EXPRESSIONS[op],
        printing=f"#define FORMAT {form}\n#define SHOWN(x) {shown}",
    )
    return Source(text, 2, "generated from one of the finding's cases")
