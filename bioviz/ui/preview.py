"""The figure for where the sliders are now, before a rerun hears of it. A preview changes no state.

The rerun that follows finds the figure in the cache. It also shows what a preview cannot: errors, tables and long work.
"""

import json
from copy import copy
from time import monotonic
from typing import Any

from bioviz.core.errors import InputError
from bioviz.core.progress import SoFar, listening
from bioviz.ui.figure_area import figure_data, interim_data
from bioviz.ui.state import LessonState, by_token, uploaded_bytes

_LARGEST_UPLOAD = 2_000_000  # bytes; past this, passing values are not worth working out
_TRIAL, _PATIENCE = 0.08, 0.5  # seconds


class _TooSlow(Exception):
    """Holds the unfinished result, if the work has one."""


class _Impatient:
    """A listener for `core.progress` that stops work which will not end soon."""

    def __init__(self) -> None:
        self._start = monotonic()
        self._task_starts: dict[str, float] = {}

    def __call__(self, task: str, share: float, so_far: SoFar | None) -> None:
        now = monotonic()
        on_task = now - self._task_starts.setdefault(task, now)
        if now - self._start > _PATIENCE or (on_task > _TRIAL and on_task > share * _PATIENCE):
            raise _TooSlow(so_far() if so_far else None)


def answer(token: str, request: bytes) -> str:
    """JSON for the figure component. It is empty where only a rerun will do."""
    state = by_token.get(token)
    if state is None or state.outline is None or uploaded_bytes(state.values) > _LARGEST_UPLOAD:
        return "{}"
    try:
        draft = _moved(state, **json.loads(request))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        return "{}"
    try:
        return json.dumps(_drawn(draft))
    except InputError:
        return "{}"


def _moved(state: LessonState, sliders: dict[str, float], point: dict[str, str] | None) -> LessonState:
    draft = copy(state)
    for handle in list(state.handles.values()):
        if handle.widget in sliders and (value := handle.value_at(sliders[handle.widget])) != handle.value:
            draft.change(handle.key, value)
    draft.point(point or {})
    return draft


def _drawn(draft: LessonState) -> dict[str, Any]:
    view = draft.view
    try:
        with listening(_Impatient()):
            return figure_data(draft, view)
    except _TooSlow as stopped:
        (unfinished,) = stopped.args
        return {} if unfinished is None else interim_data(view, unfinished)
