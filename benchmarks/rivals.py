"""The systems that likewise is measured beside, each as a function from texts to unit vectors."""

import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks import data
from benchmarks.timing import note
from likewise.native.threads import thread_count

Embed = Callable[[list[str]], np.ndarray]

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_ONNX = "Xenova/all-MiniLM-L6-v2"
# WordLlama looks for its tokenizer in the cache folder; this finds the one in its wheel.
WORDLLAMA = (
    "import wordllama; "
    "model = wordllama.WordLlama.load(cache_dir=wordllama.__path__[0], disable_download=True)"
)
_MINILM_TOKENS = 256

# Model2Vec and the tokenizers read this when they first run.
os.environ["RAYON_NUM_THREADS"] = str(thread_count())
# Or else WordLlama sets up logging, and every library reports its every step.
logging.basicConfig(level=logging.WARNING)


def cosines(embed: Embed, lefts: list[str], rights: list[str]) -> np.ndarray:
    vectors = embed(lefts + rights)
    return np.einsum("ij,ij->i", vectors[: len(lefts)], vectors[len(lefts) :])


def model2vec_folder() -> Path:
    """MiniLM, distilled by Model2Vec itself with its default settings."""
    folder = data.cache() / "model2vec-minilm"
    if not folder.exists():
        from model2vec.distill import distill

        note(f"Distilling a Model2Vec model into {folder}, once.")
        draft = folder.with_suffix(f".{os.getpid()}")
        distill(MINILM, device="cpu").save_pretrained(draft)
        draft.rename(folder)
    return folder


def model2vec() -> Embed:
    from model2vec import StaticModel

    return StaticModel.from_pretrained(model2vec_folder(), normalize=True).encode


def wordllama() -> Embed:
    import wordllama

    model = wordllama.WordLlama.load(cache_dir=wordllama.__path__[0], disable_download=True)
    return partial(model.embed, norm=True)


def minilm_reference() -> Embed:
    """MiniLM as its makers run it."""
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu").encode


def minilm() -> Embed:
    """MiniLM in int8, for accuracy. It reads each text once."""
    forward, known = _onnx_engine("model_quantized.onnx", 1), {}

    def embed(texts: list[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(
                zip(new, _in_sorted_batches(forward, 16, thread_count(), new), strict=True)
            )
        return np.array([known[text] for text in texts])

    return embed


def tf_idf(texts: list[str], by_characters: bool = True):
    """Sparse unit rows."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    options = {"analyzer": "char_wb", "ngram_range": (3, 5)} if by_characters else {}
    return TfidfVectorizer(sublinear_tf=True, **options).fit_transform(texts)


def minilm_setups() -> dict[str, Embed]:
    """Every way of running MiniLM that might be the fastest on this machine."""
    import torch

    engines = {
        "PyTorch float32": partial(_torch_engine, "float32"),
        "ONNX float32": partial(_onnx_engine, "model.onnx"),
        "ONNX int8": partial(_onnx_engine, "model_quantized.onnx"),
    }
    if torch.cpu._is_avx512_bf16_supported():  # Emulated, it is seven times as slow as float32.
        engines["PyTorch bfloat16"] = partial(_torch_engine, "bfloat16")
    threads, setups = thread_count(), {}
    for name, engine in engines.items():
        for at_once in sorted({1, threads}):
            forward = engine(threads // at_once)
            for batch in (16, 64):
                label = f"{name}, batches of {batch}, {at_once} at a time"
                setups[label] = partial(_in_sorted_batches, forward, batch, at_once)
    return setups


@cache
def _tokenizer():
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MINILM_TOKENS)
    return tokenizer


def _download(repository: str, name: str) -> str:
    from huggingface_hub import hf_hub_download

    return hf_hub_download(repository, name)


def _torch_engine(dtype: str, threads: int):
    import torch
    from transformers import AutoModel

    network = AutoModel.from_pretrained(MINILM, dtype=getattr(torch, dtype))

    def forward(ids, mask):
        torch.set_num_threads(threads)
        with torch.inference_mode():
            states = network(torch.from_numpy(ids), torch.from_numpy(mask)).last_hidden_state
        return states.float().numpy()

    return forward


def _onnx_engine(file: str, threads: int):
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise spin through the next contender's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(_download(MINILM_ONNX, f"onnx/{file}"), options)

    def forward(ids, mask):
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0]

    return forward


def _in_sorted_batches(forward, batch: int, at_once: int, texts: list[str]) -> np.ndarray:
    """Texts of about one length share a batch, so that little of it is padding."""
    tokens = [encoding.ids for encoding in _tokenizer().encode_batch_fast(texts)]
    order = np.argsort([-len(ids) for ids in tokens])

    def pooled(start: int) -> np.ndarray:
        rows = [tokens[row] for row in order[start : start + batch]]
        ids = np.array([row + [0] * (len(rows[0]) - len(row)) for row in rows])
        mask = (ids != 0).astype(np.int64)
        return np.einsum("btd,bt->bd", forward(ids, mask), mask.astype(np.float32))

    with ThreadPoolExecutor(at_once) as pool:
        sums = np.vstack(list(pool.map(pooled, range(0, len(texts), batch))))
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True))[np.argsort(order)]
