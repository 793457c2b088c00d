"""The report as one HTML page with no script and nothing to fetch."""

from __future__ import annotations

import base64
import html
import json
import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

from ..check.findings import HEADINGS, Finding
from ..launch.outcomes import Kind
from ..results.records import Run
from ..results.series import Series, label, worst_verdict
from .plots import Plot

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { border-bottom: 1px solid #ccc; margin-top: 2rem }
.plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)) }
figure { margin: 0 } img { width: 100% } figcaption, .hint { color: #555; font-size: 13px }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-size: 13px }
th, td { border: 1px solid #ddd; padding: 2px 8px; text-align: left; vertical-align: top }
.grid td { text-align: center } .passed { background: #dff2e1 } .warning { background: #ffe9a8 }
.failed { background: #b3261e; color: #fff } .skipped { color: #666 }
pre { background: #f3f3f3; padding: .5rem; white-space: pre-wrap; overflow-wrap: anywhere; margin: .3rem 0 }
article { border-left: 4px solid #b3261e; padding-left: .8rem; margin: 1rem 0 }
article.minor { border-color: #c9a227 } h4, article p { margin: .2rem 0 } summary { cursor: pointer }
"""  # noqa: E501
_MARKS = {"passed": "ok", "failed": "FAIL", "warning": "warn", "skipped": "skip"}
_DESCRIBED = ("mpi_standard", "vmb_version", "hosts", "ranks", "binding", "devices", "environment")


def _tag(name: str, text: object, attributes: str = "") -> str:
    return f"<{name}{attributes and ' ' + attributes}>{html.escape(str(text))}</{name}>"


def _table(rows: Iterable[Iterable[str]], kind: str = "plain") -> str:
    body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<div class="scroll"><table class="{kind}">{body}</table></div>'


def _section(title: str, parts: Sequence[str]) -> str:
    return "\n".join([_tag("h2", title), *parts]) if parts else ""


def _finding(finding: Finding) -> str:
    lines = [_tag("p", f"{name}: {text}") for name, text in finding.details.items()]
    command = _tag("pre", finding.command) if finding.command else ""
    minor = "" if finding.fails else ' class="minor"'
    return f"<article{minor}>{_tag('h4', finding.title)}{''.join(lines)}{command}</article>"


def _findings(findings: Sequence[Finding]) -> list[str]:
    parts = []
    for heading in dict.fromkeys(finding.heading for finding in findings):
        parts.append(_tag("h3", heading))
        parts += [_finding(finding) for finding in findings if finding.heading == heading]
    return parts


def findings_in_records(runs: Sequence[Run]) -> list[Finding]:
    """For results that `vmb check` did not make: each run's first failure, and early ends."""
    found = []
    for run in runs:
        argv = run.description.get("command")
        command = shlex.join(map(str, argv)) if isinstance(argv, list) else ""
        for verdict, kind in (("failed", Kind.WRONG), ("warning", Kind.WARNING)):
            if bad := [result for result in run.results if result["validation"] == verdict]:
                facts = {name: str(value) for name, value in (bad[0].get("mismatch") or {}).items()}
                repeat = facts.pop("repeat", command)
                title = f"{bad[0]['benchmark']}: {len(bad)} row(s), first at size {bad[0]['size']}"
                found.append(Finding(HEADINGS[kind], title, facts, repeat, kind is Kind.WRONG))
        if command and not run.end:
            title = f"{run.description.get('benchmark')}: stopped after {len(run.results)} row(s)"
            found.append(Finding("Launches that crashed or were killed", title, {}, command, True))
    return list({(finding.title, finding.command): finding for finding in found}.values())


def _figures(plots: Sequence[Plot]) -> list[str]:
    figures = [
        f'<figure><img alt="{html.escape(plot.name)}" '
        f'src="data:image/png;base64,{base64.b64encode(plot.png).decode()}">'
        f"{_tag('figcaption', plot.caption)}</figure>"
        for plot in plots
    ]
    hint = (
        "Lines are medians, bands their 95% intervals: across launches (the range, for up to "
        "eight), or within the launch if there is one. A red cross marks a wrong result."
    )
    return [_tag("p", hint, 'class="hint"'), '<div class="plots">', *figures, "</div>"]


def _host_against_gpu(series: Sequence[Series]) -> list[str]:
    def case(one: Series) -> str:
        return label(one.traits, [name for name in one.traits if name != "memory"])

    hosts = {case(one): one for one in series if one.traits.get("memory") == "host"}
    parts: list[str] = []
    for gpu in series:
        host = hosts.get(case(gpu))
        if host is None or host is gpu:
            continue
        memory = gpu.traits.get("memory")
        names = ["Size", f"host ({host.unit})", f"{memory} ({host.unit})", "Ratio", "Validation"]
        rows = [[_tag("th", name) for name in names]]
        for size in sorted(host.rows.keys() & gpu.rows.keys()):
            if host.figures(size) and gpu.figures(size):
                a, b = median(host.figures(size)), median(gpu.figures(size))
                verdicts = f"{host.verdict(size)} / {gpu.verdict(size)}"
                cells = (size, f"{a:.2f}", f"{b:.2f}", f"{b / a:.2f}", verdicts)
                rows.append([_tag("td", cell) for cell in cells])
        summary = _tag("summary", f"{memory} against host: {case(gpu)}")
        parts.append(f"<details{'' if parts else ' open'}>{summary}{_table(rows)}</details>")
    return parts


def _grid(cells: dict[tuple[str, str], list[str]]) -> str:
    ops = sorted({op for _, op in cells})
    rows = [[_tag("th", name.removeprefix("MPI_")) for name in ("Type", *ops)]]
    for datatype in sorted({datatype for datatype, _ in cells}):
        row = [_tag("th", datatype)]
        for op in ops:
            verdict = worst_verdict(cells.get((datatype, op), ["off"]))
            known = verdict in _MARKS
            row.append(_tag("td", _MARKS[verdict], f'class="{verdict}"') if known else "<td></td>")
        rows.append(row)
    return _table(rows, "grid")


def _grids(series: Sequence[Series], stopped: Sequence[Sequence[str]]) -> list[str]:
    grids: dict[str, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for one in series:
        if verdicts := [one.verdict(size) for size in one.rows if one.verdict(size) != "off"]:
            title = label(one.traits, ["benchmark", "memory"])
            op = one.traits.get("op") or one.traits.get("user_op") or "no op"
            grids[title][one.traits.get("datatype", "no type"), op] += verdicts
    for program, memory, datatype, op in stopped:
        grids[f"{program} {memory}"][datatype or "no type", op or "no op"].append("failed")
    parts = []
    for title, cells in sorted(grids.items()):
        failed = sum("failed" in verdicts for verdicts in cells.values())
        summary = _tag("summary", f"{title}: {failed} of {len(cells)} type and op pairs fail")
        parts.append(f"<details{' open' if failed else ''}>{summary}{_grid(cells)}</details>")
    return parts


def _description(runs: Sequence[Run]) -> list[str]:
    def text(value: object) -> str:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    starts = sorted(str(run.description["started"]) for run in runs if "started" in run.description)
    facts = {"launches": [str(len(runs))], "started": starts[:1], "last launch": starts[-1:]}
    for name in ("mpi_library", *_DESCRIBED, "text_file"):
        values = (run.description.get(name) for run in runs)
        facts[name.replace("_", " ")] = list(dict.fromkeys(text(v) for v in values if v))
    rows = [
        [_tag("th", name), f"<td>{''.join(_tag('div', value) for value in values)}</td>"]
        for name, values in facts.items()
        if values
    ]
    return [_table(rows)]


def render_page(
    runs: Sequence[Run],
    series: Sequence[Series],
    findings: Sequence[Finding],
    stopped: Sequence[Sequence[str]],
    plots: Sequence[Plot],
) -> str:
    """`stopped` has program, memory, type and op of cases that left no record."""
    title = "VMB report: " + ", ".join(dict.fromkeys(run.library for run in runs))
    verdicts = [result["validation"] for run in runs for result in run.results]
    words = {"off": "not validated"}
    counts = ", ".join(f"{verdicts.count(v)} {words.get(v, v)}" for v in sorted(set(verdicts)))
    parts = [
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{_tag('title', title)}<style>{_STYLE}</style></head><body>",
        _tag("h1", title),
        _tag("p", f"{len(verdicts)} rows from {len(runs)} launches: {counts}."),
        _section("Findings", _findings(findings)),
        _section("Latency and bandwidth", _figures(plots) if plots else []),
        _section("Host against GPU", _host_against_gpu(series)),
        _section("Validation by type and op", _grids(series, stopped)),
        _section("How it was run", _description(runs)),
        "</body></html>\n",
    ]
    return "\n".join(parts)
