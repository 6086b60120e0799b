"""Compare, export and share. Menus are filled only while open, and files are made only on click."""

import re
from functools import partial

import streamlit as st

from bioviz.ui.markup import literal
from bioviz.ui.state import LessonState
from bioviz.ui.view import View
from bioviz.views.kit import Sheet
from bioviz.views.kit.chart import FORMATS
from bioviz.views.kit.tables import csv_text, latex_table


def show(state: LessonState, view: View, drawn: bool) -> None:
    def pin() -> None:
        state.pinned = None if state.pinned else state.values

    label, tip = (
        ("Unpin", None) if state.pinned else ("Pin", "Keep this result, change a setting, and compare.")
    )
    st.button(label, key="pin", icon=":material/compare:", on_click=pin, help=tip, type="tertiary",
              disabled=not drawn and not state.pinned)  # fmt: skip
    export = st.popover("Export", key="export", on_change="rerun", type="tertiary", disabled=not drawn)
    if export.open and drawn:
        with export:
            _export(view)
    share = st.popover("Share", key="share", on_change="rerun", type="tertiary")
    if share.open:
        with share:
            _share(view)


def slug(title: str) -> str:
    """A file name that is safe everywhere."""
    return re.sub(r"[^a-z0-9]+", "_", title.lower()).strip("_")[:60] or "table"


def _export(view: View) -> None:
    name = f"{view.stem}_{view.lesson.tab(view.settings).key}"
    st.markdown("**Figure**")
    with_caption = st.toggle("Settings in a caption", True, key="with_caption", persist_state="session")
    with st.container(horizontal=True, gap="small"):
        for extension, mime in FORMATS.items():
            image = partial(view.image, extension, with_caption)
            st.download_button(extension.upper(), image, f"{name}.{extension}", mime, on_click="ignore")
    for index, sheet in enumerate(view.figure.every_sheet()):
        st.markdown(f"**{literal(sheet.title)}**")
        file = f"{view.stem}_{slug(sheet.title)}"
        with st.container(horizontal=True, gap="small"):
            for label, extension in (("CSV", "csv"), ("LaTeX", "tex")):
                table = partial(table_file, view, sheet, extension)
                st.download_button(
                    label, table, f"{file}.{extension}", key=f"{label}{index}", on_click="ignore"
                )
    for file, write in view.figure.files.items():
        st.download_button(literal(file), write, file, on_click="ignore", icon=":material/download:")


def table_file(view: View, sheet: Sheet, extension: str) -> bytes:
    table = sheet.table(view.frame)
    if extension == "csv":
        return csv_text(table).encode("utf-8-sig")  # Excel needs the mark to read UTF-8
    return latex_table(table, view.values["decimals"]).encode()


def _share(view: View) -> None:
    query, left_out = view.link()
    st.markdown("**Link to this view**")
    st.code(f"{st.context.url}?{query}", language=None, width=420)
    if left_out:
        st.warning(f"Not in the link: {', '.join(left_out)}. Save a setup to keep everything.", width=420)
