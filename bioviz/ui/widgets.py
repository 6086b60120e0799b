"""Each kind of control as a Streamlit widget."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from bioviz.core.errors import InputError
from bioviz.ui import messenger
from bioviz.ui.controls import Choice, Control, Multi, Number, Slider, Stops, Text, Toggle
from bioviz.ui.markup import literal
from bioviz.ui.settings import Settings
from bioviz.ui.sources import Data, Source, Upload
from bioviz.ui.state import Handle, LessonState

LONGEST_EDITABLE = 200_000  # characters; a browser's text box crawls past this
_RADIO_LETTERS = 36


def draw(control: Control, state: LessonState, settings: Settings) -> None:
    # A range or a list of options that depends on unreadable data leaves nothing to draw.
    with suppress(InputError):
        _draw(control, state, settings)


def shape(control: Control, settings: Settings) -> object:
    """What a control's widget offers, where the data decides that."""
    with suppress(InputError):
        match control:
            case Number():
                return control.bounds(settings)
            case Stops():
                return control.stops(settings[control.key], settings)
            case Choice() | Multi():
                return control.labels(settings)
    return None


def binding(
    state: LessonState, key: str, shape: object = "", convert: Callable[[Any], Any] = lambda v: v
) -> Any:
    """A widget's key and callback."""
    widget = _widget_key(state, key, shape)

    def changed() -> None:
        if widget in st.session_state:
            messenger.hear(state)
            state.change(key, convert(st.session_state[widget]))
            if key not in ("example", "tab", "practice"):
                messenger.rerun_figure(state)

    return {"key": widget, "on_change": changed}


def _widget_key(state: LessonState, key: str, shape: object) -> str:
    """A new epoch or `shape` makes a new widget, which starts from our value."""
    return f"{state.stem}-{key}-{state.epoch}-{hash(str(shape)) % 10**8}"


def _draw(control: Control, state: LessonState, settings: Settings) -> None:
    key, label, tip = control.key, control.label, control.help
    if isinstance(control, Data):
        return source_box(control, state)
    value = settings[key]
    match control:
        case Slider():
            low, high = control.bounds(settings)
            widget = _widget_key(state, key, (low, high))
            value = st.slider(label, **_range(control, settings), key=widget, on_change="ignore")
            state.handles[key] = Handle(key, widget, value, lambda at: type(low)(max(low, min(high, at))))
        case Number():
            st.number_input(
                label, **_range(control, settings), **binding(state, key, shape(control, settings))
            )
        case Stops():
            stops = control.stops(value, settings)
            widget = _widget_key(state, key, stops)
            padded = stops if len(stops) > 1 else [*stops, stops[0] + 1]
            value = st.select_slider(label, padded, value, lambda stop: f"{stop:,.6g}", widget, tip, "ignore",
                                     disabled=len(stops) < 2)  # fmt: skip
            state.handles[key] = Handle(key, widget, value, lambda at: stops[int(at)])
        case Toggle():
            st.toggle(label, value, help=tip, **binding(state, key))
        case Text(lines=1):
            st.text_input(label, value, help=tip, placeholder=control.placeholder, **binding(state, key))
        case Text():
            height = _height(control.lines)
            st.text_area(
                label, value, height, help=tip, placeholder=control.placeholder, **binding(state, key)
            )
        case Choice():
            labels = dict(control.labels(settings))
            index = list(labels).index(value) if labels else None
            bound = binding(state, key, labels)
            if (
                not callable(control.options)
                and len("".join(labels.values())) + 5 * len(labels) <= _RADIO_LETTERS
            ):
                st.radio(
                    label, labels, index, lambda v: literal(labels[v]), horizontal=True, help=tip, **bound
                )
            else:
                st.selectbox(label, labels, index, labels.__getitem__, help=tip, **bound)
        case Multi():
            labels = dict(control.labels(settings))
            st.multiselect(label, labels, list(value), labels.__getitem__, help=tip,
                           placeholder=control.placeholder, **binding(state, key, labels, tuple))  # fmt: skip
    return None


def _range(control: Number, settings: Settings) -> dict[str, Any]:
    """Streamlit refuses a range of one value, so that is widened and disabled."""
    low, high = control.bounds(settings)
    step = type(low)(control.step)
    return {
        "min_value": low,
        "max_value": high if high > low else low + step,
        "value": settings[control.key],
        "step": step,
        "format": "%d" if isinstance(low, int) else "%g",
        "help": control.help,
        "disabled": low == high,
    }


def source_box(control: Data, state: LessonState, most_lines: int = 7) -> None:
    """Typed data in a box to edit; other data by its name."""
    source: Source = state.values[control.key]
    if isinstance(source, str) and len(source) <= LONGEST_EDITABLE:
        lines = sum(len(line) // 30 + 1 for line in source.splitlines())
        st.text_area(control.label, source, _height(min(lines, most_lines)), help=control.help,
                     **binding(state, control.key))  # fmt: skip
    else:
        name = f"{len(source):,} pasted characters" if isinstance(source, str) else source.name
        st.caption(
            f"**{control.label}:** {literal(name)}{' (uploaded)' if isinstance(source, Upload) else ''}"
        )


def _height(lines: int) -> int:
    return 56 + 20 * max(lines, 2)
