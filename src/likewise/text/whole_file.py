"""Output that is written whole or not at all."""

import errno
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from likewise.errors import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse, before any long work, a path that cannot be written."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    if _is_device(Path(path)):
        return
    if not target.parent.is_dir():
        raise InputError(f"there is no folder {Path(path).parent}. Create it, or write elsewhere.")
    if not all(os.access(place, os.W_OK) for place in (target, target.parent) if place.exists()):
        raise InputError(f"{path} is read-only, or its folder is. Write elsewhere.")


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft beside `path`, which takes its place only if the block ends well."""
    check_writable(path)
    if _is_device(Path(path)):
        yield Path(path)
        return
    target = Path(os.path.realpath(path))  # A link stays a link.
    draft = _draft_of(target)
    try:
        with _reporting_failure(path, draft):
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def check_folder(path: str | os.PathLike[str], is_replaceable: Callable[[Path], bool]) -> None:
    """Refuse a folder that cannot be written, or that holds a file which must not be replaced."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_dir():
        raise InputError(f"{path} is a file. Name a folder to write.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"the folder above {path} is missing or read-only. Write elsewhere.")
    if Path.cwd().is_relative_to(target):
        raise InputError(f"{path} is the working folder, or above it. Name a new folder.")
    for folder, folders, files in os.walk(target, onerror=_raise if target.exists() else None):
        links = [name for name in folders if Path(folder, name).is_symlink()]
        for entry in (Path(folder, name).relative_to(target) for name in files + links):
            if not is_replaceable(entry):
                raise InputError(
                    f"{path} holds other files than an earlier run's, such as {entry}. Choose a "
                    "new folder."
                )


@contextmanager
def whole_folder(
    path: str | os.PathLike[str], is_replaceable: Callable[[Path], bool]
) -> Iterator[Path]:
    """As `whole_file`. `is_replaceable` is asked of each file there, by its relative path."""
    check_folder(path, is_replaceable)
    target = Path(os.path.realpath(path))
    draft = _draft_of(target)
    with _reporting_failure(path, draft), _replacing_folder(target, draft):
        yield draft
        for leftover in draft.rglob(".*.partial"):  # Of workers that died while they wrote.
            leftover.unlink(missing_ok=True)
        check_folder(path, is_replaceable)  # Files may have come meanwhile.


@contextmanager
def updated_folder(path: Path) -> Iterator[Path]:
    """As `whole_folder`, but whatever else the user keeps in the folder stays."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _draft_of(target)
    try:
        with _replacing_folder(target, draft):
            yield draft
            for entry in target.iterdir() if target.exists() else ():
                if not (draft / entry.name).exists():
                    copy = shutil.copytree if entry.is_dir() else shutil.copy2
                    copy(entry, draft / entry.name)
    except OSError as error:
        if error.filename is None or draft.name in str(error.filename):
            # The draft is gone, and its name would tell the user nothing.
            raise OSError(error.errno, error.strerror or str(error), str(target)) from error
        raise


@contextmanager
def _replacing_folder(target: Path, draft: Path) -> Iterator[None]:
    """Make the folder `draft`, and put it in the place of `target` if the block ends well."""
    old = draft.with_suffix(".old")
    try:
        draft.mkdir()
        yield
        if target.exists():
            shutil.copymode(target, draft)
            target.rename(old)
        draft.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        with suppress(OSError):
            draft.rename(old)  # Out of the way of workers that have not yet stopped.
        for folder in (draft, old):
            shutil.rmtree(folder, ignore_errors=True)


def _draft_of(target: Path) -> Path:
    return target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.partial")


def _raise(error: OSError) -> None:
    raise error


@contextmanager
def _reporting_failure(path: str | os.PathLike[str], draft: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if not is_full and not str(error.filename).startswith(str(draft)):
            raise
        remedy = "Free some space" if is_full else "Close it in other programs"
        raise InputError(
            f"{path} was not written: {error.strerror}. {remedy}, or write elsewhere."
        ) from error


def _is_device(path: Path) -> bool:
    """Such as /dev/null or a named pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()
