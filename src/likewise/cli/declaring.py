"""How a command declares its options. Each reaches its job as the keyword of the same name."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

Command = Callable[..., None]


def option(
    name: str, kind: Any, purpose: str, *flags: str, default: Any = None, **settings: Any
) -> inspect.Parameter:
    """One option. Its flag is its name, unless `flags` are given. `default=...` requires it."""
    flags = flags or (f"--{name.replace('_', '-')}",)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if default is ... else default,
        annotation=Annotated[kind, typer.Option(*flags, help=purpose, **settings)],
    )


def switch(name: str, purpose: str, *flags: str) -> inspect.Parameter:
    """An option that takes no value."""
    return option(name, bool, purpose, *flags, default=False)


def takes(*options: inspect.Parameter) -> Callable[[Command], Command]:
    """Give a command these options, in this order. They arrive in its `**options`."""

    def declare(command: Command) -> Command:
        signature = inspect.signature(command)
        *arguments, _ = signature.parameters.values()
        command.__signature__ = signature.replace(parameters=[*arguments, *options])  # type: ignore[attr-defined]
        return command

    return declare
