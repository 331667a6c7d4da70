"""Names each cluster by the words and phrases that set it apart, in any language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from math import log

import numpy as np
import stopwordsiso

from likewise.running.wording import shortened
from likewise.text.recipes import stop_words
from likewise.text.rows import Rows

_TERMS = 3
_READ_CHARACTERS = 1_000
_LONGEST_WORD = 30
_PHRASE_WEIGHT = 1.8  # A phrase says more than a word, and is always the rarer.
_SHARED_WEIGHT = 0.1  # For a word that is as common in the other clusters.
_LEAST_MERIT = 0.15  # As a share of the first term's.
_STEM_LETTERS = 5
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|s)$")  # So that "working" and "work" are one word.
# A language is taken to be there if its stop words are this share of the words. That finds the five
# languages of the translated STS sets, and none in questions, products or diagnoses in English.
_SHARE_OF_ALL, _SHARE_OF_THEME, _FEWEST_STOP_WORDS = 0.04, 0.15, 3

# `\w` lacks the marks that are part of a word in Hindi or Thai, and the accents that stand alone.
_MARKS = "".join(x for x in map(chr, range(0x2000)) if unicodedata.category(x).startswith("M"))
# Chinese characters, Hiragana, Katakana, and Thai with Lao. None has spaces between its words.
_UNSPACED = ("\u3400-\u9fff", "\u3040-\u309f", "\u30a1-\u30fa\u30fc", "\u0e00-\u0eff")
_HAN, _HIRAGANA, _, _THAI = (re.compile(f"[{script}]+") for script in _UNSPACED)
_LETTER = rf"(?:(?![{''.join(_UNSPACED)}])[\w{_MARKS}])"
_WORD = rf"{_LETTER}+(?:[-.']{_LETTER}+)*(?:\+\+|#)?"  # Such as "top-up", "node.js" or "c++".
# A run of one of those scripts, a word, or else a mark, which ends a phrase.
_TOKEN = re.compile("|".join([*(f"[{script}]+" for script in _UNSPACED), _WORD, r"\S"]))
_MARKED_LETTER = re.compile(f".[{_MARKS}]*")
_HAN_WORD, _THAI_WORD = range(2, 5), range(3, 10)  # The lengths that most words have.
_ELIDED = re.compile(r"^(?:[cdjlmnst]|qu|[dn]ell|all)'")  # As in "l'argent".

_FILLERS = frozenset(
    "also anyone can't cannot could get getting got hello hi i'd i'll i'm i've know let like need "
    "please possible still tell thank thanks use using want way would".split()
)
# Stop words that belong in a phrase: "not working", "top up".
_OPENERS, _CLOSERS = frozenset(["no", "not"]), frozenset(["down", "off", "out", "up"])


def name_clusters(texts: list[str], clusters: Rows) -> list[str]:
    """Each name differs from the others. The earlier cluster has the first choice."""
    members = [np.flatnonzero(clusters == number) for number in range(clusters.max() + 1)]
    tokens = [[_tokens(texts[row]) for row in rows] for rows in members]
    # Chinese and Thai words cannot be counted, and are mistaken for no other language's.
    common = {*stop_words(), *_FILLERS, *filter(_is_unspaced, stopwordsiso.stopwords(["zh", "th"]))}
    languages = [stopwordsiso.stopwords(code) for code in sorted(stopwordsiso.langs() - {"en"})]
    common = _with_languages(common, languages, chain(*tokens), _SHARE_OF_ALL)
    found: list[Counter[str]] = []
    overall: Counter[str] = Counter()
    for own in tokens:
        # The few texts in another language tend to be a theme of their own.
        dropped = _with_languages(common, languages, own, _SHARE_OF_THEME)
        found.append(Counter(x for text in own for x in dict.fromkeys(_terms(text, dropped))))
        overall.update(found[-1])
    names, taken = [], Counter[str]()
    for rows, counts in zip(members, found, strict=True):
        merits = {
            term: _merit(term, count / len(rows), overall[term] / len(texts))
            for term, count in counts.items()
            if count > 1 or not (" " in term or _is_unspaced(term))
        }
        first_text = texts[rows[0]]
        name = ", ".join(_best_terms(merits)) or shortened(first_text, _LONGEST_WORD)
        taken[name] += 1
        names.append(name if taken[name] == 1 else f"{name} ({taken[name]})")
    return names


def _tokens(text: str) -> list[str]:
    """Words to show, such as "node.js". `collection.words` gives only hashes of their parts."""
    # In lower case, a Turkish İ would leave its dot behind as an accent.
    text = unicodedata.normalize("NFC", text[:_READ_CHARACTERS]).replace("İ", "i").lower()
    return [_ELIDED.sub("", token) for token in _TOKEN.findall(text.replace("’", "'"))]


def _with_languages(
    common: set[str], languages: list[set[str]], texts: Iterable[list[str]], share: float
) -> set[str]:
    """`common`, and each language's stop words that make up this share of the texts' words."""
    words = Counter(token for text in texts for token in text if token[0].isalpha())
    telling = {word for word in words if len(word) > 1 or not word.isascii()} - common

    def occurrences(listed: set[str]) -> int:
        met = listed & telling
        return sum(words[word] for word in met) if len(met) >= _FEWEST_STOP_WORDS else 0

    while occurrences(likeliest := max(languages, key=occurrences)) > share * words.total():
        common, telling = common | likeliest, telling - likeliest
    return common


def _terms(tokens: list[str], common: set[str]) -> Iterator[str]:
    previous, follows_content = "", False
    for token in tokens:
        if _is_unspaced(token):
            yield from _possible_words(token, common)
        is_content = _is_content(token, common)
        if is_content:
            yield token
        if (is_content and (follows_content or previous in _OPENERS)) or (
            follows_content and token in _CLOSERS
        ):
            yield f"{previous} {token}"
        previous, follows_content = token, is_content


def _is_unspaced(token: str) -> bool:
    return bool(_HAN.match(token) or _THAI.match(token))


def _possible_words(run: str, common: set[str]) -> Iterator[str]:
    """The stretches of a run without spaces that neither begin nor end with a common word."""
    letters = _MARKED_LETTER.findall(run)
    for length in _HAN_WORD if _HAN.match(run) else _THAI_WORD:
        for start in range(len(letters) - length + 1):
            word = "".join(letters[start : start + length])
            ends = (end for cut in range(len(word)) for end in (word[cut:], word[:cut]))
            if common.isdisjoint(ends):
                yield word


def _is_content(token: str, common: set[str]) -> bool:
    word = token.removesuffix("'s")
    is_word = 1 < len(word) <= _LONGEST_WORD and any(map(str.isalpha, word))
    # Japanese writes its endings and particles in Hiragana.
    return is_word and word not in common and not (_is_unspaced(word) or _HIRAGANA.match(word))


def _merit(term: str, share: float, overall_share: float) -> float:
    """The term's part in the Kullback-Leibler divergence of the cluster from all texts."""
    merit = share * (max(log(share / overall_share), 0) + _SHARED_WEIGHT)
    return merit * _PHRASE_WEIGHT if " " in term else merit


def _best_terms(merits: dict[str, float]) -> list[str]:
    """No word comes twice, in any of its forms. A whole word goes before an equal part of it."""
    chosen: list[str] = []
    used: set[str] = set()
    for term in sorted(merits, key=lambda term: (-merits[term], -len(term) * _is_unspaced(term))):
        if len(chosen) == _TERMS or (chosen and merits[term] < _LEAST_MERIT * merits[chosen[0]]):
            break
        if not (stems := set(_stems(term))) & used:
            chosen.append(term)
            used |= stems
    return chosen


def _stems(term: str) -> Iterable[str]:
    if _HAN.match(term):
        return term
    if _THAI.match(term):
        return (term[at : at + 3] for at in range(len(term) - 2))
    return (_ENDING.sub("", word)[:_STEM_LETTERS] for word in re.split("[ -]", term))
