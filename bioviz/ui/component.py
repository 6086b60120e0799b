"""Our scripts as Streamlit components. Each is a module in `web` that exports `show`."""

import secrets
import time
from functools import cache
from typing import Any

import streamlit as st

_LOADER = """
export default function (component) {
  const script = import(new URL("bioviz/%s.js", document.baseURI))
  script.then((module) => module.show(component))
  return () => script.then((module) => module.leave?.(component))
}
"""


@cache
def script(name: str) -> Any:
    return st.components.v2.component(f"bioviz_{name}", js=_LOADER % name, isolate_styles=False)


def heard() -> int:
    """How many of the user's changes to sliders and figures have reached Python."""
    return st.session_state.get("heard", 0)


def mount(data: dict[str, Any], key: str | None = None) -> None:
    """The figure, or only the address. Interim figures come and go without a key."""
    visit = st.session_state.setdefault("visit", secrets.token_hex(8))
    script("figure")(key=key, data=data | {"visit": visit, "heard": heard(), "time": time.monotonic()})
