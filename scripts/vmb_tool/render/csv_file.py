"""Tables as CSV, with text that no spreadsheet will run."""

import csv
from collections.abc import Sequence
from pathlib import Path

from ..analysis.comparison.tables import Comparison
from ..model.records import Record
from ..model.series import Series


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def write_csv(path: Path, rows: Sequence[Record]) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file)
        writer.writerow(map(_inert, columns))
        writer.writerows([_inert(row.get(name)) for name in columns] for row in rows)


def result_rows(series: Sequence[Series]) -> list[Record]:
    return [
        {
            **one.traits,
            **{name: value for name, value in result.items() if name not in ("record", "mismatch")},
            **{f"mismatch_{k}": value for k, value in (result.get("mismatch") or {}).items()},
        }
        for one in series
        for size in sorted(one.rows)
        for result in one.rows[size]
    ]


def compared_rows(comparisons: Sequence[Comparison]) -> list[Record]:
    tables = [table for comparison in comparisons for table in comparison.tables]
    return [{**t.traits, "unit": t.a.unit, **vars(row)} for t in tables for row in t.rows]
