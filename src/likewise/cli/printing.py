"""Results go to standard output, and all else to standard error."""

import errno
import json
import os
import sys
from contextlib import suppress
from typing import Any


def say(message: str) -> None:
    """Tell the user something that is not a result."""
    print(message, file=sys.stderr, flush=True)


def print_result(result: Any, as_json: bool) -> None:
    print(json.dumps(result.to_dict(), indent=2) if as_json else result.summary())


def reader_has_gone(error: OSError) -> bool:
    """Whether printing failed because its reader has stopped, as `head` does.

    The library has its own such test for the tables that it writes, and keeps it private.
    """
    # On Windows, writing to a closed pipe is an invalid argument.
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    if not (is_invalid or isinstance(error, BrokenPipeError)):
        return False
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())  # Python flushes once more at exit.
    return True
