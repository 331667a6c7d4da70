"""Parts of speech in context, and lemmas, from HanTa's English model."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from likewise.errors import require
from likewise.text.tokens import is_word

# HanTa uses the British National Corpus's C5 tags. These are the ones that the Penn Treebank, and
# so the paper, calls nouns, verbs (which modals are not), adjectives and adverbs.
_CONTENT_TAGS = ("NN", "NP", "VB", "VD", "VH", "VV", "AJ", "ORD", "AV0", "XX0")
# HanTa's time grows with the square of a word's length, and its search fails on endless sentences.
_LONGEST_WORD = 30
_LONGEST_SENTENCE = 1000


class Word(NamedTuple):
    text: str
    tag: str

    @property
    def is_content(self) -> bool:
        return self.tag.startswith(_CONTENT_TAGS) and is_word(self.text)

    @property
    def lemma(self) -> str:
        """In lower case."""
        return self.text.lower() if len(self.text) > _LONGEST_WORD else _lemma(self)


@cache
def tagger() -> Any:
    module = require("HanTa.HanoverTagger", "paper")
    # Given a bare name, HanTa would first try to unpickle that file in the working folder.
    return module.HanoverTagger(str(Path(str(module.__file__)).with_name("morphmodel_en.pgz")))


def tag(tokens: Sequence[str]) -> list[Word]:
    shown = [token[-_LONGEST_WORD:] for token in tokens]
    if len(tokens) == 1:  # With no context, the word's own likeliest tag; not a heading's noun.
        return [Word(tokens[0], tagger().analyze(shown[0], taglevel=0, casesensitive=False))]
    tags = []
    for start in range(0, len(tokens), _LONGEST_SENTENCE):
        tags += tagger().tag_sent(shown[start : start + _LONGEST_SENTENCE], taglevel=0)
    return list(map(Word, tokens, tags))


@lru_cache(maxsize=1 << 16)
def _lemma(word: Word) -> str:
    return str(tagger().analyze(word.text, pos=word.tag)[0] or word.text).lower()
