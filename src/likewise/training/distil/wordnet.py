"""Reads Princeton WordNet's database files."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from likewise.errors import InputError

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_ENDINGS = {
    "n": (("s", ""), ("ses", "s"), ("xes", "x"), ("zes", "z"), ("ches", "ch"), ("shes", "sh"),
          ("men", "man"), ("ies", "y")),
    "v": (("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "a": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "r": (),
}  # fmt: skip


class Pointer(NamedTuple):
    symbol: str
    target: str
    source_word: int  # Counted from 1; 0 stands for the whole synset.
    target_word: int


class Synset(NamedTuple):
    words: list[str]
    pointers: list[Pointer]
    is_proper: bool


@dataclass(frozen=True, slots=True)
class WordNet:
    """Synsets are named by part of speech and offset, as in n04965179."""

    synsets: dict[str, Synset]
    senses: dict[tuple[str, str], list[str]]  # By lemma and part of speech, commonest first.
    uses: Counter[tuple[str, str]]  # How often each was seen in a tagged corpus.
    irregular: dict[tuple[str, str], list[str]]

    def readings(self, form: str) -> dict[tuple[str, str], float]:
        """The lemmas and parts of speech that a form can be, each with its share of uses."""
        found = []
        for part, endings in _ENDINGS.items():
            lemmas = [form, *self.irregular.get((form, part), ())]
            # "owner" is not more own.
            if len(form) > 3 and not (part == "a" and (form, "n") in self.senses):
                regular = [form.removesuffix(a) + b for a, b in endings if form.endswith(a)]
                lemmas += [lemma for lemma in regular if len(lemma) > 1 and form[-2:] != "ss"]
            found += [(lemma, part) for lemma in lemmas if (lemma, part) in self.senses]
        uses = {reading: self.uses[reading] + 0.5 for reading in found}
        return {reading: count / sum(uses.values()) for reading, count in uses.items()}

    def rank(self, word: str, synset: str) -> int:
        """Which of a word's senses a synset is, from 0."""
        return self.senses[word, synset[0]].index(synset)

    def follow(self, synset: str, *symbols: str) -> list[str]:
        return [to.target for to in self.synsets[synset].pointers if to.symbol in symbols]


def read_wordnet(folder: Path) -> WordNet:
    if not (folder / "data.noun").is_file():
        raise InputError(f"{folder} holds no WordNet. On Debian, install wordnet-base.")
    wordnet = WordNet({}, {}, Counter(), defaultdict(list))
    for part, name in PARTS.items():
        for fields in _rows(folder / f"data.{name}"):
            wordnet.synsets[part + fields[0]] = _synset(fields)
        for lemma, _, count, *rest in _rows(folder / f"index.{name}"):
            wordnet.senses[lemma, part] = [part + offset for offset in rest[-int(count) :]]
        for form, *lemmas in _rows(folder / f"{name}.exc"):
            wordnet.irregular[form, part] += lemmas
    for key, _, count in _rows(folder / "cntlist.rev"):
        lemma, _, place = key.partition("%")
        wordnet.uses[lemma, "nvara"[int(place[0]) - 1]] += int(count)
    return wordnet


def _rows(path: Path) -> list[list[str]]:
    lines = path.read_text("latin-1").splitlines()
    return [line.partition("|")[0].split() for line in lines if not line.startswith(" ")]


def _synset(fields: list[str]) -> Synset:
    after = 4 + 2 * int(fields[3], 16)
    words = [re.sub(r"\(\w+\)$", "", word) for word in fields[4:after:2]]
    pointers = []
    for at in range(after + 1, after + 1 + 4 * int(fields[after]), 4):
        symbol, offset, part, ends = fields[at : at + 4]
        target = part.replace("s", "a") + offset
        pointers.append(Pointer(symbol, target, int(ends[:2], 16), int(ends[2:], 16)))
    is_proper = all(word[0].isupper() for word in words)
    return Synset([word.lower() for word in words], pointers, is_proper)
