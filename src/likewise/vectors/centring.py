"""Takes out of word vectors what they have in common, for the `sif` recipe."""

import numpy as np
from numpy.typing import NDArray

# On dev, this many evenly spaced rows do as well as all of them.
_SAMPLE_ROWS = 20_000
# Fewer words cannot show a table's spread: at one a dimension, all end up equally far apart.
_WORDS_PER_DIMENSION = 10
# Of the mean variance, added to each axis's, so that an empty axis is not blown up. Dev is flat
# from 0.001 to 0.1.
_VARIANCE_FLOOR = 0.01


class Centring:
    """Centres, whitens and scales to length 1. A small table's vectors are only centred."""

    def __init__(self, vectors: NDArray[np.float32]) -> None:
        count, dimensions = vectors.shape
        sample = vectors[:: -(-count // _SAMPLE_ROWS)]
        # The mean of the vectors and of zero, so that a table's only word keeps a direction.
        self._centre = (sample.sum(axis=0, dtype=np.float64) / (len(sample) + 1)).astype("f4")
        is_large = len(sample) >= _WORDS_PER_DIMENSION * dimensions and sample.any()
        self._whitening = _whitening(sample - self._centre) if is_large else None

    def __call__(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        centred = vectors - self._centre
        if self._whitening is None:
            return centred
        # Row by row, since BLAS rounds a row differently according to how many others there are.
        white = (centred[:, None] @ self._whitening)[:, 0]
        lengths = np.linalg.norm(white, axis=1, keepdims=True)
        return white / np.where(lengths > 0, lengths, 1)


def _whitening(centred: NDArray[np.float32]) -> NDArray[np.float32]:
    """The covariance to the power -1/2, in which the arbitrary signs of its axes cancel."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):  # So that the number of threads changes no score.
        variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64) / len(centred))
        spreads = np.sqrt(variances + _VARIANCE_FLOOR * variances.mean())
        return (axes / spreads @ axes.T).astype(np.float32)
