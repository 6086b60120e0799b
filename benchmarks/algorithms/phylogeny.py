"""Neighbor joining on a random tree's distances, with noise. 2,000 taxa is the limit."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import skbio
from scipy.spatial.distance import squareform

import bioviz as bv
from benchmarks.harness import Case
from bioviz.algorithms.phylogeny import Phylogeny
from bioviz.inputs.simulated.phylogeny import additive_distances


def same_tree(ours: Phylogeny, theirs: skbio.TreeNode) -> bool:
    return np.allclose(ours.tree.distances, theirs.cophenet().filter(ours.names).data)


def cases() -> Iterator[Case]:
    for taxa, target in [(200, None), (1000, 2.0), (2000, None)]:
        exact = squareform(additive_distances(taxa))
        d = squareform(exact * np.random.default_rng(0).uniform(0.95, 1.05, len(exact)))
        matrix = skbio.DistanceMatrix(d, [str(taxon + 1) for taxon in range(taxa)])
        peers = {"scikit-bio": partial(skbio.tree.nj, matrix, neg_as_zero=False)}
        yield Case(
            "neighbor joining", f"{taxa:,} taxa", partial(bv.neighbor_joining, d), peers, same_tree, target
        )
