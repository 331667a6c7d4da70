"""What the bundled lexicon knows about a word, whichever model gives the scores."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import cast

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
_UNMET = t.UNLISTED | t.RARE | t.ACTOR  # The traits of a word that the lexicon lacks.


@dataclass(frozen=True, slots=True)
class Term:
    """A word in lower case and without accents."""

    form: str
    stem: str
    entry: int = ABSENT
    stem_entry: int = ABSENT
    traits: int = _UNMET
    family: int = 0  # Shared by nouns for kinds of one thing, and by the pronouns of one person.
    relations: dict[int, int] = field(default_factory=dict)  # By the other word's entry.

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
        for one, two in ((self, other), (term(self.stem), term(other.stem))):
            found = one.relations.get(two.entry, two.relations.get(one.entry))
            if found is not None:
                return found
        return t.UNRELATED


@cache
def aligner() -> AligningScorer:
    return cast(AligningScorer, as_model(None).scorer)


@lru_cache(_TERMS_KEPT)
def term(form: str) -> Term:
    lexicon = aligner().lexicon
    entry = int(look_up(lexicon.words, f"{form} ")[0])
    if entry == ABSENT:
        return Term(form, stem=form)
    listed, following = lexicon.entries[entry], lexicon.entries[entry + 1]
    key = int(listed["key"])
    stem_entry = key >> 2 if key & 3 == STEM_KEY else entry
    relatives = lexicon.relatives[listed["relatives"] : following["relatives"]].tolist()
    return Term(
        form,
        stem=form_of(stem_entry),
        entry=entry,
        stem_entry=stem_entry,
        traits=int(listed["traits"]),
        family=int(listed["family"]),
        relations={relative >> 4: relative & 15 for relative in reversed(relatives)},
    )


def traits_of(forms: list[str]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Of many words at once: their traits, and whether the lexicon has met each at all."""
    lexicon = aligner().lexicon
    entries = look_up(lexicon.words, "".join(f"{form} " for form in forms))
    is_met = entries != ABSENT
    return np.where(is_met, lexicon.entries["traits"][entries].astype(np.int64), _UNMET), is_met


def spelled_out(contraction: Term) -> list[Term]:
    """The two words that a contraction stands for."""
    return [term(form_of(entry)) for entry in reversed(contraction.relations)]


def form_of(entry: int) -> str:
    words = aligner().lexicon.words
    return words.data[words.offsets[entry] : words.offsets[entry + 1]].tobytes().decode()
