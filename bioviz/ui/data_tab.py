"""The Data tab: type, paste or upload each input, and see what was understood."""

from itertools import islice
from typing import Any

import pandas as pd
import streamlit as st

from bioviz.core.errors import InputError
from bioviz.inputs.examples import credit
from bioviz.inputs.tables import has_row_names
from bioviz.ui import widgets
from bioviz.ui.lesson import holds
from bioviz.ui.markup import literal
from bioviz.ui.sources import Builtin, Data, Source, Upload, notes_on
from bioviz.ui.state import LessonState
from bioviz.ui.view import View
from bioviz.views.kit import count, shorten

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 30
_FORMATS = {
    "sequences": ("fasta", "FASTA, FASTQ, GenBank, Clustal, PHYLIP, NEXUS or a bare sequence; gzip is fine."),
    "table": ("txt", "CSV, TSV, xlsx, or cells pasted from a spreadsheet; gzip is fine."),
    "distances": ("txt", "PHYLIP or a table, square or triangular."),
    "text": ("txt", "Plain text."),
}


def show(state: LessonState, view: View) -> None:
    readable = True
    for control in view.lesson.inputs:
        if holds(control.when, view.settings):
            entry, preview = st.container(border=True).columns([2, 3], gap="medium")
            with entry:
                _entry(control, state)
            with preview:
                readable &= _preview(control, state, view)
    if readable and view.lesson.notes:
        try:
            st.caption(literal(" ".join(view.lesson.notes(view.settings))))
        except InputError as error:
            st.error(literal(error))
    first = view.lesson.tab(view.settings).key
    st.button("Show the figure", type="primary", on_click=state.revise, args=({"tab": first},))


def _enter(state: LessonState, control: Data, source: Source) -> None:
    """New data starts from a plain reading: the last table's layout says nothing about it."""
    layout = {layout.key: layout.default for layout in control.layout_controls()}
    state.replace(state.values | layout | {control.key: source, "step": None, "select": "", "brush": None})


def _entry(control: Data, state: LessonState) -> None:
    extension, formats = _FORMATS[control.kind]
    widgets.source_box(control, state, most_lines=10)
    uploader = f"{state.stem}-{control.key}-upload-{state.epoch}"

    def uploaded() -> None:
        if file := st.session_state.get(uploader):
            _enter(state, control, Upload(file.name, file.getvalue()))

    st.file_uploader(f"{control.label}, from a file", key=uploader, on_change=uploaded, help=formats)
    with st.container(horizontal=True):
        sample, name = control.sample_text(), f"{state.stem}_{control.key}.{extension}"
        st.download_button("Sample file", sample, name, key=name, on_click="ignore", type="tertiary",
                           icon=":material/download:")  # fmt: skip
        source = state.values[control.key]
        if not isinstance(source, str) or len(source) > widgets.LONGEST_EDITABLE:
            st.button("Type or paste instead", key=f"{name}-type", type="tertiary", icon=":material/edit:",
                      on_click=_enter, args=(state, control, "" if control.optional else sample))  # fmt: skip


def _preview(control: Data, state: LessonState, view: View) -> bool:
    source, data = state.values[control.key], None
    try:
        data = view.settings[control.key]
    except InputError as error:
        st.error(literal(error))
        readable = False
    else:
        readable = True
    if data is not None:
        size, table = _overview(data)
        origin = credit(source.name) if isinstance(source, Builtin) else ""
        st.markdown(f"**{size}.** {literal(origin)}")
        if isinstance(source, str) and isinstance(data, pd.DataFrame) and _suits_grid(control, view, data):
            _grid(control, state, data)
        else:
            st.dataframe(table, height=min(40 + 35 * len(table), 220), alt=f"{control.label}, as read")
        for note in notes_on(data):
            st.caption(literal(note))
    if (layout := control.layout_controls()) and source != "":
        *reading, transpose, skip = layout
        widgets.draw(skip, state, view.settings)
        widgets.draw(transpose, state, view.settings)
        if not isinstance(source, Builtin):
            with st.expander("Not read as you meant?", expanded=not readable):
                for question in reading:
                    widgets.draw(question, state, view.settings)
    return readable


def _overview(data: Any) -> tuple[str, pd.DataFrame]:
    if isinstance(data, pd.DataFrame):
        corner = data.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].copy()
        corner.attrs = {}
        words = data.select_dtypes(exclude="number").shape[1]
        size = f"{count(len(data), 'row')} × {count(data.shape[1], 'column')}"
        return size + (f", {words:,} of them text" if words else ""), corner
    sequences = {"text": data} if isinstance(data, str) else data
    first = [(name, len(s), shorten(s, 60)) for name, s in islice(sequences.items(), _PREVIEW_ROWS)]
    size = f"{count(len(sequences), 'sequence')}, {count(sum(map(len, sequences.values())), 'letter')}"
    return size, pd.DataFrame(first, columns=["name", "length", "letters"]).set_index("name")


def _suits_grid(control: Data, view: View, table: pd.DataFrame) -> bool:
    """The grid writes the whole table back, so it must show the text as it is."""
    is_plain = all(view.values[layout.key] == layout.default for layout in control.layout_controls())
    return (
        is_plain
        and len(table) <= _PREVIEW_ROWS
        and table.shape[1] <= _PREVIEW_COLUMNS
        and not notes_on(table)
    )


def _grid(control: Data, state: LessonState, table: pd.DataFrame) -> None:
    """Editing a cell rewrites the typed text."""
    cells = table.map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell)).mask(
        table.isna(), ""
    )
    cells.attrs = {}
    editor = f"{state.stem}-{control.key}-grid-{state.epoch}-{hash(state.values[control.key])}"

    def edited() -> None:
        for row, changes in st.session_state[editor]["edited_rows"].items():
            for column, cell in changes.items():
                cells.loc[cells.index[int(row)], column] = cell or ""
                if control.kind == "distances":  # which stay symmetric
                    cells.loc[column, cells.index[int(row)]] = cell or ""
        text = cells.to_csv(sep="\t", index=has_row_names(table), lineterminator="\n")
        state.revise({control.key: text})

    st.data_editor(cells, key=editor, on_change=edited, disabled=["_index"], alt=f"{control.label}, to edit")
