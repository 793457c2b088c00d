"""`vmb report`: a result set as a page, as pictures or as a table."""

from __future__ import annotations

import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from .. import errors
from ..check.findings import Finding, SavedCheck, load_findings
from ..errors import VmbError, note
from ..links.heat_map import draw_heat_maps
from ..links.survey import Survey
from ..links.verdict import VERDICT_FILE
from ..outputs import protect
from ..plots import Plot, draw_plots, draw_tuning
from ..results.csv_file import write_csv
from ..results.loading import ResultSet, load_results
from ..results.records import Record, read_json
from ..results.series import Series, arrange
from ..tune.outcome import load_tuning
from .oddities import oddities
from .page import findings_in_records, render_page


def _flat_rows(series: Sequence[Series]) -> list[Record]:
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


def _named_links(folder: Path) -> list[Finding]:
    lines = read_json(folder / VERDICT_FILE)["named"] if (folder / VERDICT_FILE).is_file() else []
    return [Finding("Bad nodes and links", line, {}, "", True) for line in lines]


def _gaps(results: ResultSet, check: SavedCheck | None) -> list[str]:
    """A check knows more of its own than its folder tells other readers."""
    own = check.gaps if check else []
    return [*results.gaps, *(gap for gap in own if not any(gap in told for told in results.gaps))]


def report(arguments: Namespace) -> int:
    if not (arguments.html or arguments.png or arguments.csv):
        raise VmbError("say what to write: --html FILE, --png DIR or --csv FILE")
    results = load_results(arguments.results)
    inputs, folders = [arguments.results, *results.files], [arguments.results]
    protect((("--csv", arguments.csv), ("--html", arguments.html)), inputs, folders)
    series = arrange(results.runs)
    check = load_findings(arguments.results)
    tuning = load_tuning(arguments.results)
    plots: list[Plot] = []
    # A check runs two or three iterations, so its timings would mislead on a page.
    if arguments.png or (arguments.html and not check):
        try:
            surveys = [Survey(run) for run in results.runs if run.links]
            curves = [one for one in series if one.case["benchmark"] != "osu_all_pairs"]
            plots = [
                *draw_heat_maps(surveys),
                *(draw_tuning(tuning) if tuning else draw_plots(curves)),
            ]
        except VmbError as error:
            if arguments.png:
                raise
            note(f"the page has no curves: {error}")
    if arguments.png:
        if not plots:
            raise VmbError(f"{arguments.results} has no figure at a size above 0 to plot")
        arguments.png.mkdir(parents=True, exist_ok=True)
        files = {arguments.png / (re.sub(r"[^\w-]", "_", p.name) + ".png"): p.png for p in plots}
        protect((("--png", path) for path in files), inputs, folders)
        for path, image in files.items():
            path.write_bytes(image)
    if arguments.csv:
        write_csv(arguments.csv, _flat_rows(series))
    odd = [] if check else list(oddities(series))
    for line in odd:
        print(f"Odd: {line}")
    gaps = _gaps(results, check)
    for gap in gaps:
        note(f"INCOMPLETE: {gap}")
    if arguments.html:
        check = check or SavedCheck(findings_in_records(results), [])
        findings = [*_named_links(arguments.results), *check.findings]
        page = render_page(results, series, findings, check.stopped, plots, odd, gaps)
        arguments.html.write_text(page, encoding="utf-8", errors="replace")
    return errors.OK
