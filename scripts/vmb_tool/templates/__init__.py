"""The C of bundles and the style of pages."""

from pathlib import Path
from string import Template


def template(name: str, **values: object) -> str:
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return Template(text).substitute(values)
