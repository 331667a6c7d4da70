"""The transformer that the table learns from, with what it has read kept on disk."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.scorer import Scorer

SHARD_TEXTS = 4_096


def teach(
    teacher: Scorer, name: str, texts: list[str], work: Path, say: Callable[[str], None]
) -> NDArray[np.float16]:
    """Embed the texts. Shards are kept in `work` under the teacher's name, so a rerun resumes."""
    work.mkdir(parents=True, exist_ok=True)
    shards = [np.empty((0, teacher.dimensions), np.float16)]
    for start in range(0, len(texts), SHARD_TEXTS):
        shard = texts[start : start + SHARD_TEXTS]
        digest = hashlib.sha256("\n".join([name, *shard]).encode()).hexdigest()[:20]
        path = work / f"teacher-{digest}.npy"
        if not path.exists():
            partial = path.with_suffix(".partial.npy")
            np.save(partial, teacher.embed(shard)[0].astype(np.float16))
            partial.replace(path)
            say(f"the teacher has read {start + len(shard):,} of a file's {len(texts):,} texts")
        shards.append(np.load(path))
    return np.vstack(shards)
