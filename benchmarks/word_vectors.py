"""Training and loading word vectors beside gensim, and the speed of each recipe.

python -m benchmarks.word_vectors
"""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

import likewise
from benchmarks import data
from benchmarks.timing import machine, medians, note, print_table
from likewise import train
from likewise.native.threads import thread_count
from likewise.text.tokens import tokenise
from likewise.vectors.writing import write_word2vec

PARAGRAPHS = 40_000
# One epoch is the hardest case: tokenising is paid for once, however many follow.
TRAINING = {"dimensions": 200, "epochs": 1}
FILES = (("word2vec binary", 400_000, True), ("word2vec text", 50_000, False))
DIMENSIONS = 300


def training(folder):
    lines = data.lines("wikipedia/enwiki-0.txt.gz", PARAGRAPHS)
    tokens = [tokenise(line) for line in lines]
    (folder / "raw.txt").write_text("\n".join(lines), "utf-8")
    (folder / "tokens.txt").write_text("".join(" ".join(line) + "\n" for line in tokens), "utf-8")
    count = sum(map(len, tokens))
    del lines, tokens
    theirs = partial(
        Word2Vec,
        corpus_file=str(folder / "tokens.txt"),
        sg=1,
        vector_size=TRAINING["dimensions"],
        epochs=TRAINING["epochs"],
        workers=thread_count(),
    )
    ours = partial(train, [folder / "raw.txt"], folder / "model", **TRAINING)
    times = medians({"likewise": ours, "gensim": theirs}, runs=3, warm_up=False)
    return row(f"train one epoch on {count:,} tokens", times)


def loading(folder, label, count, binary):
    path = folder / "vectors"
    vectors = np.random.default_rng(0).standard_normal((count, DIMENSIONS), np.float32)
    write_word2vec(path, path.name, [f"word{n}" for n in range(count)], vectors, binary)
    contenders = {
        "likewise": lambda: likewise.load(path).score("word1", "word2"),
        "gensim": lambda: KeyedVectors.load_word2vec_format(path, binary=binary).similarity(1, 2),
    }
    return row(f"load {label}, {count:,} × {DIMENSIONS}", medians(contenders, runs=3))


def row(job, times):
    note(f"{job}: {times}")
    return job, times["likewise"], times["gensim"], times["likewise"] / times["gensim"]


def scoring(folder, recipe, count):
    lefts, rights = (texts[:count] for texts in data.speed_pairs())
    score = partial(likewise.load(folder / "model", recipe=recipe).score, lefts, rights)
    return recipe, count / medians({recipe: score}, runs=3)[recipe]


def main():
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = [training(folder), *(loading(folder, *file) for file in FILES)]
        print_table(["", "likewise, s", "gensim, s", "ratio"], rows, machine())
        recipes = (("sif", 50_000), ("run3", 50_000), ("run2-nostop", 1_000))
        print_table(["recipe", "pairs a second"], [scoring(folder, *one) for one in recipes])


if __name__ == "__main__":
    main()
