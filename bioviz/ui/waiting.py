"""Progress during long work. Each update lets Streamlit stop the work if a slider has moved."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from bioviz.core.progress import SoFar, listening
from bioviz.ui.markup import literal

_QUIET, _BAR_INTERVAL, _FIGURE_INTERVAL = 0.2, 0.12, 1.0  # seconds


class Waiting:
    """A listener for `core.progress`."""

    def __init__(self) -> None:
        self.draw_interim: Callable[[Any], None] | None = None
        self._bar = st.empty()
        self._next_bar = self._next_figure = time.monotonic() + _QUIET
        self._is_shown = False

    def __call__(self, task: str, share: float, so_far: SoFar | None) -> None:
        now = time.monotonic()
        if now >= self._next_bar:
            self._bar.progress(max(share, 0.0), literal(task))
            self._next_bar, self._is_shown = now + _BAR_INTERVAL, True
        if now >= self._next_figure and so_far and self.draw_interim:
            self.draw_interim(so_far())
            self._next_figure = time.monotonic() + max(_FIGURE_INTERVAL, 5 * (time.monotonic() - now))

    def done(self) -> None:
        if self._is_shown:
            self._bar.empty()


@contextmanager
def waiting() -> Iterator[Waiting]:
    with listening(listener := Waiting()):
        yield listener
    listener.done()
