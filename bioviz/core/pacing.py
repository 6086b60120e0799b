"""Ways to put `progress.report` into a loop without cluttering it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

from bioviz.core import progress

Item = TypeVar("Item")


def tracked(items: Collection[Item], task: str, every: int = 1) -> Iterator[Item]:
    """The items, with a report before every so many. Fewer than that are too quick to report."""
    total = len(items)
    for done, item in enumerate(items):
        if done % every == 0 and total > every:
            progress.report(task, done, total)
        yield item


def blocks(length: int, size: int, task: str, first: int = 0) -> Iterator[slice]:
    """The places from `first` to `length` in blocks, with a report before each if there are several."""
    size = max(size, 1)
    for start in tracked(range(first, length, size), task):
        yield slice(start, min(start + size, length))


@contextmanager
def one_step(task: str, done: int, total: int, so_far: progress.SoFar | None = None) -> Iterator[None]:
    """What is reported inside counts as part of this step, so that a whole run has one bar."""
    outside, furthest = copy_context(), 0.0

    def pass_on(inner: str, share: float, _: object) -> None:
        nonlocal furthest
        furthest = max(furthest, share)
        outside.run(progress.report, inner if inner == progress.COMPILING else task, done + furthest, total)

    progress.report(task, done, total, so_far)
    with progress.listening(pass_on):
        yield


class _Stop(BaseException):
    """Carries a listener's exception past `except Exception`."""


@contextmanager
def stoppable() -> Iterator[None]:
    """For code that takes every exception for bad input: a listener that stops it is not one of those."""
    outside = copy_context()

    def pass_on(task: str, share: float, so_far: progress.SoFar | None) -> None:
        try:
            outside.run(progress.report, task, share, 1, so_far)
        except Exception as reason:
            raise _Stop(reason) from None

    try:
        with progress.listening(pass_on):
            yield
    except _Stop as stop:
        raise stop.args[0] from None
