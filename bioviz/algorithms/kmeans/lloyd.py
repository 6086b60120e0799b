"""The two half-steps of k-means, and the loop that alternates them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bioviz.core.checks import Floats, Ints
from bioviz.core.compiled import inline_kernel, vector_kernel

Labels = NDArray[np.int32]

# The processor compares a centre with many points at once, so points are measured in blocks.
BLOCK = 128  # points in a block
GROUP = 8  # columns that are summed in one pass
ROUNDING = 1e-9


@dataclass(frozen=True)
class Step:
    kind: Literal["assign", "refill", "update"]
    iteration: int  # the number of updates so far
    centers: Floats
    labels: Labels
    error: float  # V = Σ ‖x − its centre‖²
    changed: int  # points that changed cluster in this step

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.centers))


def lloyd(points: Floats, centers: Floats) -> Iterator[Step]:
    """Every half-step, until an assignment changes nothing."""
    labels = np.full(len(points), -1, np.int32)
    distances = np.zeros(len(points))  # squared, to each point's own centre
    clearance = np.zeros(len(points))  # no other centre is nearer than this (Hamerly, 2010)
    for iteration in count():
        before, labels = labels, labels.copy()
        in_doubt = np.flatnonzero(np.sqrt(distances) >= clearance)
        assign(points, in_doubt, centers, labels, distances, clearance)
        changed = int(np.count_nonzero(labels != before))
        yield Step("assign", iteration, centers, labels, float(distances.sum()), changed)
        if not changed:
            return
        means, sizes = update(points, labels, len(centers))
        if not sizes.all():
            centers, labels, distances = refill(points, centers, labels, distances)
            yield Step("refill", iteration, centers, labels, float(distances.sum()), int((sizes == 0).sum()))
            means, sizes = update(points, labels, len(centers))
            clearance[:] = 0
        clearance -= np.sqrt(((means - centers) ** 2).sum(axis=1).max())  # the longest move of a centre
        centers, distances = means, squared_distances(points, means, labels)
        yield Step("update", iteration + 1, centers, labels, float(distances.sum()), 0)


@vector_kernel
def assign(
    points: Floats, rows: Ints, centers: Floats, labels: Labels, distances: Floats, clearance: Floats
) -> None:
    """label(x) = argmin_k ‖x − μ_k‖², for the rows given. A tie goes to the first centre."""
    columns = points.shape[1]
    mu = np.zeros((len(centers), columns + -columns % GROUP))
    mu[:, :columns] = centers
    x = np.zeros((mu.shape[1], BLOCK))
    distance, least, second = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    label = np.zeros(BLOCK, np.int64)
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for i, row in enumerate(block):
            for j in range(columns):
                x[j, i] = points[row, j]
        least[:], second[:] = np.inf, np.inf
        for k in range(len(centers)):
            measure(x, mu[k], distance)
            for i in range(BLOCK):
                label[i] = k if distance[i] < least[i] else label[i]
                second[i] = min(second[i], max(least[i], distance[i]))
                least[i] = min(least[i], distance[i])
        for i, row in enumerate(block):
            labels[row], distances[row] = label[i], least[i]
            clearance[row] = np.sqrt(second[i]) * (1 - ROUNDING)


@inline_kernel
def measure(x: Floats, mu: Floats, distance: Floats) -> None:
    """‖x − μ‖² for a block of points, one a column."""
    distance[:] = 0.0
    for first in range(0, len(mu), GROUP):
        for i in range(BLOCK):
            total = distance[i]
            for j in range(GROUP):
                total += (x[first + j, i] - mu[first + j]) ** 2
            distance[i] = total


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
