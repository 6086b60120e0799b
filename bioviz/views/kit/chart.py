"""One frame of a figure, on white: as a Vega-Lite spec, or as an Altair chart."""

import textwrap
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from bioviz.views.kit import palette
from bioviz.views.kit.figure import Figure
from bioviz.views.kit.marks import Mark
from bioviz.views.kit.spec import Json, Values, config, drawable, panel_spec

if TYPE_CHECKING:
    import altair as alt


def still_spec(figure: Figure, frame: int, selection: str | None = None, caption: str = "") -> Json:
    """With a `selection`, even an empty one, the spotlight is drawn as on the page."""
    selected, explanation = ("", None) if selection is None else figure.explained(selection, frame)
    lit = explanation.inputs if explanation else ()
    panels: list[Json] = []
    datasets: Json = {}
    for index, panel in enumerate(figure.panels):
        still = panel.at(frame)
        name = f"panel{index}_marks"
        size = {"width": round(panel.width), "height": round(panel.height)}
        panels.append(panel_spec(still, Values(live=False), name, selected, lit) | size)
        datasets |= {f"{name}{i}": _records(mark) for i, mark in enumerate(still.marks)}
    spans = list(pairwise([0, *accumulate(figure.row_lengths())]))
    apart = {"resolve": {"scale": {"fill": "independent", "stroke": "independent"}}, "spacing": 24}
    rows = [{"hconcat": panels[first:last], **apart} for first, last in spans]
    spec = {"vconcat": rows, **apart, "datasets": datasets, "config": config("light"), "background": "white"}
    if caption:
        width = max(sum(panel.width + 60 for panel in figure.panels[first:last]) for first, last in spans)
        lines = [
            line for part in caption.splitlines() for line in textwrap.wrap(part, int(max(width, 420) / 6))
        ]
        style = {
            "fontSize": 12,
            "fontWeight": "normal",
            "color": palette.on_white(palette.MUTED),
            "offset": 16,
        }
        spec["title"] = {"text": lines, "orient": "bottom", **style}
    return drawable(spec | {"padding": 12, "description": figure.alt_text()})


def _records(mark: Mark) -> list[Json]:
    columns: dict[str, Any] = {"row": range(mark.rows)}
    for name, values in mark.channels.items():
        if name in ("color", "stroke"):
            columns[name] = map(palette.on_white, values)
        elif values.dtype == object:
            columns[name] = map(str, values)
        else:
            columns[name] = np.where(np.isfinite(values), values.astype(object), np.array(None))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def altair_chart(figure: Figure, frame: int, selection: str | None = None) -> "alt.VConcatChart":
    import altair as alt  # slow to import, and no page needs it

    # Altair checks a chart when it is shown or saved. Checking it here too would take a second.
    with alt.utils.schemapi.debug_mode(False):
        spec = still_spec(figure, frame, selection)
        for row in spec["vconcat"]:
            row["hconcat"] = [alt.LayerSpec(**panel) for panel in row["hconcat"]]
        spec["vconcat"] = [alt.HConcatChart(**row) for row in spec["vconcat"]]
        return alt.VConcatChart(**spec)
