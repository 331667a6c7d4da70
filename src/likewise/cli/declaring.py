"""How a command declares its options. Each reaches its job as the keyword of the same name."""

import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

import likewise
from likewise.cli.printing import say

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


def refuse_repeats(program: Any, arguments: Sequence[str]) -> None:
    """Of an option that takes one value, Typer keeps the last in silence.

    A column that is left out gives a wrong result. Other options may be overridden on purpose,
    as after an alias, so they only get a warning.
    """
    if not arguments or not (command := program.commands.get(arguments[0])):
        return
    parser = command.make_parser(command.context_class(command, resilient_parsing=True))
    for option, count in Counter(parser.parse_args(list(arguments[1:]))[2]).items():
        name = max(option.opts, key=len)
        if count == 1 or option.multiple or option.is_flag:
            continue
        if "column" in name or name.endswith("-by"):
            raise likewise.InputError(
                f"{name} is given twice, and {arguments[0]} can use one. Give it once."
            )
        say(f"warning: {name} is given more than once. Only the last is used.")
