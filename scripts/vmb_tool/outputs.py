"""Keeps the files that options such as --html name from replacing any of the user's."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .errors import VmbError
from .results.folder import is_bookkeeping, read_plan

# What stands near the start of a file that the option has written before.
_SIGNATURES = {
    "--html": rb'<meta name="viewport"[^>]*>\s*<title>VMB ',
    "--csv": rb"\Abenchmark,",
    "--junit": rb'<testsuite name="vmb check',
    "--png": rb"Matplotlib",
}


def files_named_in(words: Iterable[str]) -> Iterator[Path]:
    """Such as a launcher's host file, or the FILE of -D indx:FILE."""
    for word in words:
        starts = [0, *(found.end() for found in re.finditer("[:=] *", word))]
        yield from (Path(word[start:].strip()) for start in starts)


def _is_same(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return False


def _is_foreign(option: str, path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(512)
    return bool(start) and not re.search(_SIGNATURES[option], start)


def protect(
    outputs: Iterable[tuple[str, Path | None]],
    inputs: Iterable[Path],
    folders: Sequence[Path | None],
) -> None:
    """`outputs` has each option with its file, and `folders` are those of results."""
    inputs, taken = list(inputs), set()
    named = [folder.resolve() for folder in folders if folder]
    for option, path in ((option, path) for option, path in outputs if path):
        real = path.resolve()
        if not real.parent.is_dir():
            raise VmbError(f"{option} {path}: its folder does not exist")
        if path.is_file() and any(_is_same(path, one) for one in inputs):
            raise VmbError(f"{option} {path}: that file is being read; write to another")
        if real in taken and (real.is_file() or not real.exists()):
            raise VmbError(f"{option} {path}: another option writes that file too")
        taken.add(real)
        owner = next((one for one in real.parents if one in named or read_plan(one)), None)
        if owner and (is_bookkeeping(real, owner) or _is_foreign(option, real)):
            raise VmbError(
                f"{option} {path}: that file belongs to the results in {owner}; write to another"
            )
