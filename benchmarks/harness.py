"""Side-by-side timing. Each module of benchmarks/algorithms has `cases()`, which yields `Case`s."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Case:
    work: str
    size: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    # Whether our result (first) equals, or is no worse than, that of the first peer.
    agrees: Callable[[Any, Any], bool]
    # The speed-up wanted over the fastest peer. None on the smaller and the larger input.
    target: float | None = None
    # Peers that are timed but do not count towards the target.
    also: dict[str, Callable[[], Any]] | None = None


def best_time(work: Callable[[], Any], seconds: float = 0.6) -> tuple[float, Any]:
    """The quickest of as many runs as fit in the time given, and the result."""
    times: list[float] = []
    while sum(times) < seconds:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def time_and_memory(work: Callable[[], Any]) -> tuple[float, Any, int]:
    """The first run, which also compiles, is traced for its peak of Python and numpy memory."""
    work()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return *best_time(work), peak
