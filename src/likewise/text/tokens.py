"""The paper's tokeniser, for both training and scoring word vectors.

It follows the Penn Treebank, as CoreNLP and the published vector files do: case is kept,
punctuation stands alone, and "don't" is "do n't".
"""

import re
import unicodedata
from functools import cache

_CLITIC = r"(?i:n't|'(?:s|m|d|re|ve|ll))"
# Byte order marks, soft hyphens, zero-width spaces and direction marks are not part of a word.
_INVISIBLE = re.compile("[\ufeff\u00ad\u200b\u200e\u200f\u2060]")


def tokenise(text: str) -> list[str]:
    """The tokens of a text. None is empty or holds white space.

    >>> tokenise("The U.S. doesn't pay $3.50.")
    ['The', 'U.S.', 'does', "n't", 'pay', '$', '3.50', '.']
    """
    if text.isascii():
        return token_pattern(r"\w").findall(text)
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    for curly, straight in ("’'", "‘'", '“"', '”"'):
        text = text.replace(curly, straight)
    return token_pattern(_word_characters()).findall(text)


def is_word(token: str) -> bool:
    """Letters, digits or a picture such as an emoji; not punctuation."""
    return token.isalnum() or any(c.isalnum() or unicodedata.category(c) == "So" for c in token)


@cache
def token_pattern(letter: str) -> re.Pattern[str]:
    end = f"(?![{letter}])"
    return re.compile(
        rf"""
          [A-Za-z]++(?=[ ,])                    # most words, quickly
        | (?:[A-Za-z]\.){{2,}}{end}             # U.S.
        | \d++(?:[.,:]\d++)++[{letter}]*+       # 3.50, 1,000th, 10:30
        | [{letter}]+?(?=(?i:n't){end})         # the "do" of "don't"
        | (?<=[{letter}]){_CLITIC}{end}
        | {_CLITIC}(?!\S)                       # in text that is already tokenised
        | [{letter}]++(?:(?!{_CLITIC}{end})'[{letter}]++)*+  # O'Brien
        | \.\.\.
        | [^\s\x00-\x1f\x7f]
        """,
        re.VERBOSE,
    )


@cache
def _word_characters() -> str:
    """For Python, the combining marks that many scripts spell with are not part of \\w."""
    marks = [code for code in range(0x20000) if unicodedata.category(chr(code))[0] == "M"]
    known = set(marks)
    starts = [code for code in marks if code - 1 not in known]
    ends = [code for code in marks if code + 1 not in known]
    return r"\w" + "".join(f"{chr(a)}-{chr(b)}" for a, b in zip(starts, ends, strict=True))
