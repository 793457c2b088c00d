"""Records what a release does, and holds later builds to it.

    BUILD=DIR MPIEXEC=LAUNCHER python3 tests/programs/release ACTION FOLDER

`record` fills FOLDER from a build on which `make check` has run, and whose library has sessions,
persistent collectives and Fortran. `record-folders` saves only the folders of `vmb`, which any
library can. The other actions print what differs from FOLDER, and then fail.
"""

from __future__ import annotations

import sys
from pathlib import Path

import folders
import interface
import transcript

CHECKS = {
    "programs": interface.changed_programs,
    "abbreviations": interface.changed_abbreviations,
    "commands": transcript.changed_commands,
    "folders": folders.unreadable_folders,
}
RECORDERS = {"record": (interface, transcript, folders), "record-folders": (folders,)}


def main(action: str, release: Path) -> int:
    if action in RECORDERS:
        release.mkdir(exist_ok=True)
        for part in RECORDERS[action]:
            part.record(release)
        return 0
    changes = list(CHECKS[action](release))
    print(*changes, sep="\n")
    return 1 if changes else 0


if len(sys.argv) != 3 or sys.argv[1] not in (*CHECKS, *RECORDERS):
    sys.exit(f"{__doc__}\nActions: {', '.join([*RECORDERS, *CHECKS])}")
sys.exit(main(sys.argv[1], Path(sys.argv[2]).absolute()))
