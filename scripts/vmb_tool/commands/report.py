"""`vmb report`: a result set as a page, as pictures or as a table."""

import re
from argparse import Namespace
from dataclasses import replace

from .. import errors
from ..analysis.links.survey import Survey
from ..errors import VmbError, note
from ..launch.out_folder import protect
from ..model.findings import Entry, SavedCheck, load_findings
from ..model.folder import File, read_conclusion
from ..model.loading import load_results
from ..model.series import arrange
from ..option_types import Adder
from ..render.csv_file import result_rows, write_csv
from ..render.links import draw_heat_maps
from ..render.plots import Plot, draw_plots, draw_tuning
from ..render.report_page import findings_in_records, oddity_lines, report_page

SUMMARY = "write a result set as a page, plots or CSV"


def add_options(add: Adder) -> None:
    add("results DIR", "folder, records or OMB's text output")
    add("--html FILE", "write one self-contained page")
    add("--png DIR", "write the plots")
    add("--csv FILE", "write every row")


def run(arguments: Namespace) -> int:
    if not (arguments.html or arguments.png or arguments.csv):
        raise VmbError("say what to write: --html FILE, --png DIR or --csv FILE")
    results = load_results(arguments.results)
    inputs, folders = [arguments.results, *results.files], [arguments.results]
    protect((("--csv", arguments.csv), ("--html", arguments.html)), inputs, folders)
    series = arrange(results.runs)
    check = load_findings(arguments.results)
    tuning = read_conclusion(arguments.results, File.TUNING)
    plots: list[Plot] = []
    # A check runs two or three iterations, so its timings would mislead on a page.
    if arguments.png or (arguments.html and not check):
        try:
            surveys = [Survey(run) for run in results.runs if run.links]
            curves = [one for one in series if not one.run.links]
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
        write_csv(arguments.csv, result_rows(series))
    odd = [] if check else list(oddity_lines(series))
    for line in odd:
        print(f"Odd: {line}")
    check = check or SavedCheck(findings_in_records(results), [])
    # A check knows more of its own gaps than its folder tells other readers.
    gaps = [*results.gaps, *(gap for gap in check.gaps if gap not in "\n".join(results.gaps))]
    for gap in gaps:
        note(f"INCOMPLETE: {gap}")
    if arguments.html:
        named = (read_conclusion(arguments.results, File.LINKS) or {"named": []})["named"]
        findings = [*(Entry("Bad nodes and links", line) for line in named), *check.findings]
        page = report_page(
            results, series, replace(check, findings=findings, gaps=gaps), plots, odd
        )
        arguments.html.write_text(page, encoding="utf-8", errors="replace")
    return errors.OK
