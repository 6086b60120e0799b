"""Average linkage on the yeast table, and on a tenth of it. 10,000 points is the limit."""

from collections.abc import Iterator
from functools import partial

import fastcluster
import numpy as np
from scipy.cluster import hierarchy

import bioviz as bv
from benchmarks.harness import Case


def cases() -> Iterator[Case]:
    yeast = bv.zscore_rows(bv.load_example("yeast_cell_cycle").drop(columns=["t90", "t100"]))
    largest = np.random.default_rng(0).normal(size=(10_000, 15))
    for points, target in [(yeast[::10].copy(), None), (yeast, 2.0), (largest, None)]:
        yield Case(
            "average linkage",
            f"{len(points):,} × 15",
            partial(bv.hierarchical, points),
            {
                "fastcluster": partial(fastcluster.linkage, points, "average"),
                "scipy": partial(hierarchy.linkage, points, "average"),
            },
            lambda ours, theirs: np.allclose(ours.merges[:, 2:], theirs[:, 2:]),
            target,
        )
