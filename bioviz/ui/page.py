"""A lesson's page: controls at the side, then tabs, the figure and the guidance."""

import time
from contextlib import suppress
from typing import Any

import streamlit as st

from bioviz.core import progress
from bioviz.core.errors import InputError
from bioviz.ui import code_tab, component, data_tab, practice, sidebar, toolbar
from bioviz.ui.catalog import CATALOG
from bioviz.ui.lesson import KIT_TABS
from bioviz.ui.markup import literal
from bioviz.ui.state import LessonState, open_link, state_of
from bioviz.ui.view import View
from bioviz.ui.waiting import Waiting
from bioviz.ui.widgets import binding
from bioviz.views.kit import Sheet
from bioviz.views.kit.payload import pack

_MOST_LISTED = 2000


def show(stem: str, link: dict[str, str]) -> None:
    waiting = Waiting()
    with progress.listening(waiting):
        if link:
            open_link(stem, link)
        state = state_of(stem)
        view = state.view
        is_practising = bool(view.values.get("practice"))
        beside = {} if is_practising else sidebar.show(state, view)
        with st.container(horizontal=True, vertical_alignment="center", gap="small", key="heading"):
            st.title(CATALOG[stem].title, anchor=False)
            tools = st.container(horizontal=True, width="content", vertical_alignment="center")
        messages = st.container(key="messages")
        if state.problems:
            messages.warning("\n\n".join(map(literal, state.problems[:8])))
        if is_practising:
            with st.container(key="practice"):
                practice.show(state, view)
            drawn = False
        else:
            with _open_tab(state, view):
                drawn = _content(state, view, waiting, beside)
        with tools:
            toolbar.show(state, view, drawn)
        if view.values["tab"] not in KIT_TABS and not is_practising:
            _guidance(state, view)
    waiting.done()


def _open_tab(state: LessonState, view: View) -> Any:
    labels = {tab.key: tab.label for tab in view.lesson.open_tabs(view.settings)} | KIT_TABS
    current = view.values["tab"] if view.values["tab"] in labels else next(iter(labels))
    keys = {label: key for key, label in labels.items()}
    tabs = st.tabs(list(keys), default=labels[current], **binding(state, "tab", labels, keys.__getitem__))
    return tabs[list(labels).index(current)]


def _content(state: LessonState, view: View, waiting: Waiting, beside: dict[str, Any]) -> bool:
    """Whether a figure was drawn."""
    if view.values["tab"] == "data":
        data_tab.show(state, view)
    elif view.values["tab"] == "code":
        code_tab.show(view)
    else:
        place = _Place()
        if interim := view.lesson.tab(view.settings).interim:
            waiting.draw_interim = lambda so_far: place.interim(pack(interim(view.settings, so_far)))
        try:
            data = _figure_data(state, view)
        except InputError as error:
            place.final().error(literal(error), icon=":material/error:")
            if error.field in beside:
                beside[error.field].error(literal(error))
        else:
            with place.final():
                component.mount(data, state.point)
            _under_figure(view)
            return True
        finally:
            waiting.draw_interim = None
    component.mount({"link": view.link()[0]})
    return False


class _Place:
    """Where the figure goes. An `st.empty` on every rerun would blank it, so one is made only for long work."""

    def __init__(self) -> None:
        self._box = st.container()
        self._slot: Any = None

    def interim(self, packed: str) -> None:
        self._slot = self._slot or self._box.empty()
        with self._slot:
            component.mount({"figure": packed, "interim": time.monotonic()})

    def final(self) -> Any:
        return self._slot or self._box


def _figure_data(state: LessonState, view: View) -> dict[str, Any]:
    key, explanation = view.figure.explained(view.values["select"], view.frame)
    data: dict[str, Any] = {
        "figure": view.packed(),
        "owner": state.owner,
        "frame": view.frame,
        "selection": view.values["select"],
        "spotlight": key,
        "brush": view.values["brush"],
        "link": view.link()[0],
    }
    if explanation:
        lines = explanation.lines(view.values["decimals"])
        data |= {"lit": list(explanation.inputs), "explanation": lines, "remark": explanation.note}
    return data


def _under_figure(view: View) -> None:
    with suppress(InputError):
        if notes := view.notes():
            st.caption(literal(" ".join(notes)))
    for sheet in view.figure.sheets:
        if sheet.shown:
            _list(sheet, view)


def _list(sheet: Sheet, view: View) -> None:
    table = sheet.table(view.frame)
    more = (
        f" (the first {_MOST_LISTED:,} of {len(table):,}; Export has all)"
        if len(table) > _MOST_LISTED
        else ""
    )
    st.markdown(f"**{literal(sheet.title)}**{more}")
    counted = table.index.name is None and table.index.dtype.kind == "i"
    st.dataframe(table.head(_MOST_LISTED), hide_index=counted, alt=sheet.title)


def _guidance(state: LessonState, view: View) -> None:
    idea, tries = st.container(key="guidance").columns([3, 2], gap="large")
    idea.markdown(f"**The idea**\n\n{view.lesson.idea}")
    with tries.container(gap=None):
        st.markdown("**Try this**")
        for attempt in view.lesson.tries:
            values = view.lesson.values(**attempt.values)
            st.button(attempt.label, type="tertiary", icon=":material/arrow_forward:", wrap=True,
                      on_click=state.replace, args=(values,))  # fmt: skip
