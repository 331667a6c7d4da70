"""What surrounds every call of a job: its shared keywords, its threads, and its command line."""

import inspect
import os
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import wraps
from numbers import Real
from typing import Any, ParamSpec, TypeVar, get_args

from likewise.errors import InputError, heard
from likewise.native.threads import using_threads
from likewise.pages.run import Run
from likewise.running.arguments import READ_FROM_FILES, paths_in, settled
from likewise.running.interrupts import hearing_interrupts

Arguments = ParamSpec("Arguments")
Outcome = TypeVar("Outcome")

_TWO_VALUES = ("--columns", "--scale")  # Other options take one value, and are repeated.
_run: ContextVar[Run] = ContextVar("run")


def current_run() -> Run:
    """The command line and the warnings of the job that is running."""
    return _run.get()


def job(
    *files: str, several: str = "", flags: Mapping[str, str] | None = None
) -> Callable[[Callable[Arguments, Outcome]], Callable[Arguments, Outcome]]:
    """Make a function a job. It must end in `**options: Unpack[...]`, with one of `options`.

    `files` name the parameters that its command takes as arguments, in their order, and `several`
    the one for which it takes more than one file. `flags` holds any option that is not spelt as its
    keyword is.
    """

    def decorate(function: Callable[Arguments, Outcome]) -> Callable[Arguments, Outcome]:
        signature = _with_shared_keywords(function)

        @wraps(function)
        def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Outcome:
            try:
                given = signature.bind(*arguments, **keywords)
            except TypeError as error:
                raise TypeError(f"{function.__name__}() {error}") from None
            given.arguments.update({name: settled(name, x) for name, x in given.arguments.items()})
            _check_standard_input(given.arguments)
            line = _command_line(function.__name__, given, files, several, flags or {})
            run = Run(line, warnings=[])
            outer_run, outer_warnings = _run.set(run), heard.set(run.warnings)
            try:
                with hearing_interrupts(), using_threads(given.arguments.get("threads")):
                    return function(*given.args, **given.kwargs)
            finally:
                _run.reset(outer_run)
                heard.reset(outer_warnings)

        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate


def _with_shared_keywords(function: Callable[..., Any]) -> inspect.Signature:
    """With `**options` spelt out, so that `help` lists them and a mistyped one is refused."""
    signature = inspect.signature(function)
    *own, options = signature.parameters.values()
    (declared,) = get_args(options.annotation)
    shared = [
        inspect.Parameter(name, options.KEYWORD_ONLY, default=False if kind is bool else None)
        for name, kind in declared.__annotations__.items()
    ]
    return signature.replace(parameters=[*own, *shared])


def _check_standard_input(arguments: Mapping[str, Any]) -> None:
    """Before any of it is read."""
    read = [
        x for name, value in arguments.items() if name != "output" for x in paths_in(name, value)
    ]
    has_file = any(isinstance(x, os.PathLike) for x in read)  # Or "-" in `gold` is a missing label.
    if has_file and sum(str(path) == "-" for path in read) > 1:
        raise InputError("standard input can be read only once. Give files for the others.")


def _command_line(
    name: str,
    given: inspect.BoundArguments,
    files: tuple[str, ...],
    several: str,
    flags: Mapping[str, str],
) -> list[str] | None:
    """The arguments of a command that does the same. None if no command could."""
    arguments, options = list[str](), list[str]()
    for keyword, value in given.arguments.items():
        default = given.signature.parameters[keyword].default
        is_default = value is default or (isinstance(value, Real | tuple) and value == default)
        if is_default or value is None or keyword in ("output", "report"):
            continue
        values = value if isinstance(value, list | tuple) else [value]
        kinds: Any = os.PathLike if keyword in files else os.PathLike | str | Real
        if not all(isinstance(each, kinds) for each in values):
            return None
        words = list(map(str, values))
        if keyword in READ_FROM_FILES and not all(map(_can_be_read_again, words)):
            return None
        if keyword in files:
            if len(words) > 1 and keyword != several:
                return None
            arguments += words
        else:
            flag = flags.get(keyword, f"--{keyword.replace('_', '-')}")
            options += _option(flag, value if isinstance(value, bool) else words)
    if not arguments or not all(map(_can_be_read_again, arguments)):
        return None
    return [name, *(f"./{path}" if path.startswith("-") else path for path in arguments), *options]


def _option(flag: str, value: bool | list[str]) -> list[str]:
    if isinstance(value, bool):
        return [flag if value else f"--no-{flag[2:]}"]
    if flag in _TWO_VALUES:
        return [flag, *value]
    return [word for each in value for word in (flag, each)]


def _can_be_read_again(path: str) -> bool:
    """Standard input and pipes cannot. A path that does not exist is a glob."""
    if path == "-" or path.startswith(("/dev/", "/proc/")):
        return False
    return os.path.isfile(path) or os.path.isdir(path) or not os.path.exists(path)
