"""Agglomeration: merge the two closest clusters until one is left."""

from collections.abc import Mapping

import numpy as np

from bioviz.algorithms.hierarchical.stages import KEPT_CLUSTERS, Pair, Stage, best_pairs, choose
from bioviz.algorithms.hierarchical.triangle import row_offsets, square
from bioviz.core import progress
from bioviz.core.checks import Floats, Ints
from bioviz.core.compiled import inline_kernel, kernel

LINKAGES = ("single", "complete", "average", "ward")
SINGLE, COMPLETE, AVERAGE, WARD = range(4)


def agglomerate(
    d: Floats, n: int, linkage: str, choices: Mapping[int, int]
) -> tuple[Floats, tuple[Stage, ...]]:
    """The merges (node, node, height, size) and the last matrices. Overwrites the triangle `d`."""
    row, rule = row_offsets(n), LINKAGES.index(linkage)
    node, size = list(range(n)), np.ones(n)  # of the cluster in each row
    active: Ints = np.arange(n)  # the rows still in use
    bound = np.append(np.minimum.reduceat(d, row[:-1] + active[1:]), np.inf)
    merges, stages, height = [], [], 0.0
    for step in range(n - 1):
        progress.report("Merging clusters", step, n - 1)
        if len(active) > KEPT_CLUSTERS:
            a, b = closest_pair(d, row, bound)
        else:
            matrix = square(d, row, active)
            ties = best_pairs(matrix)
            pair = choose(ties, choices.get(step, 0))
            stages.append(Stage(step, tuple(node[i] for i in active), matrix, ties, pair))
            a, b = active[list(pair)]
        height = max(height, d[row[a] + b])  # rounding must not put a merge below the last
        merges.append((min(node[a], node[b]), max(node[a], node[b]), height, size[a] + size[b]))
        active = merge(d, row, active, size, a, b, rule)
        node[a], bound[b] = n + step, np.inf
    return np.array(merges, float).reshape(-1, 4), tuple(stages)


def closest_pair(d: Floats, row: Ints, bound: Floats) -> Pair:
    """A merge never brings clusters closer, so a row's old minimum is a lower bound on its new one.

    Only the row with the lowest bound has to be searched again.
    """
    while True:
        a = int(bound.argmin())
        distances = d[row[a] + a + 1 : row[a] + len(row)]
        nearest = int(distances.argmin())
        if distances[nearest] <= bound[a]:
            return a, a + 1 + nearest
        bound[a] = distances[nearest]


@kernel
def merge(d: Floats, row: Ints, active: Ints, size: Floats, a: int, b: int, rule: int) -> Ints:
    """Cluster b joins cluster a < b, in row a. Returns the rows still in use."""
    d_ab, n_a, n_b = d[row[a] + b], size[a], size[b]

    def update(k: int, ak: int, bk: int) -> None:
        to_a, to_b = np.uint64(ak), np.uint64(bk)  # unsigned, so that numba skips its test for d[-1]
        d[to_a] = linked(rule, d[to_a], d[to_b], d_ab, n_a, n_b, size[k])
        d[to_b] = np.inf

    # The triangle holds each distance in the row of the lower index.
    at_a, at_b = np.searchsorted(active, a), np.searchsorted(active, b)
    for k in active[:at_a]:
        update(k, row[k] + a, row[k] + b)
    for k in active[at_a + 1 : at_b]:
        update(k, row[a] + k, row[k] + b)
    for place in range(at_b, len(active) - 1):
        k = active[place] = active[place + 1]  # close the gap that b leaves
        update(k, row[a] + k, row[b] + k)
    d[row[a] + b], size[a] = np.inf, n_a + n_b
    return active[:-1]


@inline_kernel
def linked(rule: int, d_ak: float, d_bk: float, d_ab: float, n_a: float, n_b: float, n_k: float) -> float:
    """The distance from the union of a and b to another cluster k (Lance and Williams, 1967)."""
    if rule == SINGLE:
        return min(d_ak, d_bk)
    if rule == COMPLETE:
        return max(d_ak, d_bk)
    if rule == AVERAGE:
        return (n_a * d_ak + n_b * d_bk) / (n_a + n_b)
    return np.sqrt(((n_a + n_k) * d_ak**2 + (n_b + n_k) * d_bk**2 - n_k * d_ab**2) / (n_a + n_b + n_k))


def parents(merges: Floats) -> Ints:
    """The parent of each node, and −1 for the root. Merge number s, from 0, makes node n + s."""
    n = len(merges) + 1
    parent = np.full(2 * n - 1, -1)
    parent[merges[:, :2].astype(int)] = np.arange(n, 2 * n - 1)[:, None]
    return parent
