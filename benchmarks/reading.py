"""What the pair's score makes of a shared code, and of other languages."""

import random
import re
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

import likewise
from benchmarks import data, work_sets
from benchmarks.timing import print_table
from likewise.evaluation.statistics import pearson
from likewise.text.recipes import stop_words

_QUESTION_FILES = ("health_medquad", "health_meqsum", "product_questions", "tech_stackoverflow")
_CODE = re.compile(r"\b[a-z]+-?\d[a-z\d]*\b")
_MOST_WORDS, _PAIRS_PER_CODE, _ROOT, _FAR = 8, 5, 4, 3.5


def topic_code_pairs() -> list[tuple[str, str]]:
    """Short texts that share one code, and none of their other content words."""
    by_code = defaultdict(dict)
    for name in _QUESTION_FILES:
        for text in data.lines(f"train/domains/{name}.txt.gz"):
            codes = _CODE.findall(text.lower())
            if len(codes) == 1 and len(text.split()) <= _MOST_WORDS:
                words = set(re.findall("[a-z]+", _CODE.sub("", text.lower()))) - stop_words()
                by_code[codes[0]][text] = {word[:_ROOT] for word in words}
    rng, pairs = random.Random(0), []
    for roots in by_code.values():
        apart = [
            (one, other)
            for one, other in combinations(roots, 2)
            if (roots[one] or roots[other]) and not roots[one] & roots[other]
        ]
        pairs += rng.sample(apart, min(len(apart), _PAIRS_PER_CODE))
    return pairs


def topic_codes(models: list[likewise.Model]) -> None:
    lefts, rights = zip(*topic_code_pairs(), strict=True)
    scores = {model.name: model.score(lefts, rights) for model in models}
    rows = [[name, float(x.mean()), float(np.mean(x < _FAR))] for name, x in scores.items()]
    print_table([f"{len(lefts):,} pairs that share only a code", "Mean", f"Below {_FAR}"], rows)


def other_languages() -> dict[str, data.Pairs]:
    sets = defaultdict(lambda: data.Pairs([], [], []), de=work_sets.pairs("sts_german"))
    for line in data.lines("dev/work/sts_languages.tsv.gz"):
        left, right, gold, language = line.split("\t")
        for column, value in zip(sets[language], (left, right, float(gold)), strict=True):
            column.append(value)
    return sets


def languages(models: list[likewise.Model]) -> None:
    """Pearson; and of the pairs graded 4 or more, the share that a search finds in its top 10."""
    sets, rows = other_languages(), []
    for model in models:
        agreement, found = [], []
        for lefts, rights, gold in sets.values():
            agreement.append(pearson(model.score(lefts, rights).astype(float), np.array(gold)))
            queries, candidates = (model.scorer.embed_for_search(x)[0] for x in (lefts, rights))
            cosines = queries @ candidates.T
            ranks = (cosines > cosines.diagonal()[:, None]).sum(axis=1)
            found.append(float(np.mean(ranks[np.array(gold) >= 4] < 10)))
        rows += [[f"{model.name}, Pearson", *agreement], [f"{model.name}, found", *found]]
    print_table(["", *sets], rows)


if __name__ == "__main__":
    both = [likewise.load(), likewise.load(Path(__file__).parents[1] / "models" / "likewise-1")]
    topic_codes(both)
    languages(both)
