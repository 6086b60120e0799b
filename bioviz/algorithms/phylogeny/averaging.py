"""UPGMA (Sokal and Michener, 1958): average linkage, read as a tree with a molecular clock."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from bioviz.algorithms.hierarchical.merging import agglomerate, parents
from bioviz.algorithms.phylogeny.result import Phylogeny, distance_matrix
from bioviz.algorithms.phylogeny.tree import Tree


def upgma(distances: Any, *, choices: Mapping[int, int] | None = None) -> Phylogeny:
    """`choices` maps a step, from 0, to which of its tied pairs to join. The default is the first."""
    d, names = distance_matrix(distances)
    merges, stages = agglomerate(d[np.triu_indices(len(d), 1)], len(d), "average", choices or {})
    parent = parents(merges)
    height = np.append(np.zeros(len(d)), merges[:, 2] / 2)  # half of the distance lies on each side
    tree = Tree(names, parent, height[parent] - height, rooted=True)
    return Phylogeny("UPGMA", d, tree, partial(iter, stages))
