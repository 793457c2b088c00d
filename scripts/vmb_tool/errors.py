"""Exit statuses, which the benchmark programs share, and messages for the user."""

import sys

OK = 0
FAILED = 1
USAGE = 2
RUNTIME = 3
TIMEOUT = 4
UNSUPPORTED = 77


class VmbError(Exception):
    """Ends the command with a message and a status instead of a traceback."""

    def __init__(self, message: str, status: int = USAGE) -> None:
        super().__init__(message)
        self.status = status


def note(message: str) -> None:
    print(f"vmb: {message}", file=sys.stderr, flush=True)
