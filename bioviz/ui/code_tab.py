"""The Code tab: a snippet that reproduces the page, and the source that ran beside its formulas."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import downloads
from bioviz.ui.markup import literal
from bioviz.ui.view import View

_LONGEST_SHOWN = 20_000


def snippet(view: View) -> str:
    return f"import bioviz as bv\n\n{view.lesson.snippet(view.settings).strip()}\nchart\n"


def source(function: Callable[..., Any]) -> str:
    return textwrap.dedent(inspect.getsource(getattr(function, "py_func", function)))


def show(view: View) -> None:
    st.markdown("##### This page in a notebook")
    try:
        code = snippet(view)
    except InputError as error:
        st.error(literal(error))
    else:
        if len(code) <= _LONGEST_SHOWN:
            st.code(code, wrap_lines=True)
        else:
            downloads.button("Download the snippet, with your data in it", lambda: code, f"{view.stem}.py")
    for part in view.lesson.code:
        st.markdown(f"##### {part.title}")
        formulas = st.container(horizontal=True, gap="large", vertical_alignment="center")
        for formula in part.formulas:
            formulas.latex(formula, width="content")
        st.code("\n\n".join(map(source, part.functions)))
