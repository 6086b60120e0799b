"""The model and its two steps. They run alike on floats, on Fractions and on sparse arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def e_step(compatible: Array, lengths: Array, share: Array) -> Array:
    """z[r, i], the chance that read r came from isoform i, is in proportion to share / length."""
    weights = compatible * (share / lengths)
    return weights / weights.sum(axis=1)[:, None]


def m_step(z: Array, counts: Array) -> Array:
    """Each isoform's new share of the reads is the mean of its z."""
    return counts @ z / counts.sum()


def log_likelihood(compatible: Array, lengths: Array, counts: Array, share: Array) -> Any:
    """ln L = Σ_r count_r · ln Σ_i compatible[r, i] · share_i / length_i, for one share or for rows of them."""
    with np.errstate(divide="ignore"):
        return np.log((share / lengths) @ compatible.T) @ counts


def molecule_share(reads: Array, lengths: Array) -> Array:
    """A molecule twice as long gives twice the reads, so divide by length."""
    return normalised(reads / lengths)


def read_share(molecules: Array, lengths: Array) -> Array:
    return normalised(molecules * lengths)


def normalised(weights: Array) -> Array:
    return weights / weights.sum(axis=-1, keepdims=True)
