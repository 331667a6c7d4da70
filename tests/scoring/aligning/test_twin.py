"""The kernels against plain NumPy that reads the same folder."""

import json
import os
import re
import subprocess
import sys
from itertools import accumulate, pairwise

import numpy as np
import pytest
from safetensors.numpy import load_file

from likewise.scoring.aligning.score.head import FEATURE_NAMES, HIDDEN
from likewise.scoring.kinds import BUNDLED


class Twin:
    def __init__(self):
        self.arrays = arrays = load_file(BUNDLED / "weights.safetensors")
        self.table = arrays["vectors"] * arrays["factors"][:, None].astype(np.float64)
        words = self.keys("word")
        self.rows = {word: row for word, row in zip(words, arrays["rows"], strict=True) if row >= 0}
        self.endings = {ending: row for row, ending in enumerate(self.keys("ending"))}
        self.pairs = {tuple(rows): pair for pair, rows in enumerate(arrays["pairs"].tolist())}

    def keys(self, name):
        data = self.arrays[f"{name}_bytes"].tobytes()
        edges = accumulate(self.arrays[f"{name}_lengths"].tolist(), initial=0)
        return [data[start:stop].decode() for start, stop in pairwise(edges)]

    def pieces(self, word):
        if word in self.rows:
            return [self.rows[word]]
        piece = max((word[:n] for n in range(1, 19) if word[:n] in self.rows), key=len)
        rows, word = [self.rows[piece]], word[len(piece) :]
        while word:
            piece = max((word[:n] for n in range(1, 11) if word[:n] in self.endings), key=len)
            rows, word = [*rows, self.endings[piece]], word[len(piece) :]
        return rows

    def embed(self, text):
        words = re.findall(r"[a-z]+|\d+", text.lower())
        rows, arrays = np.array([row for word in words for row in self.pieces(word)]), self.arrays
        cued = arrays["cue_rows"][rows]
        cues = arrays["cue_vectors"][cued].reshape(-1, 4, 64) * arrays["cue_factors"][cued, :, None]
        hidden = cues[:, 0].astype(np.float64) + cues[:, 3].mean(axis=0)
        hidden[1:] += cues[:-1, 1]
        hidden[:-1] += cues[1:, 2]
        hidden = np.maximum(hidden, 0)
        total = np.maximum(1 + hidden @ arrays["gate"], 0) @ self.table[rows]
        total[:64] += hidden.sum(axis=0)
        for pair in (self.pairs[x] for x in pairwise(rows.tolist()) if x in self.pairs):
            total += arrays["pair_vectors"][pair] * arrays["pair_factors"][pair]
        return total / np.linalg.norm(total)

    def direction(self, word):
        return self.table[self.rows[word]] / np.linalg.norm(self.table[self.rows[word]])


@pytest.fixture(scope="module")
def twin():
    return Twin()


@pytest.fixture(scope="module")
def sentences(twin):
    """Known words, made-up words that must be split, and numbers."""
    rng = np.random.default_rng(0)
    known = [word for word in twin.rows if word.isalpha() and word.isascii()]
    made_up = ["".join(rng.choice(list("aeiostrnlq"), rng.integers(6, 40))) for _ in range(2_000)]
    words = np.array([*known[:5_000], *known[::20], *made_up, *map(str, range(0, 99_999, 97))])
    return [", ".join(rng.choice(words, rng.integers(1, 40))).title() for _ in range(400)]


def test_embeddings_equal_the_plain_sum_of_rows_pairs_and_context(model, twin, sentences):
    expected = [twin.embed(text) for text in sentences]
    np.testing.assert_allclose(model.embed(sentences), expected, atol=1e-5)


def test_scores_equal_the_plain_network_on_the_same_features(model, twin, sentences):
    lefts = sentences[:200]
    rights = [f"{text[: len(text) // 2]} {sentences[-n][:30]}" for n, text in enumerate(lefts)]
    features = model.scorer.signals(lefts, rights)[:, HIDDEN:]
    layer, scale = twin.arrays["head_layer"], twin.arrays["head_scale"]
    signals = np.hstack([np.maximum(features @ layer[:-1] + layer[-1], 0), features])
    is_english = features[:, FEATURE_NAMES.index("foreign")] == 0
    assert is_english.mean() > 0.5
    expected = np.clip(signals @ scale[:-1] + scale[-1], 0, 4.99)
    verdicts = model.scorer.judge(lefts, rights)[0]
    squeezed = np.minimum(expected, 3 + 0.45 * (expected - 3))
    expected = np.where(verdicts.conflicts > 0, squeezed, expected)
    np.testing.assert_allclose(verdicts.scores[is_english], expected[is_english], atol=1e-4)


def runs_of(text):
    spaced = f" {text} "
    return {spaced[at : at + n] for n in (2, 3, 4) for at in range(len(spaced) - n + 1)}


def test_a_foreign_pair_scores_by_the_plain_overlap_of_its_runs_of_letters(model):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("абвгдежзиклмноп"), rng.integers(3, 9))) for _ in range(12)]
    for _ in range(50):
        left, right = (" ".join(rng.choice(words, 6)) for _ in "lr")
        ours, theirs = runs_of(left), runs_of(right)
        overlap = len(ours & theirs) / np.sqrt(len(ours) * len(theirs))
        # Runs are hashed, and a few collide.
        assert model.score(left, right) == pytest.approx(5 * overlap**0.85, abs=0.3)


def test_a_link_has_the_cosine_of_the_closest_word(model, twin):
    left, right = "doctor airport coffee", "caffeine hospital flight"
    explained = model.explain(left, right)
    assert explained.cosine == pytest.approx(twin.embed(left) @ twin.embed(right), abs=1e-5)
    assert explained.alignment
    for link in explained.alignment:
        cosines = {
            word: twin.direction(link.left.text) @ twin.direction(word) for word in right.split()
        }
        assert link.right.text == max(cosines, key=cosines.get)
        assert link.similarity == pytest.approx(cosines[link.right.text], abs=1e-3)


def test_the_kernel_stays_inside_its_arrays(model, tmp_path):
    """Runs it again with every index checked, on texts that fill the workspace."""
    rng = np.random.default_rng(0)
    parts = "a 1 $ ' 's - . , / _ + # é ½ ﬃ ㎏ 😀 配 not no to by 2 kg im two zq dog log in".split()
    parts += ": :) @ < \\ } frac{ pm may hour www. x1 st off my 1,200 a.b 🏽 ?utm_ --".split()
    parts += "дом ลืม が km per 555 (".split()
    texts = [glue.join(rng.choice(parts, n)) for n in range(60) for glue in ("", " ")] * 8
    texts += [part * (4_096 // len(part.encode())) for part in parts]
    texts += [f"{part} " * (4_096 // len(f"{part} ".encode())) for part in parts]
    others = [*rng.permutation(texts).tolist(), *texts]
    script = (
        "import json, sys, likewise; print(likewise.load().score(*json.load(sys.stdin)).tolist())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps([texts * 2, others]),
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    np.testing.assert_allclose(json.loads(done.stdout), model.score(texts * 2, others), atol=1e-4)
