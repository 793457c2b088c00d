"""A row of the matrix: one command of a program, on whichever ranks and memory."""

from dataclasses import dataclass

from ...model.causes import Need


@dataclass(frozen=True)
class Row:
    calls: str  # under which its failures are listed; if empty, its family's
    options: str = ""
    selection: str = ""
    variant: str = ""
    windows: tuple[str, ...] = ()
    slowness: float = 1
    data: str = ""  # a class of types
    needs: tuple[Need, ...] = ()  # the options that it is there to try
