"""What the rows of a folder cannot tell: the launches that ended early, and what is missing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import errors
from ..errors import VmbError
from .migrations import complete_ledger
from .outcomes import FAILURES, Kind, Outcome
from .records import Record, Run, check_fields, read_json

UNFINISHED = "its command has not finished"
UNEXPLAINED = "stopped"
STOP_KINDS = (UNEXPLAINED, "error", "hang", "crash")


@dataclass(frozen=True)
class Stop:
    kind: str
    reason: str
    case: Record  # the fields of a result, as far as they are known: `benchmark` at least
    launch: Record  # from its `run` record

    @property
    def is_placed(self) -> bool:
        """It is known which row it cost."""
        return "size" in self.case and bool(self.launch)

    def as_run(self) -> Run:
        """With a result that has the kind for a verdict, and no figure."""
        return Run(self.launch, [{**self.case, "validation": self.kind}])

    def __str__(self) -> str:
        return f"{self.case['benchmark']}: {self.kind}: {self.reason}"


def stop_in(run: Run, kind: str, reason: str, case: Record | None = None) -> Stop:
    said = {**run.description, **(run.results[-1] if run.results else {})}
    shared = ("benchmark", "ranks", "memory", "staging", "check_on")
    known = {"benchmark": "unknown", **(case or {})}
    known |= {name: said[name] for name in shared if said.get(name)}
    return Stop(kind, reason, known, run.description)


def stop_by_records(run: Run) -> Stop | None:
    """Where there is no list, the `end` record tells, or its absence."""
    if not run.end:
        return stop_in(run, UNEXPLAINED, f"the records end after {len(run.results)} row(s)")
    status, reason = run.end.get("status"), str(run.end.get("message") or "")
    is_wrong = any(result["validation"] == "failed" for result in run.results)
    if status == errors.FAILED and not is_wrong:
        return stop_in(run, "error", reason)
    return stop_in(run, "hang", reason) if status == errors.TIMEOUT else None


def stops_among(outcomes: Iterable[Outcome]) -> list[Stop]:
    kinds = {Kind.WRONG: "error"}  # without a result, it is the damage that a command leaves
    return [
        stop_in(one.run or Run({}), kinds.get(one.kind, one.kind.value), one.reason, one.fields)
        for one in outcomes
        if one.kind in FAILURES and not one.result
    ]


@dataclass
class Ledger:
    """The content of stops.json."""

    stops: list[Stop] = field(default_factory=list)
    whole: bool = True  # a row that is missing was either not asked for, or cost by a stop
    gaps: list[str] = field(default_factory=list)  # why the results cannot make a pass
    unsupported: list[str] = field(default_factory=list)  # programs that could not run some case
    lines: dict[str, int] = field(default_factory=dict)  # of each file of records, by its name


def ledger_of(outcomes: Sequence[Outcome], gaps: Sequence[str]) -> Ledger:
    unsupported = {one.job.program.name for one in outcomes if one.kind is Kind.UNSUPPORTED}
    whole = all(one.kind is not Kind.NOT_RUN for one in outcomes)
    return Ledger(stops_among(outcomes), whole, list(gaps), sorted(unsupported))


def load_ledger(path: Path) -> Ledger:
    try:
        saved = complete_ledger(read_json(path), path.parent)
        stops = [Stop(**fields) for fields in saved["stops"]]
        for stop in stops:
            check_fields({**stop.launch, **stop.case}, str(path), required=["benchmark"])
        return Ledger(
            [one if one.kind in STOP_KINDS else replace(one, kind=UNEXPLAINED) for one in stops],
            bool(saved["whole"]),
            list(saved["gaps"]),
            list(saved["unsupported"]),
            {name: int(count) for name, count in dict(saved["lines"]).items()},
        )
    except (KeyError, TypeError, ValueError) as error:
        raise VmbError(f"{path} is damaged: it is not a list of early ends") from error


def count_lines(path: Path) -> int:
    return path.read_bytes().count(b"\n") if path.is_file() else 0
