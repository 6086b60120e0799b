"""What one visitor has set, lesson by lesson. Widgets forget their values on leaving a page, so we keep them."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import codec
from bioviz.ui.catalog import load
from bioviz.ui.controls import Text
from bioviz.ui.lesson import KIT_TABS
from bioviz.ui.report import Item
from bioviz.ui.settings import Settings, Values
from bioviz.ui.sources import Data, Upload
from bioviz.ui.view import View

_UNDO_DEPTH, _UNDO_BYTES = 10, 100_000_000


@dataclass
class Handle:
    """A slider on the page."""

    key: str
    widget: str
    value: float  # the last that Python heard from it
    value_at: Callable[[float], float]  # a position in the browser


@dataclass
class LessonState:
    stem: str
    values: Values
    pinned: Values | None = None
    others: dict[str, Values] = field(default_factory=dict)  # the examples not on screen, as they were left
    replaced: list[Values] = field(default_factory=list)  # entered data that was set aside, to bring back
    problems: list[str] = field(default_factory=list)  # with the link or the setup that was opened
    # Rises when Python sets values, so that widgets and the player take them over. Otherwise they lead.
    epoch: int = 0
    step_epoch: int = 0
    fault: InputError | None = None  # what stands in the figure's place
    outline: object = None  # what surrounds the figure, once a whole page with one has been drawn
    handles: dict[str, Handle] = field(default_factory=dict)
    token: str = field(default_factory=secrets.token_hex)  # lets this visitor's browser ask for previews

    @property
    def view(self) -> View:
        return View(self.stem, dict(self.values), self.pinned)

    def change(self, key: str, value: Any) -> None:
        """The user set one control."""
        lesson = load(self.stem)
        self.problems = []
        if key == "example":
            self.others[self.values["example"]] = self.values
            self._show(self.others.pop(value, lesson.values(example=value)))
            return
        stale = self._outdated_by(key, value)
        self.values = (
            self.values | {key: value} | {pointer: lesson.by_key[pointer].default for pointer in stale}
        )
        self.step_epoch += bool(stale)

    def _outdated_by(self, key: str, value: Any) -> tuple[str, ...]:
        lesson = load(self.stem)
        if isinstance(lesson.by_key[key], Data):
            return "step", "select", "brush"
        # The Code tab's snippet is of the first figure, at its step.
        if key == "tab" and not {value, self.values["tab"]} <= {lesson.tabs[0].key, *KIT_TABS}:
            return "step", "select"
        return ("step",) if key == "iterations" else ()

    @property
    def owner(self) -> str:
        """Names the step that Python last set. While it stays the same, the browser owns the step."""
        return f"{self.stem} {self.step_epoch}"

    def point(self, report: Mapping[str, Any]) -> None:
        """The figure was paused, clicked or brushed."""
        if report.get("owner") == self.owner:
            by_key = load(self.stem).by_key
            self.values = self.values | {
                key: by_key[key].read(report[key]) for key in ("step", "select", "brush")
            }

    def revise(self, changes: Mapping[str, Any]) -> None:
        """A button changed some settings for the user."""
        self._show(self.values | dict(changes))

    def replace(self, values: Values) -> None:
        """Set everything at once. What the user had entered there can be brought back."""
        self.others[self.values["example"]] = self.values
        old = self.others.pop(values["example"], None)
        if old and self._holds_entries(old, values):
            self.replaced = [*self.replaced[-_UNDO_DEPTH + 1 :], old]
            while len(self.replaced) > 1 and sum(map(uploaded_bytes, self.replaced)) > _UNDO_BYTES:
                del self.replaced[0]
        self._show(values)

    def bring_back(self) -> None:
        self.replace(self.replaced.pop())

    def worth_saving(self) -> list[View]:
        """The examples into which the user entered something, and last the one on screen."""
        lesson = load(self.stem)
        entered = [v for key, v in self.others.items() if self._holds_entries(v, lesson.values(example=key))]
        return [*(View(self.stem, values) for values in entered), self.view]

    def _holds_entries(self, old: Values, new: Values) -> bool:
        lesson = load(self.stem)
        given = lesson.values(example=old["example"])
        entered = [c.key for c in lesson.controls if isinstance(c, Data | Text)]
        return any(old[key] not in (given[key], new[key]) for key in entered)

    def _show(self, values: Values) -> None:
        self.values, self.problems, self.handles = values, [], {}
        self.epoch += 1
        self.step_epoch += 1


def uploaded_bytes(values: Values) -> int:
    return sum(len(value.content) for value in values.values() if isinstance(value, Upload))


@dataclass
class Report:
    title: str = "Report"
    items: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    epoch: int = 0

    def move(self, item: Item, by: int) -> None:
        place = self.items.index(item)
        self.items.insert(max(place + by, 0), self.items.pop(place))

    def remove(self, item: Item) -> None:
        self.items = [other for other in self.items if other is not item]


def report() -> Report:
    return st.session_state.setdefault("my_report", Report())


def lessons() -> dict[str, LessonState]:
    return st.session_state.setdefault("lessons", {})


by_token: WeakValueDictionary[str, LessonState] = WeakValueDictionary()


def state_of(stem: str) -> LessonState:
    if stem not in lessons():
        state = LessonState(stem, load(stem).values())
        lessons()[stem] = by_token[state.token] = state
    return lessons()[stem]


def open_link(stem: str, fields: Mapping[str, str]) -> None:
    values, problems = codec.decode(load(stem), fields)
    state = state_of(stem)
    state.replace(values)
    state.problems = problems + codec.misfits(Settings(load(stem), values), fields)
