"""The example picker and the controls that matter on the open tab."""

from contextlib import nullcontext
from typing import Any

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import widgets
from bioviz.ui.catalog import load
from bioviz.ui.controls import Control, Text
from bioviz.ui.lesson import OWN, Action, holds
from bioviz.ui.markup import literal
from bioviz.ui.navigation import pages
from bioviz.ui.sources import Builtin, Data
from bioviz.ui.state import LessonState, state_of
from bioviz.ui.view import View


def show(state: LessonState, view: View) -> dict[str, Any]:
    """Returns, by key, a place for a message beside each typed input."""
    lesson, settings, beside = view.lesson, view.settings, {}
    controls = _controls(view)
    with st.sidebar:
        widgets.draw(lesson.by_key["example"], state, settings)
        if view.is_as_given:
            st.caption(literal(lesson.every_example[settings.example].note))
        for control in (control for control in controls if not control.more):
            if isinstance(control, Data | Text):
                beside[control.key] = st.container()
            with beside.get(control.key, nullcontext()):
                widgets.draw(control, state, settings)
        for action in lesson.actions:
            if _applies(action, view) and st.button(action.label, width="stretch"):
                _act(action, state, view)
        more = st.expander("More settings", key="more", on_change="rerun")
        if more.open:
            with more:
                for control in (control for control in controls if control.more):
                    widgets.draw(control, state, settings)
                start = lesson.values(example=settings.example)
                st.button(
                    "Reset this example", on_click=state.replace, args=(start,), icon=":material/restart_alt:"
                )
        if state.replaced:
            st.button(
                "Bring back what I entered",
                on_click=state.bring_back,
                type="tertiary",
                icon=":material/undo:",
            )
    return beside


def outline(view: View) -> object:
    """All that the sidebar shows, but for the values that its own widgets hold."""
    shown = [c for c in _controls(view) if not c.more or st.session_state.get("more")]
    actions = [_applies(action, view) for action in view.lesson.actions]
    return [(c.key, widgets.shape(c, view.settings)) for c in shown], actions, view.is_as_given


def _controls(view: View) -> list[Control]:
    every = (*view.lesson.controls, view.lesson.by_key["decimals"])
    return [c for c in every if _applies(c, view) and not (isinstance(c, Data) and _is_elsewhere(c, view))]


def _applies(item: Control | Action, view: View) -> bool:
    return (not item.tabs or view.lesson.tab(view.settings).key in item.tabs) and holds(
        item.when, view.settings
    )


def _is_elsewhere(control: Data, view: View) -> bool:
    """The Data tab shows every input. Beside a figure, only those worth editing or naming are shown."""
    source = view.values[control.key]
    return view.values["tab"] == "data" or isinstance(source, Builtin) or (control.optional and source == "")


def _act(action: Action, state: LessonState, view: View) -> None:
    try:
        changes = action.values(view.settings)
    except InputError as error:
        st.error(literal(error))
        return
    if not action.lesson:
        state.replace(state.values | dict(changes))
        st.rerun()
    target = load(action.lesson)
    state_of(action.lesson).replace(target.values(**{"example": OWN, "tab": target.tabs[0].key, **changes}))
    st.switch_page(pages()[action.lesson])
