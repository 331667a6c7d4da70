"""Names each cluster by the words and phrases that set it apart."""

import re
from collections import Counter
from collections.abc import Iterator
from math import log

from likewise.collection.candidates.nearest import Rows
from likewise.text.recipes import stop_words

_TERMS = 3
_READ_CHARACTERS = 1_000
_LONGEST_WORD = 30
_PHRASE_WEIGHT = 1.8  # A phrase says more than a word, and is always the rarer.
_SHARED_WEIGHT = 0.1  # For a word that is as common in the other clusters.
_LEAST_MERIT = 0.15  # As a share of the first term's.
_STEM_LETTERS = 5
# A word such as "top-up", "node.js" or "c++", or else a mark, which ends a phrase.
_TOKEN = re.compile(r"\w+(?:[-.']\w+)*(?:\+\+|#)?|\S")
_FILLERS = frozenset(
    "also anyone can't cannot could get getting got hello hi i'd i'll i'm i've know let like need "
    "please possible still tell thank thanks use using want way would".split()
)
# Stop words that belong in a phrase: "not working", "top up".
_OPENERS, _CLOSERS = frozenset(["no", "not"]), frozenset(["down", "off", "out", "up"])


def name_clusters(texts: list[str], clusters: Rows) -> list[str]:
    """Each name differs from the others. The earlier cluster has the first choice."""
    sizes = Counter(clusters.tolist())
    found: list[Counter[str]] = [Counter() for _ in sizes]
    overall: Counter[str] = Counter()
    for text, cluster in zip(texts, clusters.tolist(), strict=True):
        terms = dict.fromkeys(_terms(text), 1)
        found[cluster].update(terms)
        overall.update(terms)
    names, taken = [], Counter[str]()
    for cluster, counts in enumerate(found):
        merits = {
            term: _merit(term, count / sizes[cluster], overall[term] / len(texts))
            for term, count in counts.items()
            if count > 1 or " " not in term
        }
        name = ", ".join(_best_terms(merits)) or _opening(
            texts[int((clusters == cluster).argmax())]
        )
        taken[name] += 1
        names.append(name if taken[name] == 1 else f"{name} ({taken[name]})")
    return names


def _terms(text: str) -> Iterator[str]:
    previous, follows_content = "", False
    for token in _TOKEN.findall(text[:_READ_CHARACTERS].lower().replace("’", "'")):
        if is_content := _is_content(token):
            yield token
        if (is_content and (follows_content or previous in _OPENERS)) or (
            follows_content and token in _CLOSERS
        ):
            yield f"{previous} {token}"
        previous, follows_content = token, is_content


def _is_content(token: str) -> bool:
    word = token.removesuffix("'s")
    is_word = 1 < len(word) <= _LONGEST_WORD and any(map(str.isalpha, word))
    return is_word and word not in stop_words() and word not in _FILLERS


def _merit(term: str, share: float, overall_share: float) -> float:
    """The term's part in the Kullback-Leibler divergence of the cluster from all texts."""
    merit = share * (max(log(share / overall_share), 0) + _SHARED_WEIGHT)
    return merit * _PHRASE_WEIGHT if " " in term else merit


def _best_terms(merits: dict[str, float]) -> list[str]:
    """No word comes twice, in any of its forms."""
    chosen: list[str] = []
    used: set[str] = set()
    for term in sorted(merits, key=merits.__getitem__, reverse=True):
        if len(chosen) == _TERMS or (chosen and merits[term] < _LEAST_MERIT * merits[chosen[0]]):
            break
        stems = {word.removesuffix("s")[:_STEM_LETTERS] for word in re.split("[ -]", term)}
        if not stems & used:
            chosen.append(term)
            used |= stems
    return chosen


def _opening(text: str) -> str:
    return " ".join(text.split()[:_TERMS])[:_LONGEST_WORD]
