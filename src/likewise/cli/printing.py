"""Results go to standard output, and all else to standard error."""

import sys


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    print(message, file=sys.stderr, flush=True)
