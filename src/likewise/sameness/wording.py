"""One text as a list of tokens, and what their places in it say about them."""

import re

from likewise.sameness.lazy import lazy
from likewise.sameness.tokens import CHUNKS, FORMULA_CHUNKS, Shape, Token, fold, plain_characters
from likewise.scoring.aligning.stored import traits as t

# Most texts are of these characters, and need no look for formulas or other spellings.
_PLAIN = re.compile(r"[A-Za-z ,.'?!]*+")
_FORMULA = re.compile(
    r"""[\w)\]](\ ?)(?:[=*^<>+|]=?|!=)\1["']?[\w(\[] | \d\ -\ \d
      | \w\([^()]*,[^()]*\) | \w\[[^\]]*: | \$[A-Za-z_]  # A call, a slice or a variable.
      | \w\(["'] | [{}]
    """,
    re.VERBOSE,
)
_OPERATOR = re.compile(r"[=*^<>+|(\[{}$-]")  # Much quicker to find.
_ONE_NAME = re.compile(r"\s*[^\W\d][\w.+/-]*+(?<!\.)\s*", re.ASCII)
_ADDRESSING = frozenset({"i", "my", "we", "our", "you", "your", "please"})
_PARTICIPLES = ("being", "been", "having")
_CLOSING_QUESTION = re.compile(r"(?<!/)\?[\W_]*$")
_SENTENCE_ENDS = (".", "!", "?", ":")
_FEWEST_IN_SENTENCE = 3
# English has about one word in five that the lexicon lacks or knows only as a short form, even in
# a technical text. Other languages have over half.
_MOST_FOREIGN = 1 / 3
FOREIGN = t.UNLISTED | t.SHORT
_CLAUSE_WORDS = t.AUXILIARY | t.QUESTION | t.PERSON
_LINKING = t.MARKER | t.JOINER
_NO_CONTENT = t.FUNCTION | t.MARKER


class Wording:
    def __init__(self, text: str) -> None:
        is_plain = _PLAIN.fullmatch(text)
        self.text = text if is_plain else plain_characters(text)
        is_formula = not is_plain and _OPERATOR.search(self.text) and _FORMULA.search(self.text)
        self._chunks = chunks = FORMULA_CHUNKS if is_formula else CHUNKS
        tokens: list[Token] = []
        keys: list[str] = []
        traits = 0
        for written in self.text.split():
            own_tokens, own_keys, own_traits = chunks[written]
            tokens += own_tokens
            keys += own_keys
            traits |= own_traits
        self.tokens, self.keys = tokens, keys
        self.traits = traits  # Those that any token has, which spares most checks a search.

    @lazy
    def spans(self) -> list[tuple[int, int]]:
        """Where each token starts and stops in `text`."""
        return [
            (chunk.start() + token.start, chunk.start() + token.stop)
            for chunk in re.finditer(r"\S+", self.text)
            for token in self._chunks[chunk[0]].tokens
        ]

    @lazy
    def is_english(self) -> bool:
        if not self.traits & FOREIGN:
            return True
        words = [
            token.term.traits
            for token in self.tokens
            if token.shape is Shape.WORD and not token.is_code
        ]
        return has_few_foreign(sum(traits & FOREIGN != 0 for traits in words), len(words))

    @lazy
    def is_sentence(self) -> bool:
        """Whether it is English prose. In a name, a title or a list's entry, all words count."""
        tokens = self.tokens
        if len(tokens) < _FEWEST_IN_SENTENCE or self.is_one_name:
            return False
        first = tokens[0].term
        has_clause = (
            tokens[-1].mark in (".", "!", "?")
            or first.form in ("a", "an", "the", "please")
            or (first.traits & t.VERB != 0 and tokens[1].term.traits & t.OPENER != 0)
            or any(token.term.traits & _CLAUSE_WORDS for token in tokens if len(token.key) > 1)
            or first.form == "i"
        )
        if not has_clause or not self.is_english:
            return False
        if self.text.isupper():
            return len(tokens) > _FEWEST_IN_SENTENCE and self.is_question
        if tokens[-1].mark in (".", "!"):
            return True
        content = [token for token in tokens[1:] if not token.term.traits & _NO_CONTENT]
        is_title = len(content) > 0 and not any(
            token.text.islower() and not token.chunk.endswith(")") for token in content
        )
        return not is_title or self.is_question

    @lazy
    def is_fragment(self) -> bool:
        """Whether it lacks each sign of a whole sentence: a stop, a speaker, a tensed verb."""
        tokens = self.tokens
        if not tokens or tokens[-1].mark in (".", "!", "?") or self.is_personal:
            return False
        if len(tokens) > 1 and tokens[0].term.traits & t.VERB and tokens[1].term.traits & t.OPENER:
            return bool(tokens[0].term.traits & t.PARTICIPLE)
        if tokens[0].key == "the" and any(map(_may_be_tensed, tokens[2:])):
            return False
        return not any(
            token.term.traits & (t.AUXILIARY | t.PERSON) and token.key not in ("be", *_PARTICIPLES)
            for token in tokens[1:]
        )

    @lazy
    def is_personal(self) -> bool:
        """Whether someone speaks or asks. An instruction or a clause is worded with more care."""
        return any(token.term.stem in _ADDRESSING for token in self.tokens) or self.is_question

    @lazy
    def is_one_name(self) -> bool:
        """Whether it is one word or identifier, such as "node-has-ansi"."""
        return bool(_ONE_NAME.fullmatch(self.text))

    @lazy
    def has_question_mark(self) -> bool:
        return "?" in self.text and bool(_CLOSING_QUESTION.search(self.text))

    @lazy
    def is_question(self) -> bool:
        """Whether it ends in a question mark, or one of its clauses starts as a question does."""
        if self.has_question_mark or "¿" in self.text:
            return True
        if not self.traits & (t.QUESTION | t.AUXILIARY):
            return False
        mark = "."
        for at, token in enumerate(self.tokens[:-1]):
            if mark and self._asks_from(at):
                return True
            mark = token.mark
        return False

    def asks_at(self, at: int) -> bool:
        """Whether the sentence that this token is in ends or starts as a question does."""
        start = stop = at
        while start and self.tokens[start - 1].mark not in (".", "!", "?"):
            start -= 1
        while stop + 1 < len(self.tokens) and self.tokens[stop].mark not in (".", "!", "?"):
            stop += 1
        starts = (place for place in range(start, stop) if self.starts_clause(place))
        return self.tokens[stop].mark == "?" or any(map(self._asks_from, starts))

    def _asks_from(self, at: int) -> bool:
        first, second = self.tokens[at].term, self.tokens[at + 1].term
        if first.traits & t.QUESTION:
            return True
        is_order = first.form in ("do", "be", "have") and not second.traits & t.PERSON
        return first.traits & t.AUXILIARY != 0 and not is_order and first.form not in _PARTICIPLES

    @lazy
    def has_accents(self) -> bool:
        return not self.text.isascii() and any(map(has_accent, self.tokens))

    def starts_clause(self, at: int) -> bool:
        return at == 0 or self.tokens[at - 1].mark != ""

    def is_capitalised(self, at: int) -> bool:
        """Whether its writer chose a capital for this word, as for a name."""
        text = self.tokens[at].text
        if text == text.lower() or text == "I":
            return False
        if self.text.isupper():
            return not self.is_sentence
        is_first = at == 0 or self.tokens[at - 1].mark in _SENTENCE_ENDS
        return not (is_first and text[1:] == text[1:].lower())

    def is_letter(self, at: int) -> bool:
        """Whether a word is a letter of the alphabet. "A" and "I" may be words."""
        token = self.tokens[at]
        if token.shape is not Shape.WORD or len(token.key) != 1 or not token.key.isascii():
            return False
        if token.key not in "ai" or at + 1 == len(self.tokens):
            return True
        if token.start and token.chunk[token.start - 1].isalnum():
            return True
        if self.starts_clause(at):
            return token.mark != ""
        before, after = self.tokens[at - 1].term, self.tokens[at + 1].term
        if token.key == "i":
            is_subject = after.traits & (t.VERB | t.FUNCTION) and not after.traits & _LINKING
            return not before.traits & t.FUNCTION and not is_subject
        follows_noun = before.traits & (t.ACTOR | t.VERB | t.FUNCTION) == t.ACTOR
        is_last = token.mark != "" or after.traits & (t.MARKER | t.AUXILIARY | t.JOINER) != 0
        return follows_noun or is_last or self.is_capitalised(at)

    def is_name(self, at: int) -> bool:
        return self.tokens[at].term.traits & t.NAME != 0 or self.is_capitalised(at)

    def is_everyday(self, at: int) -> bool:
        token = self.tokens[at]
        is_plain = token.shape is Shape.WORD and not token.is_code
        return is_plain and token.term.is_everyday and not self.is_capitalised(at)

    def quote(self, places: list[int]) -> str:
        """The text's own words at these places. An ellipsis stands for those between them."""
        runs: list[list[int]] = []
        for at in sorted(places):
            token, (start, _) = self.tokens[at], self.spans[at]
            start, stop = start - token.start, start - token.start + len(token.chunk)
            if not token.chunk.isascii() and len(token.text) == 1 and token.shape is Shape.WORD:
                start, stop = self.spans[at]  # In a script without spaces, a chunk is a sentence.
            if runs and not self.text[runs[-1][1] : start].strip():
                runs[-1][1] = stop
            else:
                runs.append([start, stop])
        quoted = (self.text[start:stop] for start, stop in runs)
        return " … ".join(words.rstrip(",.;:!?") or words for words in quoted)


def _may_be_tensed(token: Token) -> bool:
    word = token.term
    return word.traits & (t.VERB | t.PARTICIPLE) == t.VERB and word.form != word.stem


def has_few_foreign(foreign: float, words: int) -> bool:
    """Whether a text with so many FOREIGN words among all its words is English."""
    return foreign <= max(1, _MOST_FOREIGN * words)


def has_accent(token: Token) -> bool:
    return token.key.isascii() and fold(token.text) != token.text.casefold()
