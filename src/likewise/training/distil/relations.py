"""Synonyms, kin, opposites and families of words, from WordNet and from word formation."""

from collections.abc import Iterator
from itertools import combinations, permutations, product

from likewise.scoring.aligning.stored import traits as t
from likewise.scoring.aligning.stored.constants import CURRENT, LIKELY_PREFIXES, SURE_PREFIXES
from likewise.training.distil import grammar
from likewise.training.distil.closed_classes import ABBREVIATIONS, PERSONS
from likewise.training.distil.vocabulary import Vocabulary
from likewise.training.distil.wordnet import WordNet

Pair = tuple[str, str]
_SHORTEST_ROOT = CURRENT["shortest_root"]
_NEGATING = ("un", "non", "dis", "in", "im", "ir", "il")


def relate(vocabulary: Vocabulary, wordnet: WordNet, implied: list[Pair]) -> dict[Pair, int]:
    """Each related pair once, the rarer word first. Later kinds overrule earlier ones.

    `implied` are further opposites.
    """
    order = {word: rank for rank, word in enumerate(vocabulary.words)}
    relations = {}
    for relation, pairs in (
        (t.KIN, _kin(wordnet, vocabulary)),
        (t.OPPOSITE, _indirect_opposites(wordnet, vocabulary)),
        (t.OPPOSITE, implied),
        (t.OPPOSITE, _formed_opposites(wordnet, vocabulary)),
        (t.SYNONYM, _synonyms(wordnet, vocabulary)),
        (t.SYNONYM, _irregular_forms(wordnet, vocabulary)),
        (t.OPPOSITE, linked_words(wordnet, "!")),
        (t.OPPOSITE, particle_pairs()),
    ):
        for pair in pairs:
            if pair[0] in order and pair[1] in order and pair[0] != pair[1]:
                rarer, commoner = sorted(pair, key=order.__getitem__, reverse=True)
                relations[rarer, commoner] = relation
    return relations


def abbreviations(vocabulary: Vocabulary, wordnet: WordNet) -> list[Pair]:
    """A short form and its word: those of the closed classes, and WordNet's, such as lab."""
    found = list(ABBREVIATIONS)
    for name, synset in wordnet.synsets.items():
        words = [word for word in synset.words if word in vocabulary.traits and word.isalpha()]
        for short, full in permutations(words if name[0] == "n" else (), 2):
            is_usual = not wordnet.rank(short, name) and not synset.is_proper
            is_noun = not any(wordnet.uses[short, part] for part in "va")
            rest = full.removeprefix(short)
            is_compound = rest == full or (len(short) > 3 and (rest, "n") in wordnet.senses)
            if is_usual and is_noun and not is_compound and 1 < len(short) <= len(full) / 2:
                found += [(short, full), (f"{short}s", f"{full}s")]
    return [pair for pair in found if all(word in vocabulary.traits for word in pair)]


def particle_pairs() -> list[Pair]:
    return [(pair.split()[0], pair.split()[1]) for pair in grammar.OPPOSED_PARTICLES]


def negatives(relations: dict[Pair, int]) -> set[str]:
    """Words with a negation built in, such as unpaid and wireless."""
    return {
        word
        for pair, relation in relations.items()
        for word, other in (pair, pair[::-1])
        if relation == t.OPPOSITE
        and (word.endswith("less") or any(word == prefix + other for prefix in _NEGATING))
    } - {"less"}


def families(vocabulary: Vocabulary, wordnet: WordNet) -> dict[str, int]:
    """Nouns whose first senses are kinds of one thing. Colours are one family, however deep."""
    colour = wordnet.senses["color", "n"][0]
    numbers: dict[str, int] = {}
    found = {}
    for word in vocabulary.with_rows:
        stem = vocabulary.stems.get(word, word)
        if senses := wordnet.senses.get((stem, "n")):
            line = _ancestors(wordnet, senses[0])
            if any(colour in _ancestors(wordnet, sense) for sense in senses[:1]) or (
                (stem, "a") in wordnet.senses
                and any(colour in _ancestors(wordnet, sense) for sense in senses[:3])
            ):
                line = [colour]
            elif vocabulary.traits[word] & (t.ACTOR | t.VERB) != t.ACTOR:
                continue
            if line:
                found[word] = numbers.setdefault(line[0], len(numbers) + 1)
    for number, words in enumerate(PERSONS, len(numbers) + 1):
        found |= dict.fromkeys(words.split(), number)
    return found


def _ancestors(wordnet: WordNet, synset: str) -> list[str]:
    line = []
    while parents := wordnet.follow(synset, "@", "@i"):
        line.append(synset := parents[0])
    return line


def _usual(wordnet: WordNet, vocabulary: Vocabulary, synset: str, senses: int) -> list[str]:
    """A synset's words for which it is one of the first senses, in a usual part of speech."""
    part = synset[0]
    return [
        word
        for word in wordnet.synsets[synset].words
        if word in vocabulary.traits
        and wordnet.rank(word, synset) < senses
        and 10 * (wordnet.uses[word, part] + 1) > sum(wordnet.uses[word, p] for p in "nvar")
    ]


def linked_words(wordnet: WordNet, *symbols: str) -> Iterator[Pair]:
    for synset in wordnet.synsets.values():
        for to in synset.pointers:
            if to.symbol in symbols and to.source_word:
                target = wordnet.synsets[to.target].words[to.target_word - 1]
                yield synset.words[to.source_word - 1], target


def _synonyms(wordnet: WordNet, vocabulary: Vocabulary) -> Iterator[Pair]:
    for synset in wordnet.synsets:
        yield from combinations(_usual(wordnet, vocabulary, synset, 3), 2)


def _irregular_forms(wordnet: WordNet, vocabulary: Vocabulary) -> Iterator[Pair]:
    """A form that is also a word of its own has only one stem: "bit" is still a form of "bite"."""
    for word in vocabulary.with_rows:
        for (lemma, _), share in wordnet.readings(word).items():
            if lemma != vocabulary.stems.get(word, word) and share > 0.05:
                yield word, lemma


def _kin(wordnet: WordNet, vocabulary: Vocabulary) -> Iterator[Pair]:
    """Derived words, close adjectives, and a thing with its next wider kind."""
    pairs = list(linked_words(wordnet, "+", "\\"))
    for synset in wordnet.synsets:
        if words := _usual(wordnet, vocabulary, synset, 1):
            for other in wordnet.follow(synset, "&", "@"):
                pairs += product(words, _usual(wordnet, vocabulary, other, 1))
    return (pair for pair in pairs if min(vocabulary.counts[word] for word in pair) >= 3)


def _indirect_opposites(wordnet: WordNet, vocabulary: Vocabulary) -> Iterator[Pair]:
    """The synonyms of opposites, and for adjectives their near synonyms: filthy and clean."""
    for synset in wordnet.synsets:
        for other in wordnet.follow(synset, "!"):
            words = _usual(wordnet, vocabulary, synset, 2)
            for near in wordnet.follow(synset, "&"):
                words += _usual(wordnet, vocabulary, near, 1)
            seen = [word for word in words if vocabulary.counts[word] >= 3]
            yield from product(seen, _usual(wordnet, vocabulary, other, 2))
    # WordNet often opposes a verb to a phrase, such as "take away", which stands for its synonyms.
    for word, phrase in linked_words(wordnet, "!"):
        if "_" in phrase and (word, "v") in wordnet.senses:
            for synset in wordnet.senses.get((phrase, "v"), [])[:2]:
                yield from product([word], _usual(wordnet, vocabulary, synset, 1))


def _formed_opposites(wordnet: WordNet, vocabulary: Vocabulary) -> Iterator[Pair]:
    traits = vocabulary.traits
    for word in vocabulary.words:
        if word.endswith("less") and len(word) >= _SHORTEST_ROOT + 4:
            yield from product([word], [word[:-4], word[:-4] + "ful"])
        for prefixes in SURE_PREFIXES + LIKELY_PREFIXES:
            root = word.removeprefix(prefixes[1])
            other = prefixes[0] + root
            if root == word or len(root) < _SHORTEST_ROOT or other not in traits:
                continue
            if (traits[word] | traits[other]) & (t.NAME | t.FUNCTION):
                continue
            if prefixes in SURE_PREFIXES or not wordnet.readings(word):
                yield word, other
