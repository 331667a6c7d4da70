"""Other people's models: our embeddings beside those of their own libraries, and the speed of each.

python -m benchmarks.other_models [NAME ...]
"""

import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from model2vec import StaticModel
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

import likewise
from benchmarks import data
from benchmarks.rivals import MINILM, model2vec_folder
from benchmarks.timing import machine, medians, note, print_table
from likewise.scoring.model2vec_export import export_model2vec

TRANSFORMERS = (
    MINILM,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "intfloat/e5-small-v2",
    "distilbert/distilbert-base-uncased",
    "FacebookAI/roberta-base",
)
AWKWARD = [" Où est la gare ? ", "今天天气很好 😀", "ORDER #A-1042\tshipped\nlate", "?!"]


def cosines(ours, theirs):
    theirs = np.asarray(theirs, np.float64)
    return (ours * theirs).sum(axis=1) / np.linalg.norm(theirs, axis=1)


def compare(label, name, encode, texts, timed):
    note(label)
    model = likewise.load(name)
    lowest = cosines(model.embed(texts), encode(texts)).min()
    times = medians(
        {"ours": partial(model.embed, timed), "theirs": partial(encode, timed)}, 3, False
    )
    return label, f"{lowest:.6f}", len(timed) / times["ours"], len(timed) / times["theirs"]


def other_settings(folder):
    """MiniLM with a prompt, every kind of pooling, and the layers that may follow."""
    transformer = modules.Transformer(MINILM)
    modes = ("cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken")
    pooling = modules.Pooling(384, pooling_mode=modes, include_prompt=False)
    layers = [modules.LayerNorm(6 * 384), modules.Dense(6 * 384, 128), modules.Normalize()]
    model = SentenceTransformer(
        modules=[transformer, pooling, *layers], prompts={"q": "query: "}, default_prompt_name="q"
    )
    model.save(str(folder))
    return model


def agreement(names, scratch):
    sentences = data.speed_texts()
    texts, timed = [*sentences[:100], *AWKWARD, " ".join(sentences[:100])], sentences[:100]
    for name in names or TRANSFORMERS:
        yield compare(name, name, SentenceTransformer(name).encode, texts, timed)
    if names:
        return
    export = "Xenova/all-MiniLM-L6-v2"  # Its settings allow 512 tokens, and the original's 256.
    yield compare(f"{export} (ONNX)", export, SentenceTransformer(MINILM).encode, texts[:-1], timed)
    encode = other_settings(scratch / "layers").encode
    yield compare("MiniLM with every pooling and layer", scratch / "layers", encode, texts, timed)

    distilled = model2vec_folder()
    texts, timed = texts + sentences[:10_000], sentences[:20_000]
    encode = partial(StaticModel.from_pretrained(distilled).encode, max_length=None)
    yield compare("Model2Vec, distilled from MiniLM", distilled, encode, texts, timed)
    static = SentenceTransformer(modules=[modules.StaticEmbedding.from_model2vec(str(distilled))])
    static[0].tokenizer.no_truncation()
    static.float().save(str(scratch / "static"))
    encode = partial(static.encode, batch_size=1024)
    yield compare("sentence-transformers, static", scratch / "static", encode, texts, timed)


def exported(scratch):
    model = likewise.load()
    export_model2vec(model, scratch / "export")
    theirs = StaticModel.from_pretrained(scratch / "export")
    for label, texts in {"dev": data.dev().lefts, "speed texts": data.speed_texts()}.items():
        found = np.nan_to_num(cosines(model.embed(texts), theirs.encode(texts)))
        yield label, f"{found.mean():.4f}", f"{(found >= 0.99).mean():.2%}"


def main():
    warnings.simplefilter("ignore")
    print(machine(), end="\n\n")
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Model", "Lowest cosine", "likewise, texts a second", "Its own library"]
        print_table(header, list(agreement(sys.argv[1:], Path(scratch))))
        header = ["Texts", "Mean cosine", "Texts at .99 or more"]
        print_table(header, list(exported(Path(scratch))), "The bundled model, run by Model2Vec")


if __name__ == "__main__":
    main()
