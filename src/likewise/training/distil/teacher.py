"""The transformer that the table learns from, with what it has read kept on disk."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from likewise.scoring.scorer import Scorer
from likewise.text.whole_file import whole_file

SHARD_TEXTS = 4_096


@dataclass(frozen=True, slots=True)
class Teacher:
    scorer: Scorer
    work: Path
    say: Callable[[str], None]

    def read(self, texts: list[str]) -> NDArray[np.float16]:
        """Embed the texts. Shards are kept in `work` by their content, so a rerun resumes."""
        self.work.mkdir(parents=True, exist_ok=True)
        shards = [np.empty((0, self.scorer.dimensions), np.float16)]
        for start in range(0, len(texts), SHARD_TEXTS):
            shard = texts[start : start + SHARD_TEXTS]
            digest = hashlib.sha256("\n".join([self.scorer.name, *shard]).encode()).hexdigest()
            path = self.work / f"teacher-{digest[:20]}.npy"
            if not path.exists():
                with whole_file(path) as draft, draft.open("wb") as file:
                    np.save(file, self.scorer.embed(shard)[0].astype(np.float16))
                self.say(f"the teacher has read {start + len(shard):,} of {len(texts):,} texts")
            shards.append(np.load(path))
        return np.vstack(shards)
