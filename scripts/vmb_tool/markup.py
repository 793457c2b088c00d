"""The parts of an HTML page with no script and nothing to fetch."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { border-bottom: 1px solid #ccc; margin-top: 2rem }
.plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)) }
figure { margin: 0 } img { width: 100% } figcaption, .hint { color: #555; font-size: 13px }
.scroll { overflow-x: auto } table { border-collapse: collapse; font-size: 13px }
th, td { border: 1px solid #ddd; padding: 2px 8px; text-align: left; vertical-align: top }
.number { text-align: right; font-variant-numeric: tabular-nums } details { margin: .3rem 0 }
.grid td { text-align: center } .passed { background: #dff2e1 } .warning { background: #ffe9a8 }
.failed { background: #b3261e; color: #fff } .skipped { color: #666 }
pre { background: #f3f3f3; padding: .5rem; white-space: pre-wrap; overflow-wrap: anywhere; margin: .3rem 0 }
article { border-left: 4px solid #b3261e; padding-left: .8rem; margin: 1rem 0 }
.verdict { font-size: 19px; font-weight: 600; padding: .6rem .9rem; border-radius: 4px }
article.minor { border-color: #c9a227 } h4, article p { margin: .2rem 0 } summary { cursor: pointer }
"""  # noqa: E501


def tag(name: str, text: object, kind: str = "") -> str:
    """`kind` is its class."""
    attribute = kind and f' class="{html.escape(kind)}"'
    return f"<{name}{attribute}>{html.escape(str(text))}</{name}>"


def lines_cell(lines: Iterable[str]) -> str:
    return f"<td>{''.join(tag('div', line) for line in lines)}</td>"


def table(rows: Iterable[Iterable[str]], kind: str = "plain") -> str:
    body = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<div class="scroll"><table class="{kind}">{body}</table></div>'


def section(title: str, parts: Sequence[str]) -> str:
    return "\n".join([tag("h2", title), *parts]) if parts else ""


def page(title: str, parts: Iterable[str]) -> str:
    head = [
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{tag('title', title)}<style>{_STYLE}</style></head><body>",
    ]
    return "\n".join([*head, tag("h1", title), *parts, "</body></html>\n"])
