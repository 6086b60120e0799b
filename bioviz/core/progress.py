"""Long loops say how far they are. A page listens, and stops the work by raising from its listener."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

SoFar = Callable[[], Any]
Listener = Callable[[str, float, SoFar | None], None]
Result = TypeVar("Result")

COMPILING = "Compiling, on the first visit only"
WAITING = ""  # the task of a thread that waits for another, and so has no news
_POLL = 0.05  # seconds

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(task: str, done: float, total: float, so_far: SoFar | None = None) -> None:
    """Cheap enough for every step of a Python loop. `so_far` builds the unfinished result, if asked."""
    if listener := _listener.get():
        listener(task, min(done / total, 1.0) if total else 1.0, so_far)


def result_of(job: Future[Result]) -> Result:
    """Wait for another thread, in a way that the listener can stop."""
    while not job.done() and not wait([job], _POLL).done:
        report(WAITING, 0, 1)
    return job.result()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
