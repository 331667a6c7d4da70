"""Output that is written whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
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
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.partial")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        if not is_full and str(error.filename) != str(draft):
            raise
        remedy = "Free some space" if is_full else "Close it in other programs"
        raise InputError(
            f"{path} was not written: {error.strerror}. {remedy}, or write elsewhere."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _is_device(path: Path) -> bool:
    """Such as /dev/null or a named pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()
