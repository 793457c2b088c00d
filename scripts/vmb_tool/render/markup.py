"""The parts of an HTML page with no script and nothing to fetch."""

import html
from collections.abc import Iterable, Sequence

from ..templates import template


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
        f"{tag('title', title)}<style>{template('page.css')}</style></head><body>",
    ]
    return "\n".join([*head, tag("h1", title), *parts, "</body></html>\n"])
