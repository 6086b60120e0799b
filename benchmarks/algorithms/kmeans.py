"""k-means beside scikit-learn, from the same centres."""

from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans

import bioviz as bv
from benchmarks.harness import Case

K, STEPS = 20, 50


def case(points: np.ndarray, target: float | None = None) -> Case:
    start = points[:: len(points) // K][:K]
    return Case(
        f"k-means, K = {K}, up to {STEPS} steps",
        f"{len(points):,} × {points.shape[1]}",
        lambda: bv.kmeans(points, K, init=start, iterations=STEPS),
        {"scikit-learn": lambda: KMeans(K, init=start, n_init=1, max_iter=STEPS, tol=0).fit(points)},
        lambda ours, theirs: bool(np.isclose(ours.error, theirs.inertia_, rtol=1e-9)),
        target,
    )


def cases() -> Iterator[Case]:
    yeast = bv.zscore_rows(bv.load_example("yeast_cell_cycle").drop(columns=["t90", "t100"]))
    rng = np.random.default_rng(0)
    yield case(yeast[::10])
    yield case(yeast, target=2)
    yield case(rng.choice(yeast, 60_000) + rng.normal(0, 0.1, (60_000, yeast.shape[1])))
