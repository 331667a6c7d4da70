"""Phrases and what they are like, and the opposites that WordNet only implies.

WordNet proposes a pair in any of its senses, and the teacher's cosine says whether that sense is a
usual one. A phrase is written as WordNet does: its stems, with _ between them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, pairwise, product

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.aligning.stored import traits as t
from likewise.training.distil import grammar
from likewise.training.distil.relations import Pair, linked_words, particle_pairs
from likewise.training.distil.vocabulary import Vocabulary
from likewise.training.distil.wordnet import WordNet

Embed = Callable[[list[str]], NDArray[np.floating]]

_FEWEST_SEEN, _LONGEST = 5, 3
# The teacher's cosine from which two terms are alike, by what else speaks for it. Chosen by reading
# samples of the pairs, and by the conflicts on true dev pairs. Verbs are read after "to".
_USUAL_SENSE, _ANY_SENSE, _NARROWER, _UNLISTED = 0.45, 0.6, 0.66, 0.8
_LIKE_AN_OPPOSITE = 0.7
_OPPOSED = 0.42  # Opposites are about one thing.
_WORD_LEAD, _PHRASE_LEAD = -0.05, 0.05
_LIGHT = 12  # A verb with so many particles means little by itself.


class Thesaurus:
    def __init__(
        self, vocabulary: Vocabulary, wordnet: WordNet, texts: Iterable[str], embed: Embed
    ) -> None:
        self._vocabulary, self._wordnet = vocabulary, wordnet
        self.phrases = _attested(vocabulary, wordnet, texts)
        words = [
            word
            for word in vocabulary.with_rows
            if vocabulary.counts[word] >= _FEWEST_SEEN
            and word not in vocabulary.stems
            and not vocabulary.traits[word] & (t.FUNCTION | t.NUMBER | t.CODE)
        ]
        terms = [*self.phrases, *words]
        self._rows = {term: row for row, term in enumerate(terms)}
        spelled = ["to " * self._is_verb(term) + term.replace("_", " ") for term in terms]
        self._vectors = embed(spelled).astype(np.float32)
        self._opposed = {way for pair in self._plain_opposites() for way in (pair, pair[::-1])}
        self._alike: dict[str, set[str]] = defaultdict(set)
        self._synonyms = {pair for pair in self._listed_synonyms() if not self._may_oppose(*pair)}
        for one, other in self._synonyms:
            self._alike[one].add(other)
            self._alike[other].add(one)

    def relations(self) -> dict[Pair, int]:
        """Opposites of any terms, and the synonyms of phrases."""
        found = dict.fromkeys(sorted(self._figures_of_speech()), t.SIMILAR)
        unlisted = (pair for pair in self._unlisted(_UNLISTED))
        found |= dict.fromkeys(unlisted, t.SIMILAR)
        found |= dict.fromkeys(sorted(self._implied_opposites()), t.OPPOSITE)
        synonyms = (pair for pair in self._synonyms if "_" in "".join(pair))
        return found | dict.fromkeys(sorted(synonyms), t.SYNONYM)

    def _is_verb(self, term: str) -> bool:
        first, _, rest = term.partition("_")
        is_verbal = not rest or rest in grammar.MOVABLE or (term, "v") in self._wordnet.senses
        return is_verbal and bool(self._vocabulary.traits.get(first, 0) & t.VERB)

    def _cosine(self, one: str, other: str) -> float:
        if one == other or one not in self._rows or other not in self._rows:
            return -1
        return float(self._vectors[self._rows[one]] @ self._vectors[self._rows[other]])

    def _verb_phrases(self) -> list[tuple[str, str]]:
        pairs = (phrase.partition("_")[::2] for phrase in self.phrases)
        traits = self._vocabulary.traits
        return [(a, b) for a, b in pairs if b in grammar.MOVABLE and traits[a] & t.VERB]

    def _plain_opposites(self) -> Iterator[Pair]:
        wordnet = self._wordnet
        yield from linked_words(wordnet, "!")
        for name in wordnet.synsets:
            for other in wordnet.follow(name, "!") if name[0] == "v" else ():
                words = (wordnet.synsets[each].words for each in (name, other))
                pairs = product(*words)
                yield from (
                    (a, b) for a, b in pairs if not wordnet.rank(a, name) + wordnet.rank(b, other)
                )
        for (verb, particle), (one, other) in product(self._verb_phrases(), particle_pairs()):
            if particle == one and one in ("on", "in", "up") and other in grammar.MOVABLE:
                yield f"{verb}_{one}", f"{verb}_{other}"

    def _may_oppose(self, one: str, other: str) -> bool:
        """Or one is just a word of the other."""
        parts, others = one.split("_"), other.split("_")
        pairs = [(one, other), *product(parts, others)]
        has_opposites = any(pair in self._opposed or " ".join(pair) in _PARTICLES for pair in pairs)
        return has_opposites or one in others or other in parts

    def _listed_synonyms(self) -> Iterator[Pair]:
        wordnet = self._wordnet
        for name, synset in wordnet.synsets.items():
            terms = [word for word in synset.words if word in self._rows]
            for one, other in combinations(terms, 2):
                is_usual = max(wordnet.rank(one, name), wordnet.rank(other, name)) < 2
                if self._cosine(one, other) >= (_USUAL_SENSE if is_usual else _ANY_SENSE):
                    yield one, other

    def _unlisted(self, least: float) -> Iterator[Pair]:
        verbs = [f"{verb}_{particle}" for verb, particle in self._verb_phrases()]
        traits = self._vocabulary.traits
        others = verbs + [word for word in self._rows if traits.get(word, 0) & t.VERB]
        vectors = [self._vectors[[self._rows[term] for term in each]] for each in (verbs, others)]
        for one, other in np.argwhere(vectors[0] @ vectors[1].T >= least):
            # The teacher rates all phrases of one verb alike, and all words of one root.
            if verbs[one][:3] != others[other][:3] and not self._may_oppose(
                verbs[one], others[other]
            ):
                yield verbs[one], others[other]

    def _narrower(self, term: str) -> set[str]:
        """The verbs that name a way of doing this, as to ban is to forbid."""
        wordnet, found = self._wordnet, set()
        synsets = wordnet.senses.get((term, "v"), [])[:2]
        for _ in range(3):
            found |= {word for synset in synsets for word in wordnet.synsets[synset].words}
            synsets = [below for synset in synsets for below in wordnet.follow(synset, "~")]
        return {word for word in found if self._cosine(term, word) >= _NARROWER}

    def _implied_opposites(self) -> Iterator[Pair]:
        """What is like one of two opposites is opposed to the other."""
        phrases: dict[str, set[str]] = defaultdict(set)
        for phrase, word in self._unlisted(_LIKE_AN_OPPOSITE):
            phrases[word] |= set() if "_" in word else {phrase}
        for one, other in self._opposed:
            if not (self._is_verb(one) and self._is_verb(other)):
                continue
            for like in self._alike.get(other, set()) | self._narrower(other) | phrases[other]:
                is_other = like not in self._alike.get(one, ()) and self._is_verb(like)
                apart, near = self._cosine(one, like), self._cosine(other, like)
                # The teacher holds phrases to be closer than they are, so they need a clear lead.
                lead = _PHRASE_LEAD if "_" in like + one else _WORD_LEAD
                if is_other and near >= _ANY_SENSE and _OPPOSED <= apart < near - lead:
                    yield one, like

    def _figures_of_speech(self) -> Iterator[Pair]:
        """To go through and to come through are no opposites, though to go and to come are."""
        particles = defaultdict(set)
        for phrase in self.phrases:
            verb, _, rest = phrase.partition("_")
            if self._vocabulary.traits.get(rest, 0) & t.MARKER or rest in grammar.MOVABLE:
                particles[verb].add(rest)
        light = [verb for verb, own in particles.items() if len(own) >= _LIGHT]
        for one, other in combinations(light, 2):
            for shared in (
                particles[one] & particles[other] if (one, other) in self._opposed else ()
            ):
                yield f"{one}_{shared}", f"{other}_{shared}"


_PARTICLES = {" ".join(way) for pair in particle_pairs() for way in (pair, pair[::-1])}


def _attested(vocabulary: Vocabulary, wordnet: WordNet, texts: Iterable[str]) -> list[str]:
    """WordNet's phrases, and verbs with a particle that it lacks, as far as the texts have them."""
    stems, traits = vocabulary.stems, vocabulary.traits
    listed = {lemma for lemma, _ in wordnet.senses if 0 < lemma.count("_") < _LONGEST}
    openings = {tuple(lemma.split("_")[:2]) for lemma in listed}
    seen: Counter[str] = Counter()
    ending: Counter[str] = Counter()
    for text in texts:
        words = [stems.get(word, word) for word in text.lower().rstrip(".?! ").split()]
        for at, pair in enumerate(pairwise(words)):
            if pair in openings:
                seen.update({"_".join(pair), "_".join(words[at : at + _LONGEST])})
        if len(words) > 1 and words[-1] in grammar.MOVABLE:  # So it is no preposition here.
            ending["_".join(words[-2:])] += 1
    found = {phrase for phrase in listed if seen[phrase] >= _FEWEST_SEEN}
    for phrase, count in ending.items():
        if count >= _FEWEST_SEEN and traits.get(phrase.split("_")[0], 0) & t.VERB:
            found.add(phrase)
    return sorted(
        phrase
        for phrase in found
        if all(word in traits for word in phrase.split("_"))
        and not traits[phrase.split("_")[0]] & (t.FUNCTION | t.NUMBER | t.NEGATOR)
        and not any(traits[word] & t.NEGATOR for word in phrase.split("_"))
    )
