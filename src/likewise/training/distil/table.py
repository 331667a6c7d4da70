"""Fits word vectors so that their sum over a text points where the teachers' embedding does."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import embedding_bag, normalize

from likewise.native.jit import kernel
from likewise.native.memory import address, pointers
from likewise.scoring.aligning.lexicon import WIDTH, Lexicon
from likewise.scoring.aligning.reading import read
from likewise.scoring.aligning.workspace import Workspace, workspace
from likewise.text.columns import Utf8, utf8

# Chosen on dev Pearson and the FAQ task.
WHITENING = 0.5  # Each axis is divided by this power of its singular value.
SMOOTHING = 0.002  # A row of frequency p starts with weight SMOOTHING / (SMOOTHING + p).
EPOCHS = 2
BATCH = 3_072
RATE = 0.002
DECAY = 5.0
INTENT_WEIGHT = 0.02
INTENTS_PER_BATCH, INTENT_TEXTS, TEMPERATURE = 64, 512, 0.07
_AXES_SAMPLE = 100_000


class Bags(NamedTuple):
    """Text `i` is the sum of the rows `rows[offsets[i] : offsets[i + 1]]`."""

    rows: NDArray[np.int32]
    offsets: NDArray[np.int64]

    def take(self, texts: NDArray[np.integer]) -> "Bags":
        sizes = np.diff(self.offsets)[texts]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        shifts = np.repeat(self.offsets[texts] - offsets[:-1], sizes)
        return Bags(self.rows[shifts + np.arange(offsets[-1])], offsets)


@kernel
def _fill_bags(lexicon: Lexicon, texts: Utf8, work: Workspace, bags: Bags) -> None:
    table, side, size = pointers(lexicon), pointers(work.left), 0
    for text in range(len(texts.offsets) - 1):
        first, last = texts.offsets[text], texts.offsets[text + 1]
        read(table, pointers(texts.data), first, last, len(texts.data), side)
        for piece in range(side.tally[0].pieces):
            bags.rows[size] = (side.rows[piece] - address(table.vectors, 0)) // WIDTH
            size += bags.rows[size] < table.noise
        bags.offsets[text + 1] = size


def bags_of(lexicon: Lexicon, texts: list[str]) -> Bags:
    """Split texts with the very reader that scores them."""
    encoded = utf8(texts)
    bags = Bags(np.empty(2 * len(encoded.data) + 1, np.int32), np.zeros(len(texts) + 1, np.int64))
    _fill_bags(lexicon, encoded, workspace(np.diff(encoded.offsets).max()), bags)
    return Bags(bags.rows[: bags.offsets[-1]], bags.offsets)


def projection(embeddings: NDArray[np.float16]) -> Callable[[Any], NDArray[np.float32]]:
    """Centre, keep the main axes, partly whiten them, and scale to length 1."""
    sample = embeddings[:_AXES_SAMPLE].astype(np.float32)
    centre = sample.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(sample.T, dtype=np.float32))
    matrix = (axes / np.maximum(variances, 1e-6) ** (WHITENING / 2))[:, : -WIDTH - 1 : -1].copy()

    def project(vectors: NDArray[np.float16]) -> NDArray[np.float32]:
        blocks = np.array_split(vectors, len(vectors) // _AXES_SAMPLE + 1)
        projected = np.vstack([(block - centre) @ matrix for block in blocks])
        return projected / np.linalg.norm(projected, axis=1, keepdims=True)

    return project


def fit_table(
    start: NDArray[np.float32],
    bags: Bags,
    targets: NDArray[np.float32],
    intents: NDArray[np.integer],
    say: Callable[[str], None],
) -> NDArray[np.float32]:
    """vector = (start + change) @ map * weight, with a cosine loss. `start` has unit rows.

    `bags` holds a text for each target, and then one for each of `intents`. Those with the same
    intent are drawn together.
    """
    rng = np.random.default_rng(0)
    frequency = np.bincount(bags.rows, minlength=len(start)) / len(bags.rows)
    base, wanted = torch.tensor(start), torch.tensor(targets)
    change = torch.zeros_like(base, requires_grad=True)
    log_weight = torch.tensor(np.log(SMOOTHING / (SMOOTHING + frequency))).float().requires_grad_()
    mapping = torch.eye(WIDTH, requires_grad=True)
    groups = [
        {"params": [change], "weight_decay": DECAY},
        {"params": [log_weight], "lr": 4 * RATE},
        {"params": [mapping], "lr": RATE / 8},
    ]
    optimiser = torch.optim.AdamW(groups, RATE, weight_decay=0, fused=True)
    batches = -(-len(targets) // BATCH)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: 1 - n / (EPOCHS * batches))
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in np.array_split(rng.permutation(len(targets)), batches):
            labelled = _draw_intents(intents, rng)
            rows, offsets = map(torch.tensor, bags.take(np.append(batch, labelled + len(targets))))
            used, local = rows.long().unique(return_inverse=True)
            vectors = (base[used] + change.index_select(0, used)) * log_weight[used, None].exp()
            sums = embedding_bag(local, vectors, offsets[:-1], mode="sum")
            embedded = normalize(sums @ mapping)
            cosine = (embedded[: len(batch)] * wanted[batch]).sum(1).mean()
            scatter = _scatter(embedded[len(batch) :], intents[labelled]) if len(labelled) else 0
            optimiser.zero_grad()
            (INTENT_WEIGHT * scatter - cosine).backward()
            optimiser.step()
            schedule.step()
            total += cosine.item()
        say(f"table, epoch {epoch + 1}: cosine to the teachers {total / batches:.4f}")
    with torch.no_grad():
        table: NDArray[np.float32] = ((base + change) @ mapping * log_weight[:, None].exp()).numpy()
    # The unit of weight is the median word of running text, leaving out the very commonest.
    usual = frequency[bags.rows]
    content = bags.rows[usual <= max(SMOOTHING / 4, usual.min())]
    return table / np.median(np.linalg.norm(table, axis=1)[content])


def _draw_intents(intents: NDArray[np.integer], rng: np.random.Generator) -> NDArray[np.integer]:
    chosen = np.isin(intents, rng.permutation(np.unique(intents))[:INTENTS_PER_BATCH])
    return rng.permutation(np.flatnonzero(chosen))[:INTENT_TEXTS]


def _scatter(embedded: Any, intents: NDArray[np.integer]) -> Any:
    """Minus the log of the chance that a text's soft nearest neighbour has its intent."""
    cosines = embedded @ embedded.T - 1e4 * torch.eye(len(intents))
    chances = (cosines / TEMPERATURE).softmax(1) * torch.tensor(intents[:, None] == intents)
    return -(chances.sum(1) + 1e-4).log().mean()
