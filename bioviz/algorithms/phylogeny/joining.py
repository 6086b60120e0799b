"""Neighbor joining (Saitou and Nei, 1987), which needs no molecular clock."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bioviz.algorithms.hierarchical.stages import KEPT_CLUSTERS, ROUNDING, Pair, Stage, best_pairs, choose
from bioviz.algorithms.phylogeny.result import Phylogeny, distance_matrix
from bioviz.algorithms.phylogeny.tree import Tree
from bioviz.core import progress
from bioviz.core.checks import Floats
from bioviz.core.compiled import kernel, vector_kernel


@dataclass(frozen=True)
class JoiningStage(Stage):
    u: Floats
    criterion: Floats  # d − u_i − u_j; the Q of some courses is this times (rows − 2)


def neighbor_joining(distances: Any, *, choices: Mapping[int, int] | None = None) -> Phylogeny:
    """`choices` maps a step, from 0, to which of its tied pairs to join. Negative branches are kept."""
    given, names = distance_matrix(distances)
    n, d, total = len(given), given.copy(), given.sum(1)
    nodes = max(2 * n - 2, 3)
    parent, length = np.full(nodes, -1), np.zeros(nodes)
    node, first = np.arange(n), np.arange(n)  # of the cluster in each row: its node and its first taxon
    stages: list[Stage] = []
    for step, m in enumerate(range(n, 2, -1)):  # m clusters are left, in the first m rows
        progress.report("Joining neighbours", n**3 - m**3, n**3)
        u = total[:m] / (m - 2)  # u_i = Σ_k d(i, k) / (m − 2)
        if m > KEPT_CLUSTERS:
            i, j = neighbors(d, u)
        else:
            rows = first[:m].argsort()
            stages.append(_stage(step, node[rows], d[rows][:, rows], u[rows], (choices or {}).get(step, 0)))
            i, j = sorted(rows[list(stages[-1].pair)])
        parent[node[i]] = parent[node[j]] = n + step
        length[node[i]] = (d[i, j] + u[i] - u[j]) / 2
        length[node[j]] = (d[i, j] + u[j] - u[i]) / 2
        join(d, total, m, i, j)
        node[i], first[i] = n + step, min(first[i], first[j])
        node[j], first[j] = node[m - 1], first[m - 1]
    # One branch connects the last two clusters. Between two lone taxa, it is written as two halves.
    ends = tuple(node[first[:2].argsort()].tolist())
    stages.append(Stage(n - 2, ends, d[:2, :2].copy(), ((0, 1),), (0, 1)))
    last = [v for v in node[:2] if v != nodes - 1]
    parent[last], length[last] = nodes - 1, d[0, 1] / len(last)
    length[np.abs(length) <= 1e-4 * ROUNDING * given.max()] = 0  # rounding is not a negative branch
    return Phylogeny("Neighbor joining", given, Tree(names, parent, length, rooted=False), tuple(stages))


@vector_kernel
def neighbors(d: Floats, u: Floats) -> Pair:
    """The pair with the lowest d(i, j) − u_i − u_j."""
    lowest, pair = np.inf, (0, 1)
    for j in range(1, len(u)):
        better = False  # few rows hold a better pair, and the processor asks this of many cells at once
        for i in range(j):
            better |= d[j, i] - u[i] - u[j] < lowest
        if better:
            for i in range(j):
                if d[j, i] - u[i] - u[j] < lowest:
                    lowest, pair = d[j, i] - u[i] - u[j], (i, j)
    return pair


@kernel
def join(d: Floats, total: Floats, m: int, i: int, j: int) -> None:
    """The new node takes row i, and the last row moves into row j > i."""
    d_ij, total_new = d[i, j], 0.0
    for k in range(m):
        d_new = (d[i, k] + d[j, k] - d_ij) / 2 if k != i and k != j else 0.0
        total[k] += d_new - d[i, k] - d[j, k]
        total_new += d_new
        d[i, k] = d[k, i] = d_new
    for k in range(m - 1):
        d[j, k] = d[k, j] = d[m - 1, k]
    d[j, j], total[i], total[j] = 0.0, total_new, total[m - 1]


def _stage(step: int, nodes: Any, d: Floats, u: Floats, choice: int) -> JoiningStage:
    criterion = d - u[:, None] - u
    ties = best_pairs(criterion)
    return JoiningStage(step, tuple(nodes.tolist()), d, ties, choose(ties, choice), u, criterion)
