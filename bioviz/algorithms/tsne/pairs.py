"""Work on all pairs of points, a block of rows at a time, so that no n × n table has to be kept."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from bioviz.core import progress
from bioviz.core.compiled import THREADS, in_threads, vector_kernel
from bioviz.core.pacing import blocks

Result = TypeVar("Result")
Reals = NDArray[Any]  # single precision while the map moves, double elsewhere

BLOCK_CELLS = 2**17  # a block and its temporaries stay in the processor's cache
TERMS_PER_BLOCK = 200_000_000


@vector_kernel
def squared_distances(a: Reals, b: Reals) -> Reals:
    """‖a_i − b_j‖², from differences: the dot-product shortcut loses close points far from the origin."""
    distances = np.zeros((len(a), len(b)), a.dtype)
    for start in range(0, len(b), 256):  # a tile of b, turned so that the inner loop runs along memory
        tile = np.ascontiguousarray(b[start : start + 256].T)
        for i in range(len(a)):
            sums = distances[i, start : start + 256]
            for k in range(len(tile)):
                a_ik = a[i, k]
                for j in range(len(sums)):
                    sums[j] += (a_ik - tile[k, j]) ** 2
    return distances


def data_distances(a: Reals, b: Reals) -> Reals:
    """`squared_distances` for points that may have thousands of columns, a block of those at a time."""
    parts = blocks(a.shape[1], TERMS_PER_BLOCK // max(len(a) * len(b), 1), "Measuring distances")
    return reduce(
        np.add, (squared_distances(*(np.ascontiguousarray(x[:, part]) for x in (a, b))) for part in parts)
    )


def over_blocks(work: Callable[[slice], Result], n: int, task: str = "") -> list[Result]:
    """The results of `work` on each block of the rows of an n × n table. A named task reports progress."""
    height = max(BLOCK_CELLS // n, 16)
    rows = [slice(start, min(start + height, n)) for start in range(0, n, height)]
    results: list[Result] = []
    for done in range(0, len(rows), THREADS):
        if task:
            progress.report(task, done, len(rows))
        results += in_threads(work, rows[done : done + THREADS])
    return results
