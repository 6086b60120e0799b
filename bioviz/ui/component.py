"""The figure component. Python sends a packed figure; the browser plays it and reports pauses and clicks."""

import secrets
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

_LOADER = """
export default function (component) {
  const figure = import(new URL("bioviz/figure.js", document.baseURI))
  figure.then((module) => module.show(component))
  return () => figure.then((module) => module.leave(component))
}
"""


@cache
def _component() -> Any:
    return st.components.v2.component("bioviz_figure", js=_LOADER, isolate_styles=False)


def mount(data: dict[str, Any], on_report: Callable[[dict[str, Any]], None] | None = None) -> None:
    """A page has one figure that reports. Interim figures come and go without a key."""
    data = data | {"visit": st.session_state.setdefault("visit", secrets.token_hex(8))}
    if on_report is None:
        _component()(data=data)
        return

    def reported() -> None:
        if report := st.session_state["figure"].get("report"):
            on_report(report)

    _component()(key="figure", data=data, on_report_change=reported)
