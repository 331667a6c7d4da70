"""Small edits whose effect on meaning is known. They teach the head what graded pairs lack."""

import random
import re
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from likewise.scoring.aligning.stored import traits as t
from likewise.training.distil.listing import Entries

# The range in which each kind of edit should score, by the task's scale.
UNCHANGED, HARMLESS = (5.0, 5.0), (4.8, 5.0)
REWORDED = (4.4, 5.0)
CHANGED = (2.0, 3.3)
OTHER_THING, OTHER_QUESTION = (1.0, 2.4), (1.0, 2.8)
_KEPT_WORDS = 0.85
_LONGEST_QUESTION = 7  # In words. In a longer one, the name weighs little anyway.
# WordNet relates rare senses too. From these cosines on, the usual senses are meant.
_CLOSE = {t.SYNONYM: 0.6, t.OPPOSITE: 0.4}

Words = list[str]
Edit = Callable[[Words], Words | None]


class Editor:
    """Each edit takes a sentence's words, and gives None where it does not apply."""

    def __init__(self, entries: Entries, closeness: Callable[[str, str], float]) -> None:
        self._rng = random.Random(0)
        traits, stems, families, relations = entries
        self._traits, self._families = traits, families
        common = [word for word in traits if traits[word] & t.COMMON]
        self._names = [word for word in common if traits[word] & t.NAME]
        self._members: dict[int, Words] = {}
        for word in common:
            if word in families and stems[word] == word:
                self._members.setdefault(families[word], []).append(word)
        self._related: dict[int, dict[str, str]] = {t.SYNONYM: {}, t.OPPOSITE: {}}
        for pair, relation in relations.items():
            is_usual = all(
                self._traits[word] & (t.COMMON | t.FUNCTION) == t.COMMON for word in pair
            )
            if relation in self._related and is_usual and closeness(*pair) >= _CLOSE[relation]:
                self._related[relation] |= dict([pair, pair[::-1]])

    def pairs(self, texts: list[str], each: int) -> Iterator[tuple[str, str, float, float]]:
        """Up to `each` pairs for every edit, with the lowest and highest right score."""
        sentences = [re.findall(r"[\w']+|,", text.lower()) for text in texts]
        edits: list[tuple[Edit, tuple[float, float]]] = [
            (self._typo, HARMLESS),
            (self._close_up, HARMLESS),
            (self._swap_items, HARMLESS),
            (self._front_phrase, HARMLESS),
            (self._surname_first, HARMLESS),
            (self._other_person, (2.8, 3.9)),
            (self._drop_article, (4.6, 5.0)),
            (self._passive, REWORDED),
            (self._synonym, REWORDED),
            (self._negated_opposite, HARMLESS),
            (self._opposite, CHANGED),
            (self._other_name, CHANGED),
            (self._other_kind, CHANGED),
            (self._other_number, (2.5, 3.5)),
            (self._other_code, OTHER_THING),
            (self._negate, CHANGED),
        ]
        for edit, bounds in edits:
            made = 0
            for words in map(list, sentences):
                if 2 <= len(words) <= 14 and (edited := edit(words)) and edited != words:
                    # In a very short text, one changed word may leave nothing in common.
                    low = bounds[0] if bounds[0] > 4 else bounds[0] * min(len(words) / 5, 1) ** 2
                    yield " ".join(words), " ".join(edited), low, bounds[1]
                    if (made := made + 1) == each:
                        break

    def questions(self, texts: list[str], count: int) -> Iterator[tuple[str, str, float, float]]:
        """Pairs of short questions that name one thing, and ask something else about it."""
        frames = []
        for words in (re.findall(r"[\w']+", text.lower()) for text in texts):
            if 3 <= len(words) <= _LONGEST_QUESTION and self._has(
                words[0], t.QUESTION | t.AUXILIARY
            ):
                names = [at for at, word in enumerate(words) if self._is_name(word)]
                if names and names[-1] - names[0] == len(names) - 1:
                    frames.append([*words[: names[0]], "{}", *words[names[-1] + 1 :]])
        for _ in range(count if len(frames) > 1 and self._names else 0):
            one, other = self._rng.sample(frames, 2)
            asked, also_asked = self._content(one), self._content(other)
            if (asked or also_asked) and not asked & also_asked:
                topic = self._topic()
                yield " ".join(one).format(topic), " ".join(other).format(topic), *OTHER_QUESTION

    def _is_name(self, word: str) -> bool:
        return word not in self._traits or self._has(word, t.NAME | t.UNLISTED)

    def _content(self, frame: Words) -> set[str]:
        return {w for w in frame if w != "{}" and not self._has(w, t.FUNCTION | t.CONTRACTION)}

    def _topic(self) -> str:
        """A name, two, or a name with a number, as products and diseases have."""
        name, other = self._rng.choices(self._names, k=2)
        number = self._rng.randrange(1, 10 ** self._rng.randint(1, 3))
        return self._rng.choice([name, f"{name} {other}", f"{name}-{number}"])

    def _has(self, word: str, traits: int) -> bool:
        return bool(self._traits.get(word, 0) & traits)

    def _exchange(
        self, words: Words, fits: Callable[[str], object], by: Callable[[str], str]
    ) -> Words | None:
        places = [at for at, word in enumerate(words) if fits(word)]
        if not places:
            return None
        at = self._rng.choice(places)
        return [*words[:at], *by(words[at]).split(), *words[at + 1 :]]

    def _typo(self, words: Words) -> Words | None:
        def slip(word: str) -> str:
            at, letter = self._rng.randrange(1, len(word)), self._rng.choice(["", *ascii_lowercase])
            typo = word[:at] + letter + word[at + self._rng.randrange(2) :]
            return word if typo in self._traits else typo

        return self._exchange(words, lambda word: len(word) > 5 and word in self._traits, slip)

    def _close_up(self, words: Words) -> Words | None:
        at = self._rng.randrange(len(words) - 1)
        pair = words[at : at + 2]
        if not all(word.isalpha() and not self._has(word, t.FUNCTION) for word in pair):
            return None
        return [*words[:at], "".join(pair), *words[at + 2 :]]

    def _swap_items(self, words: Words) -> Words | None:
        for at in range(1, len(words) - 1):
            before, after = words[at - 1], words[at + 1]
            if words[at] in ("and", "or") and not any(
                self._has(w, t.FUNCTION) for w in (before, after)
            ):
                return [*words[: at - 1], after, words[at], before, *words[at + 2 :]]
        return None

    def _front_phrase(self, words: Words) -> Words | None:
        for at in range(len(words) - 2, max(len(words) - 5, 2), -1):
            if words[at] in ("in", "on", "at", "during", "after", "before"):
                return words[at:] + words[:at]
        return None

    def _surname_first(self, words: Words) -> Words | None:
        if not self._names:
            return None
        names = self._rng.choices(self._names, k=self._rng.choice([2, 3]))
        words[:] = names  # The sentence is not needed.
        return [names[-1], ",", *names[:-1]]

    def _other_person(self, words: Words) -> Words | None:
        owners = ("my", "your", "his", "our", "their")
        return self._exchange(words, owners.__contains__, lambda _: self._rng.choice(owners))

    def _drop_article(self, words: Words) -> Words | None:
        articles = ("a", "an", "the", "please")
        return (
            self._exchange(words, articles.__contains__, lambda _: "") if len(words) > 3 else None
        )

    def _passive(self, words: Words) -> Words | None:
        for at in range(1, min(len(words) - 2, 4)):
            is_verb = words[at].endswith("ed") and not self._has(words[at - 1], t.AUXILIARY)
            if is_verb and self._has(words[at + 1], t.OPENER) and len(words) - at <= 4:
                return [*words[at + 1 :], "was", words[at], "by", *words[:at]]
        return None

    def _synonym(self, words: Words) -> Words | None:
        synonyms = self._related[t.SYNONYM]
        return self._exchange(words, synonyms.get, synonyms.__getitem__)

    def _opposite(self, words: Words) -> Words | None:
        opposites = self._related[t.OPPOSITE]
        return self._exchange(words, opposites.get, opposites.__getitem__)

    def _negated_opposite(self, words: Words) -> Words | None:
        opposites = self._related[t.OPPOSITE]
        for at in range(1, len(words)):
            if words[at - 1] in ("is", "are", "was", "were") and words[at] in opposites:
                return [*words[:at], "not", opposites[words[at]], *words[at + 1 :]]
        return None

    def _other_name(self, words: Words) -> Words | None:
        return self._exchange(
            words,
            lambda word: self._has(word, t.NAME),
            lambda word: self._relative(word, self._names),
        )

    def _other_kind(self, words: Words) -> Words | None:
        def has_large_family(word: str) -> bool:
            return len(self._members.get(self._families.get(word, 0), ())) >= 4

        return self._exchange(words, has_large_family, lambda word: self._relative(word, [word]))

    def _relative(self, word: str, otherwise: Words) -> str:
        members = self._members.get(self._families.get(word, 0), [])
        return self._rng.choice(members if len(members) >= 4 else otherwise)

    def _other_number(self, words: Words) -> Words | None:
        return self._exchange(
            words, str.isdecimal, lambda word: str(int(word) + self._rng.randint(1, 9))
        )

    def _other_code(self, words: Words) -> Words | None:
        """Another model number in a title, which may also lack some of its words."""

        def renumbered(code: str) -> str:
            return re.sub(r"\d+", lambda n: str(int(n[0]) + self._rng.randint(1, 90)), code)

        if any(self._has(word, t.AUXILIARY | t.QUESTION) for word in words):
            return None
        kept = [word for word in words if not word.isalpha() or self._rng.random() < _KEPT_WORDS]
        return self._exchange(kept, re.compile(r"[a-z]\d\d").search, renumbered)

    def _negate(self, words: Words) -> Words | None:
        if any(self._has(word, t.NEGATOR | t.CONTRACTION) for word in words):
            return None
        return self._exchange(
            words, ("is", "are", "was", "will", "can").__contains__, "{} not".format
        )
