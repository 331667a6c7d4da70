"""The command that is running, and the warnings that it has given, for its page."""

from likewise.pages.run import Run

current = Run([], [])


def begin(arguments: list[str]) -> None:
    global current
    current = Run(arguments, [])
