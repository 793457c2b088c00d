"""The C of bundles and the style of pages."""

from pathlib import Path


def template(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
