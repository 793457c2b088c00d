"""CSV: the records that programs write, and tables whose text no spreadsheet will run."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path

from .records import Record, RecordFile, assemble

_HEADING = re.compile(r'"?record"?,"?benchmark"?,')
_TEXT_COLUMNS = ("record", "benchmark", "datatype", "op", "memory", "validation", "message")
_GUARD = re.compile(r"^'(?=[-=+@\t\r])")


def holds_records(text: str) -> bool:
    return bool(_HEADING.match(text))


def parse_csv_records(text: str, source: Path) -> RecordFile:
    csv.field_size_limit(len(text))  # a `run` record names the host of every rank
    reader = csv.reader(io.StringIO(text))
    columns = next(reader)

    def decode(cells: list[str]) -> Record:
        named = dict(zip(columns, cells))
        record = json.loads(named.pop("details", ""))
        if not isinstance(record, dict):
            raise ValueError("its details are not an object")
        for name, cell in named.items():
            if cell:
                record[name] = _GUARD.sub("", cell) if name in _TEXT_COLUMNS else json.loads(cell)
        return record

    lines = [(reader.line_num, cells) for cells in reader if any(cells) and cells != columns]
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
