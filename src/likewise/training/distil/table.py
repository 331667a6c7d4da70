"""Fits word vectors so that their sum over a text points where the teachers' embedding does."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from likewise.native.jit import kernel
from likewise.native.memory import address, pointers
from likewise.scoring.aligning.lexicon import WIDTH, Lexicon
from likewise.scoring.aligning.reading import read
from likewise.scoring.aligning.workspace import Workspace, workspace
from likewise.text.columns import Utf8, utf8

# Chosen on dev Pearson of the plain cosine.
WHITENING = 0.5  # Each axis is divided by this power of its singular value.
SMOOTHING = 0.002  # A row of frequency p starts with weight SMOOTHING / (SMOOTHING + p).
EPOCHS = 3
BATCH = 4_096
RATE = 0.004
DECAY = 0.3
_AXES_SAMPLE = 100_000


class Bags(NamedTuple):
    """Text `i` is the sum of the rows `rows[offsets[i] : offsets[i + 1]]`."""

    rows: NDArray[np.int32]
    offsets: NDArray[np.int64]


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
    start: NDArray[np.float32], bags: Bags, targets: NDArray[np.float32], say: Callable[[str], None]
) -> NDArray[np.float32]:
    """vector = (start + change) @ map * weight, with a cosine loss. `start` has unit rows."""
    torch.manual_seed(0)
    frequency = np.bincount(bags.rows, minlength=len(start)) / len(bags.rows)
    base, wanted = torch.tensor(start), torch.tensor(targets)
    change = torch.zeros_like(base, requires_grad=True)
    log_weight = torch.tensor(np.log(SMOOTHING / (SMOOTHING + frequency)), dtype=torch.float32)
    mapping = torch.eye(WIDTH, requires_grad=True)
    log_weight.requires_grad_()
    optimiser = torch.optim.AdamW(
        [
            {"params": [change], "weight_decay": DECAY},
            {"params": [log_weight], "lr": 4 * RATE},
            {"params": [mapping], "lr": RATE / 8},
        ],
        lr=RATE, weight_decay=0, fused=True,
    )  # fmt: skip
    batches = range(0, len(targets), BATCH)
    steps = EPOCHS * len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)
    rows, offsets = torch.tensor(bags.rows, dtype=torch.int64), torch.tensor(bags.offsets)
    for epoch in range(EPOCHS):
        total = 0.0
        for batch in torch.randperm(len(batches)).tolist():
            edges = offsets[batches[batch] : batches[batch] + BATCH + 1]
            used, local = rows[edges[0] : edges[-1]].unique(return_inverse=True)
            vectors = (base[used] + change.index_select(0, used)) * log_weight[used, None].exp()
            sums = torch.nn.functional.embedding_bag(
                local, vectors, edges[:-1] - edges[0], mode="sum"
            )
            target = wanted[batches[batch] : batches[batch] + BATCH]
            loss = 1 - torch.cosine_similarity(sums @ mapping, target).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        say(f"table, epoch {epoch + 1}: cosine to the teachers {1 - total / len(batches):.4f}")
    with torch.no_grad():
        table: NDArray[np.float32] = ((base + change) @ mapping * log_weight[:, None].exp()).numpy()
    # The unit of weight is the median word of running text that is not among the very commonest.
    content = bags.rows[frequency[bags.rows] < SMOOTHING / 4]
    return table / np.median(np.linalg.norm(table, axis=1)[content])
