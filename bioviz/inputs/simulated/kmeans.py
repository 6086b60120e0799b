"""Simulated points in the plane, for k-means."""

import numpy as np
import pandas as pd

__all__ = ["four_clouds", "two_rings"]


def four_clouds(seed: int = 0) -> pd.DataFrame:
    """40 points from each of four round normal distributions."""
    means = np.repeat([(0, 0), (5, 1), (2, 5), (8, 6)], 40, axis=0)
    return pd.DataFrame(np.random.default_rng(seed).normal(means, 1).round(2), columns=["x", "y"])


def two_rings(seed: int = 0) -> pd.DataFrame:
    """Two groups with the same mean, which no choice of centres can separate."""
    rng = np.random.default_rng(seed)
    radius = rng.normal(np.repeat([1.5, 5], [60, 130]), 0.25)
    angle = rng.uniform(0, 2 * np.pi, len(radius))
    return pd.DataFrame({"x": radius * np.cos(angle), "y": radius * np.sin(angle)}).round(2)
