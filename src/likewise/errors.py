"""How likewise tells its caller that something is wrong."""

import importlib
import sys
import warnings
from contextvars import ContextVar
from types import ModuleType

# The warnings of the job that is running, which its page repeats.
heard: ContextVar[list[str]] = ContextVar("heard")


class InputError(ValueError):
    """Input that likewise cannot use. The message is one line: the cause, then the remedy."""


class MissingExtraError(InputError, ImportError):
    """A feature whose optional dependencies are not installed."""


class LikewiseWarning(UserWarning):
    """Something that the result alone would hide."""


def warn(message: str) -> None:
    """Warn at the caller's line that led into likewise."""
    heard.get([]).append(message)
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("likewise."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, LikewiseWarning, stacklevel=level)


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {module.partition('.')[0]}, from the {extra} extra of likewise. "
            f'In the likewise checkout, run: pip install ".[{extra}]"'
        ) from error
