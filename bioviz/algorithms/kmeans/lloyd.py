"""The two half-steps of k-means, and the loop that alternates them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bioviz.core.checks import Floats
from bioviz.core.compiled import vector_kernel

Labels = NDArray[np.int32]

# The processor compares a centre with many points at once, so points are stored in blocks, column by column.
BLOCK = 128  # points in a block
GROUP = 8  # columns that are summed in one pass


@dataclass(frozen=True)
class Step:
    kind: Literal["assign", "refill", "update"]
    iteration: int  # the number of updates so far
    centers: Floats
    labels: Labels
    error: float  # V = Σ ‖x − its centre‖²
    changed: int  # points that changed cluster in this step


def lloyd(points: Floats, centers: Floats) -> Iterator[Step]:
    """Every half-step, until an assignment changes nothing."""
    blocks = in_blocks(points)
    labels = np.full(len(points), -1, np.int32)
    for iteration in count():
        before = labels
        labels, distances = assign(blocks, centers, len(points))
        changed = int(np.count_nonzero(labels != before))
        yield Step("assign", iteration, centers, labels, float(distances.sum()), changed)
        if not changed:
            return
        means, sizes = update(points, labels, len(centers))
        if not sizes.all():
            centers, labels, distances = refill(points, centers, labels, distances)
            yield Step("refill", iteration, centers, labels, float(distances.sum()), int((sizes == 0).sum()))
            means, sizes = update(points, labels, len(centers))
        centers = means
        error = float(squared_distances(points, centers, labels).sum())
        yield Step("update", iteration + 1, centers, labels, error, 0)


@vector_kernel
def assign(blocks: Floats, centers: Floats, n: int) -> tuple[Labels, Floats]:
    """label(x) = argmin_k ‖x − μ_k‖². A tie goes to the first centre."""
    labels = np.zeros((len(blocks), BLOCK), np.int32)
    least = np.full((len(blocks), BLOCK), np.inf)
    distance, mu = np.empty(BLOCK), np.zeros(blocks.shape[1])
    for b in range(len(blocks)):
        x, label, nearest = blocks[b], labels[b], least[b]
        for k in range(len(centers)):
            for j in range(centers.shape[1]):
                mu[j] = centers[k, j]
            distance[:] = 0.0
            for first in range(0, len(mu), GROUP):
                for i in range(BLOCK):
                    total = distance[i]
                    for j in range(GROUP):
                        total += (x[first + j, i] - mu[first + j]) ** 2
                    distance[i] = total
            for i in range(BLOCK):
                if distance[i] < nearest[i]:
                    label[i], nearest[i] = k, distance[i]
    return labels.ravel()[:n], least.ravel()[:n]


@vector_kernel
def update(points: Floats, labels: Labels, k: int) -> tuple[Floats, Floats]:
    """μ_k = the mean of the points with label k. Also gives the clusters' sizes."""
    sums, sizes = np.zeros((k, points.shape[1])), np.zeros(k)
    for i, label in enumerate(labels):
        sizes[label] += 1
        for j in range(points.shape[1]):
            sums[label, j] += points[i, j]
    return sums / np.maximum(sizes, 1).reshape(k, 1), sizes


def refill(
    points: Floats, centers: Floats, labels: Labels, distances: Floats
) -> tuple[Floats, Labels, Floats]:
    """Each empty cluster takes the point farthest from its own centre, unless that point is alone."""
    centers, labels, distances = centers.copy(), labels.copy(), distances.copy()
    for empty in np.setdiff1d(np.arange(len(centers)), labels):
        has_company = np.bincount(labels)[labels] > 1
        farthest = np.where(has_company, distances, -1).argmax()
        centers[empty], labels[farthest], distances[farthest] = points[farthest], empty, 0.0
    return centers, labels, distances


@vector_kernel
def squared_distances(points: Floats, centers: Floats, labels: Labels) -> Floats:
    """‖x − μ‖² from each point to the centre that its label names."""
    distances = np.empty(len(points))
    for i, label in enumerate(labels):
        total = 0.0
        for j in range(points.shape[1]):
            total += (points[i, j] - centers[label, j]) ** 2
        distances[i] = total
    return distances


def in_blocks(points: Floats) -> Floats:
    """blocks × columns × BLOCK, filled up with zeros."""
    n, columns = points.shape
    padded = np.pad(points, ((0, -n % BLOCK), (0, -columns % GROUP)))
    return np.ascontiguousarray(padded.reshape(-1, BLOCK, padded.shape[1]).transpose(0, 2, 1))
