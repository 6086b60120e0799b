"""Simulated point clouds for t-SNE. Each is a table whose `label` column names the cloud of each point."""

import numpy as np
import pandas as pd

__all__ = ["noise", "two_clusters", "unequal_gaps", "unequal_spreads"]


def two_clusters(seed: int = 0) -> pd.DataFrame:
    """100 points from N((0, 0), I) and 100 from N((10, 10), I)."""
    return _clouds(seed, 100, {"A": ((0, 0), 1), "B": ((10, 10), 1)})


def unequal_spreads(seed: int = 0) -> pd.DataFrame:
    """Two clouds, one ten times as wide as the other."""
    return _clouds(seed, 100, {"tight": ((0, 0), 1), "wide": ((60, 0), 10)})


def unequal_gaps(seed: int = 0) -> pd.DataFrame:
    """Three clouds on a line. The second gap is five times the first."""
    return _clouds(seed, 70, {"A": ((0, 0), 1), "B": ((10, 0), 1), "C": ((60, 0), 1)})


def noise(seed: int = 0) -> pd.DataFrame:
    """One round cloud, with no structure to find."""
    return _clouds(seed, 400, {"noise": ((0, 0), 1)})


def _clouds(seed: int, size: int, clouds: dict[str, tuple[tuple[float, float], float]]) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    points = np.vstack([random.normal(mean, spread, (size, 2)) for mean, spread in clouds.values()])
    table = pd.DataFrame(points, columns=["x1", "x2"])
    table.insert(0, "label", np.repeat(list(clouds), size))
    return table
