"""The entry point: picks the command, and turns every foreseen failure into one line."""

import gc
import logging
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
import typer.core

from likewise import InputError, LikewiseWarning, __version__
from likewise.cli.declaring import refuse_repeats
from likewise.cli.printing import reader_has_gone

# Each command is the function of that name in the module likewise.cli.<name>.
GROUPS = {
    "Find duplicates": ("dedupe", "link"),
    "Look up and join": ("match", "search", "related", "index"),
    "Sort into groups": ("themes", "label", "sample"),
    "Clean training data": ("leaks",),
    "Score pairs": ("compare", "score"),
    "Measure and improve a model": ("evaluate", "fit", "adapt"),
    "Research and set-up": ("train", "ablate", "export", "compile"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)
BAD_INPUT = 2
CLOSED_PIPE = 141
FAULT = 3  # Of likewise itself. No result and no bad input gives it.


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"likewise {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Say how alike texts are in meaning, from 0 to 5, and why."""


class _Grouped(typer.core.TyperGroup):
    """Lists the commands by job, each with the whole first line of its help."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, names in GROUPS.items():
            helps = {name: self.commands[name].help or "" for name in names}
            with formatter.section(title):
                formatter.write_dl([(x.ljust(width), helps[x].partition("\n")[0]) for x in names])


def build_app(commands: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=_Grouped,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name in commands:
        app.command(name)(getattr(import_module(f"likewise.cli.{name}"), name))
    return app


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        app = build_app((arguments[0],) if arguments and arguments[0] in COMMANDS else COMMANDS)
        with warnings.catch_warnings(), _showing_notes():
            warnings.simplefilter("default", LikewiseWarning)
            warnings.showwarning = _show_warning
            program = typer.main.get_command(app)
            refuse_repeats(program, arguments)
            status = program(arguments or ["--help"], prog_name="likewise", standalone_mode=False)
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        if reader_has_gone(error):
            return CLOSED_PIPE
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}. Check the path, its rights and the disk.")
    except SystemExit as stop:
        if not isinstance(stop.__context__, BrokenPipeError):
            raise
        return CLOSED_PIPE  # Typer gives 1, which `leaks` uses for a result.
    except MemoryError:
        return _fail("there is not enough memory. Work on the input in parts, or use --cluster.")
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer exports no base class for usage errors.
            traceback.print_exc()
            _fail("this is a fault in likewise. Please report it, with the lines above.")
            return FAULT
        command = f"{arguments[0]} " if arguments[0] in COMMANDS else ""
        cause = error.format_message()
        end = "" if cause.endswith((".", "?")) else "."
        return _fail(f"{cause}{end} See likewise {command}--help.")
    return status or 0


@contextmanager
def _showing_notes() -> Iterator[None]:
    """The library logs what it chose, such as a column. A command prints that."""
    logger, handler = logging.getLogger("likewise"), logging.StreamHandler(sys.stderr)
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)


def _fail(message: str) -> int:
    print("error:", " ".join(line.strip() for line in message.splitlines()), file=sys.stderr)
    return BAD_INPUT


def _stop(number: int, _: object) -> NoReturn:
    sys.exit(128 + number)  # Unwinds, so that unfinished output is removed.


def main() -> NoReturn:
    for name, number in signal.Signals.__members__.items():
        # Under nohup, SIGHUP is ignored and stays so.
        if name in ("SIGTERM", "SIGHUP", "SIGBREAK") and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    # OpenBLAS's threads would otherwise spin for a while after NumPy's import, on our cores.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Collections during imports and at exit find nothing, and take a quarter of a short run.
    gc.set_threshold(200_000, 50, 100)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
