"""Sentence embeddings from the transformers that the table learns from."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

# Each teacher's weight. The first knows topics, and leads on the FAQ task; the second knows
# paraphrases. On dev each scores .867, and their mix .878.
TEACHERS = {
    "sentence-transformers/all-MiniLM-L6-v2": 1.0,
    "sentence-transformers/paraphrase-MiniLM-L6-v2": 0.7,
}
SHARD_TEXTS = 32_768
BATCH_TOKENS = 2_048
MAX_TOKENS = 128


def teach(texts: Sequence[str], work: Path, say: Callable[[str], None]) -> NDArray[np.float16]:
    """Embed with every teacher, side by side. Shards are kept in `work`, so a rerun resumes."""
    work.mkdir(parents=True, exist_ok=True)
    shards = []
    for start in range(0, len(texts), SHARD_TEXTS):
        shard = texts[start : start + SHARD_TEXTS]
        shards.append(
            np.hstack([weight * _cached(name, shard, work) for name, weight in TEACHERS.items()])
        )
        say(f"teachers have read {start + len(shard):,} of {len(texts):,} texts")
    return np.vstack(shards)


def word_pieces() -> list[str]:
    vocabulary = _load(next(iter(TEACHERS)))[0].get_vocab()
    return sorted(vocabulary, key=vocabulary.get)


def _cached(teacher: str, texts: Sequence[str], work: Path) -> NDArray[np.float16]:
    digest = hashlib.sha256("\n".join([teacher, *texts]).encode()).hexdigest()[:20]
    path = work / f"teacher-{digest}.npy"
    if not path.exists():
        partial = path.with_suffix(".partial.npy")
        np.save(partial, _embed(teacher, texts))
        partial.replace(path)
    embeddings: NDArray[np.float16] = np.load(path)
    return embeddings


@cache
def _load(teacher: str) -> tuple[Any, Any]:
    network = AutoModel.from_pretrained(teacher, attn_implementation="eager").eval()
    # bfloat16 is four times as fast where the CPU has it, and far slower where it is emulated.
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    return AutoTokenizer.from_pretrained(teacher), network.to(dtype)


def _embed(teacher: str, texts: Sequence[str]) -> NDArray[np.float16]:
    tokenizer, network = _load(teacher)
    tokens = tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
    embeddings = np.empty((len(texts), network.config.hidden_size), np.float16)
    with torch.inference_mode():
        for batch in _equal_length_batches([len(ids) for ids in tokens]):
            states = network(torch.tensor([tokens[i] for i in batch])).last_hidden_state
            embeddings[batch] = torch.nn.functional.normalize(states.float().mean(1)).numpy()
    return embeddings


def _equal_length_batches(lengths: list[int]) -> Iterator[list[int]]:
    """Batches that need no padding."""
    by_length = sorted(range(len(lengths)), key=lengths.__getitem__)
    for length, group in groupby(by_length, key=lengths.__getitem__):
        positions, size = list(group), BATCH_TOKENS // length
        for start in range(0, len(positions), size):
            yield positions[start : start + size]
