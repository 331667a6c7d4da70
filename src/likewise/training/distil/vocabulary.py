"""Chooses the lexicon's words, and works out what depends on a word alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase, digits

from likewise.scoring.aligning.stored import traits as t
from likewise.training.distil import grammar
from likewise.training.distil.closed_classes import ABBREVIATIONS, MEASURES, PERSONS
from likewise.training.distil.counts import WORD, Counts
from likewise.training.distil.units import UNITS
from likewise.training.distil.wordnet import WordNet

WORD_ROWS = 60_000
COMMON_WORDS = 5_000
RARE_BELOW = 5
LISTED_FROM = 25  # Seen this often, a word that WordNet lacks is no typo.
_SHORTEST_NAME, _NAMED_FROM = 4, 3  # A name that is seen this often is no typo of another.
_LONGEST_SHORT = 6


@dataclass(frozen=True, slots=True)
class Vocabulary:
    words: list[str]  # Commonest first, after the anchors.
    endings: list[str]
    counts: Counter[str]
    stems: dict[str, str]  # For the words that are not their own stem.
    twins: dict[str, str]  # Words that use another's row.
    with_rows: list[str]
    traits: dict[str, int]


def build_vocabulary(seen: Counts, pieces: Iterable[str], wordnet: WordNet) -> Vocabulary:
    """`pieces` is a WordPiece vocabulary."""
    counts, capitalised = seen.words, seen.capitalised
    pieces = list(pieces)
    starts = {piece for piece in pieces if WORD.fullmatch(piece)}
    endings = [piece[2:] for piece in pieces if re.fullmatch(r"##([a-z]{1,10}|\d+)", piece)]
    groups = [group.split() for group in grammar.SPELLINGS + UNITS]
    twins = {
        word: group[0] for group in groups for word in group[1:] if word not in ascii_lowercase
    }
    stems = twins | {word: forms.split()[0] for forms in grammar.FORMS for word in forms.split()}
    stems |= {word: group[0] for group in groups for word in group[1:] if word in "glwvh"}
    twins |= {word: str(value) for word, value in grammar.CARDINALS.items() if word != "one"}
    needed = {*t.ANCHORS, *grammar.CLOSED, *grammar.NUMBERS, *ascii_lowercase, *digits, *"+<=>"}
    needed |= {group[0] for group in groups} | {*twins, *twins.values(), "c++", "c#"}
    needed |= {*MEASURES, *" ".join(PERSONS).split()}
    needed |= {word for both in grammar.CONTRACTIONS.values() for word in both}

    abbreviated = {word for pair in ABBREVIATIONS for word in pair}
    units = {word for group in UNITS for word in group.split()}
    readings = {word: wordnet.readings(word) for word in {*counts, *starts, *needed, *abbreviated}}
    lemmas = {lemma for lemma, _ in wordnet.senses if WORD.fullmatch(lemma) and lemma.isalpha()}
    readings |= {lemma: wordnet.readings(lemma) for lemma in lemmas - set(readings)}
    names = {word for word in readings if _is_name(word, counts, capitalised, wordnet)} - needed
    names |= {group[0] for group in groups if group[0] in capitalised and len(group[0]) > 4} - units
    fixed = needed | set(grammar.CONTRACTIONS)
    for word, found in readings.items():
        if word not in fixed and (stem := _stem(word, found, names, counts)) != word:
            stems[word] = stem
    for variant, usual in _spelling_variants(wordnet, counts, lemmas - names - fixed).items():
        stems[variant] = twins[variant] = usual

    def claim(word: str) -> tuple[float, str]:
        """A rare inflection can use its stem's row, so it has less claim to one."""
        share = 0.2 if word in stems else 1 if readings[word] else 0.5
        return -(share * counts[word] + 3 * (word in starts) + 1e9 * (word in needed)), word

    wanting = set(readings) - set(twins) - set(grammar.CONTRACTIONS)
    rowed = {word for word in sorted(wanting, key=claim)[:WORD_ROWS] if claim(word)[0] < 0}
    listed = rowed | fixed | lemmas | {word for word in counts if readings[word]}
    slips = {
        slip for word in lemmas - names if counts[word] >= LISTED_FROM for slip in _slips(word)
    }
    seen_names = (w for w in names if counts[w] >= _NAMED_FROM and len(w) >= _SHORTEST_NAME)
    listed |= {name for name in seen_names if slips.isdisjoint(_slips(name))}
    listed |= abbreviated
    listed |= {stems[word] for word in listed if word in stems}
    stems = {word: _root(word, stems) for word in listed if word in stems}
    listed |= set(stems.values())
    twins = {word: stems[word] for word in stems if word not in rowed} | twins
    twins = {word: _root(word, twins) for word in twins if _root(word, twins) in rowed}
    words = [*t.ANCHORS, *sorted(listed - set(t.ANCHORS), key=lambda word: (-counts[word], word))]

    fillers, reciprocals = set(grammar.FILLERS.split()), set(grammar.RECIPROCALS.split())
    traits = {}
    for rank, word in enumerate(words):
        stem, found = stems.get(word, word), readings.get(word, {})
        traits[word] = _class_traits(word, stem, found, word in names)
        traits[word] |= t.UNIT * (word in units or (stem in units and len(stem) > 2))
        traits[word] |= t.FILLER * (stem in fillers) | t.RECIPROCAL * (stem in reciprocals)
        traits[word] |= t.COMMON * (rank < COMMON_WORDS)
        if word not in fixed and word.isalpha() and len(word) > 2:
            is_listed = found or word in names or counts[word] + counts[stem] >= 2 * LISTED_FROM
            traits[word] |= t.UNLISTED * (not is_listed) | t.RARE * (counts[word] < RARE_BELOW)
            traits[word] &= ~(t.RARE * (word in names) | t.UNLISTED * (word in abbreviated))
        if word not in fixed and word.isalpha() and 1 < len(word) <= _LONGEST_SHORT:
            traits[word] |= _short_traits(word, seen, word in names, bool(found), wordnet)
    with_rows = [word for word in words if word in rowed]
    return Vocabulary(words, [*endings, "."], counts, stems, twins, with_rows, traits)


def _short_traits(word: str, seen: Counts, is_name: bool, is_listed: bool, wordnet: WordNet) -> int:
    synsets = (
        wordnet.synsets[name] for p in "nr" for name in wordnet.senses.get((word, p), ())[:1]
    )
    phrases = (other.split("_") for synset in synsets for other in synset.words)
    if word in seen.acronyms or any(word == "".join(x[:1] for x in each) for each in phrases):
        return t.ACRONYM * (not is_listed or not wordnet.uses[word, "v"] + wordnet.uses[word, "a"])
    is_no_name = not is_name or word in seen.dotted or not set(word) & set("aeiouy")
    return t.SHORT * (is_no_name and not is_listed)


def _slips(word: str) -> set[str]:
    """Two words share one of these if either may be a typo of the other."""
    return {word[:at] + word[at + 1 :] for at in range(1, len(word) + 1)}


def _root(word: str, parents: dict[str, str]) -> str:
    for _ in range(3):
        word = parents.get(word, word)
    return word


def _is_name(word: str, counts: Counter[str], capitalised: set[str], wordnet: WordNet) -> bool:
    if counts[word] >= RARE_BELOW or not (senses := wordnet.senses.get((word, "n"))):
        return word in capitalised and word.isalpha()
    return wordnet.synsets[senses[0]].is_proper


def _stem(
    word: str, readings: dict[tuple[str, str], float], names: set[str], counts: Counter[str]
) -> str:
    if not readings:  # A plural of a word that WordNet lacks.
        is_plural = word not in names and len(word) > 3 and counts[word[:-1]] > counts[word] / 2
        return word.removesuffix("s") if is_plural else word
    shares = defaultdict(float, {word: 1e-6})
    for (lemma, _), share in readings.items():
        if WORD.fullmatch(lemma) and (word not in names or lemma in names):
            shares[lemma] += share
    return max(shares, key=shares.__getitem__)


def _spelling_variants(wordnet: WordNet, counts: Counter[str], lemmas: set[str]) -> dict[str, str]:
    """Colour and color: the first sense of both, and all but the same letters."""
    variants = {}
    for name, synset in wordnet.synsets.items():
        firsts = [word for word in synset.words if word in lemmas and not wordnet.rank(word, name)]
        firsts.sort(key=lambda word: (-counts[word], word))
        for word in firsts[1:]:
            letters, usual = Counter(word), Counter(firsts[0])
            slips = max((letters - usual).total(), (usual - letters).total())
            if slips <= 1 and len(word) > 3 and word[:2] == firsts[0][:2]:  # noqa: SIM102
                if wordnet.senses[word, name[0]] == wordnet.senses[firsts[0], name[0]]:
                    variants[word] = firsts[0]
    return variants


def _class_traits(
    word: str, stem: str, readings: dict[tuple[str, str], float], is_name: bool
) -> int:
    if word in grammar.CONTRACTIONS:
        return t.CONTRACTION
    if word in grammar.CLOSED or (stem in grammar.CLOSED and not readings):
        return grammar.CLOSED.get(word) or grammar.CLOSED[stem]
    if word in grammar.NUMBERS:
        return t.NUMBER | t.ACTOR | t.MULTIPLIER * (word in grammar.MULTIPLIERS)
    if re.fullmatch(r"[a-z][+#]*", word):
        return t.CODE | t.ACTOR | t.MULTIPLIER * (word == "k")
    if is_name:
        return t.NAME | t.ACTOR
    if not readings:
        return t.VERB if word.endswith("ed") else t.ACTOR * word.isalnum()
    noun, verb = (sum(share for (_, p), share in readings.items() if p == part) for part in "nv")
    is_participle = word.endswith("ing") and stem != word
    traits = t.ACTOR * (noun >= 0.1 or (is_participle and noun > 0)) | t.VERB * (verb >= 0.2)
    traits |= t.PARTICIPLE * is_participle | t.NEGATIVE * (stem in grammar.NEGATIVES.split())
    return traits | (t.NEGATIVE | t.REFUSAL) * (stem in grammar.REFUSALS.split())
