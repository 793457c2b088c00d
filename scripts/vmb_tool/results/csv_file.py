"""CSV: the records that programs write, and tables whose text no spreadsheet will run."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path

from .records import Record, RecordFile, assemble

_KEY_COLUMNS = {"record", "benchmark", "details"}
_TEXT_COLUMNS = ("record", "benchmark", "datatype", "op", "memory", "validation", "message")
_GUARD = re.compile(r"^'(?=[-=+@\t\r])")


def _separator(text: str) -> str:
    """Spreadsheets save with any of these, depending on the locale."""
    heading = text.partition("\n")[0].replace('"', "").strip()
    return next((mark for mark in ",;\t" if _KEY_COLUMNS.issubset(heading.split(mark))), "")


def holds_records(text: str) -> bool:
    return bool(_separator(text))


def _value(name: str, cell: str) -> object:
    if name in _TEXT_COLUMNS:
        return _GUARD.sub("", cell)
    try:
        return json.loads(cell)
    except ValueError as error:
        raise ValueError(f"the column {name!r} cannot hold {cell[:40]!r}") from error


def parse_csv_records(text: str, source: Path) -> RecordFile:
    csv.field_size_limit(len(text))  # a `run` record names the host of every rank
    reader = csv.reader(io.StringIO(text), delimiter=_separator(text))
    columns = next(reader)

    def decode(cells: list[str]) -> Record:
        named = dict(zip(columns, cells))
        record = _value("details", named.pop("details", ""))
        if not isinstance(record, dict):
            raise ValueError("its details are not an object")
        return record | {name: _value(name, cell) for name, cell in named.items() if cell}

    filled = (cells for cells in reader if "".join(cells).strip())
    lines = [(reader.line_num, cells) for cells in filled if cells != columns]
    return assemble(lines, decode, "CSV records", source)


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def write_csv(path: Path, rows: Sequence[Record]) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, columns))
        writer.writerows([_inert(row.get(name)) for name in columns] for row in rows)
