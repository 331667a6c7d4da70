"""What the bundled lexicon knows about a word, whichever model gives the scores."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from types import MappingProxyType
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.scorer import AligningScorer
from likewise.scoring.aligning.stored import traits as t
from likewise.scoring.aligning.stored.lexicon import STEM_KEY
from likewise.scoring.loading import as_model
from likewise.vectors.bags import look_up
from likewise.vectors.keys import ABSENT

# The lexicon lists its commonest words first. About here, "warehouse" and "verification" give way
# to "walrus" and "acidification".
_EVERYDAY_WORDS = 13_000
_TERMS_KEPT = 1 << 16
_WORD, _WITH_APOSTROPHE = re.compile("[a-z]+"), re.compile("[a-z]+'[a-z]+")
_UNMET = t.UNLISTED | t.RARE | t.ACTOR  # The traits of a word that the lexicon lacks.


class Term(NamedTuple):
    """A word in lower case and without accents."""

    form: str
    stem: str
    entry: int = ABSENT
    stem_entry: int = ABSENT
    traits: int = _UNMET
    family: int = 0  # Shared by nouns for kinds of one thing, and by the pronouns of one person.
    relations: Mapping[int, int] = MappingProxyType({})  # By the other word's entry.

    @property
    def is_known(self) -> bool:
        """Whether a dictionary has it, or it is used too often to be a mistake."""
        return not self.traits & t.UNLISTED

    @property
    def is_everyday(self) -> bool:
        if self.traits & (t.UNLISTED | t.NAME | t.CODE | t.NUMBER | t.ACRONYM):
            return False
        return min(self.entry, self.stem_entry) < _EVERYDAY_WORDS

    def relation(self, other: "Term") -> int:
        """How the lexicon relates the two words, or else their stems."""
        found = self.relations.get(other.entry, other.relations.get(self.entry))
        if found is None and (self.stem != self.form or other.stem != other.form):
            one, two = term(self.stem), term(other.stem)
            found = one.relations.get(two.entry, two.relations.get(one.entry))
        return t.UNRELATED if found is None else found


_kept: dict[str, Term] = {}


@cache
def aligner() -> AligningScorer:
    return cast(AligningScorer, as_model(None).scorer)


def term(form: str) -> Term:
    return _kept.get(form) or read_terms([form])[form]


def read_terms(forms: Iterable[str]) -> dict[str, Term]:
    """The terms of many words, which `term` then has ready. That is far quicker than one by one."""
    if len(_kept) > _TERMS_KEPT:
        _kept.clear()
    lexicon, forms = aligner().lexicon, list(set(forms))
    found = {form: kept for form in forms if (kept := _kept.get(form))}
    if not (new := [form for form in forms if form not in found]):
        return found
    # A letter such as "ͺ" folds to a space, which would make two words of one.
    entries = _entries_of([form.partition(" ")[0] for form in new])
    listed, following = lexicon.entries[entries], lexicon.entries[entries + 1]
    columns = (entries, listed["key"], listed["traits"], listed["family"], listed["relatives"])
    for form, stop, entry, key, traits, family, start in zip(
        new, following["relatives"].tolist(), *(column.tolist() for column in columns), strict=True
    ):
        if entry == ABSENT:
            found[form] = Term(form, stem=form)
            continue
        stem_entry = key >> 2 if key & 3 == STEM_KEY else entry
        relatives = reversed(lexicon.relatives[start:stop].tolist())
        found[form] = Term(
            form,
            stem=form if stem_entry == entry else form_of(stem_entry),
            entry=entry,
            stem_entry=stem_entry,
            traits=traits,
            family=family,
            relations={relative >> 4: relative & 15 for relative in relatives},
        )
    _kept.update(found)
    return found


def read_ahead(texts: Iterable[str]) -> None:
    """Have the terms of these texts' words ready, and those of their stems."""
    chunks = set(" ".join(texts).lower().replace("’", "'").split())
    spelled = " ".join(chunks)
    words = _WORD.findall(spelled)
    joined = _WITH_APOSTROPHE.findall(spelled)
    found = read_terms(words + joined + [word.replace("'", "") for word in joined])
    read_terms(word.stem for word in found.values() if word.stem != word.form)


def _entries_of(forms: list[str]) -> NDArray[np.int64]:
    return look_up(aligner().lexicon.words, "".join(f"{form} " for form in forms))


def traits_of(forms: list[str]) -> NDArray[np.int64]:
    """Of many words, where nothing else is wanted of them."""
    lexicon, entries = aligner().lexicon, _entries_of(forms)
    return np.where(entries == ABSENT, _UNMET, lexicon.entries["traits"][entries].astype(np.int64))


def spelled_out(contraction: Term) -> list[Term]:
    """The two words that a contraction stands for."""
    return [term(form_of(entry)) for entry in reversed(list(contraction.relations))]


def form_of(entry: int) -> str:
    data, offsets = _spellings()
    return str(data[offsets[entry] : offsets[entry + 1]], "utf-8")


@cache
def _spellings() -> tuple[memoryview, memoryview]:
    """Views, since NumPy is slow to give one item."""
    words = aligner().lexicon.words
    return words.data.data, words.offsets.data
