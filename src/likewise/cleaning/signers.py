"""Carries who signed a message beside its words, and tells whether two signers may be one."""

import re
from collections.abc import Iterable

# Unicode keeps this character for a program's own use. A signature follows it.
SIGNED = "\ufdd2"

_WORD = re.compile(r"\w+")


def with_signer(message: str, signatures: Iterable[str]) -> str:
    """The message, and then all of its signatures on one line."""
    signer = " ".join(" ".join(signatures).split()).strip(",.!:) —–~-")
    return f"{message}{SIGNED}{signer}" if _WORD.search(signer) else message


def words_of(signer: str) -> frozenset[str]:
    """Two signatures may be one person's if one has all the words of the other."""
    return frozenset(_WORD.findall(signer.casefold()))
