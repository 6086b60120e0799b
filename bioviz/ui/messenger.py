"""What the user did to the sliders and the figure. Neither reruns the page itself: web/messenger.js says when."""

from contextlib import suppress

import streamlit as st
from streamlit.errors import StreamlitAPIException

from bioviz.ui import component
from bioviz.ui.state import LessonState

FIGURE_FRAGMENT = "figure_area"


def mount(state: LessonState) -> None:
    data = {"token": state.token, "heard": component.heard()}
    component.script("messenger")(key="messenger", data=data, on_news_change=lambda: rerun_figure(state))


def hear(state: LessonState) -> None:
    """Every rerun carries the news again, so one that is cut short loses nothing."""
    news = st.session_state.get("messenger", {}).get("news") or {}
    for handle in list(state.handles.values()):
        value = st.session_state.get(handle.widget, handle.value)
        if value != handle.value:
            handle.value = value
            state.change(handle.key, value)
    if news.get("changes", 0) > component.heard():
        state.point(news["point"] or {})
        st.session_state["heard"] = news["changes"]


def rerun_figure(state: LessonState) -> None:
    """From a callback: rerun the figure alone, where the page has one."""
    hear(state)
    if state.outline is not None:
        # Streamlit raises if it has dropped the fragment. The whole page then runs, as usual.
        with suppress(StreamlitAPIException):
            st.rerun(FIGURE_FRAGMENT)
