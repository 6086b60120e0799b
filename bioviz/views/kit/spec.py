"""From a panel to Vega-Lite.

The page's spec holds only a panel's structure. Titles, domains, the frame and the selection are signals, so a
slider changes them without compiling anything. An export is the same spec with those values written in.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bioviz.views.kit import palette
from bioviz.views.kit.marks import Mark
from bioviz.views.kit.panel import Axis, ColorBar, Legend, Panel, Span
from bioviz.views.kit.words import number

Json = dict[str, Any]

FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
MONO = "Liberation Mono, Menlo, Consolas, monospace"
_POSITIONS = ("x", "y", "x2", "y2")
_FIXED_STYLE: dict[str, Json] = {
    "point": {"filled": True},
    "line": {"strokeJoin": "round"},
    "area": {"orient": "vertical"},
    "text": {"baseline": "middle"},
    "image": {"aspect": False, "smooth": False},
}

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def drawable(part: Any) -> Any:
    """Part of a spec, with � for each character that XML forbids. On those, vl-convert aborts the process."""
    if isinstance(part, str):
        return _NOT_XML.sub("\ufffd", part)
    if isinstance(part, dict):
        return {name: drawable(value) for name, value in part.items()}
    return [*map(drawable, part)] if isinstance(part, list | tuple) else part


@dataclass
class Values:
    """Hands out a panel's changing values: as signals for the page, or as literals for an export."""

    live: bool
    signals: Json = field(default_factory=dict)

    def plain(self, name: str, value: Any) -> Any:
        self.signals[name] = value
        return {"expr": name} if self.live else value

    def colors(self, name: str, colors: list[str]) -> list[Any]:
        """A scale's range must be a list, so it gets room to grow. The browser puts in its theme's colours."""
        self.signals[name] = colors
        slots = range(len(colors) // 24 * 24 + 24)
        return [{"expr": f"{name}[{i}]"} for i in slots] if self.live else [*map(palette.on_white, colors)]

    def in_expression(self, name: str, value: Any) -> str:
        self.signals[name] = value
        return name if self.live else json.dumps(drawable(value))


def config(theme: str) -> Json:
    """Labels have no limit: they come shortened, and Vega would cut off the ends that tell them apart."""
    ink, muted, faint = (palette.THEMES[theme][name] for name in (palette.INK, palette.MUTED, palette.FAINT))
    words = {"labelColor": ink, "titleColor": ink, "labelFontSize": 13, "titleFontSize": 14}
    lines = {"gridColor": faint, "gridOpacity": 0.6, "domainColor": muted, "tickColor": muted}
    return {
        "font": FONT,
        "view": {"stroke": None},
        "title": {
            "color": ink,
            "subtitleColor": muted,
            "fontSize": 16,
            "subtitleFontSize": 13,
            "anchor": "start",
        },
        "axis": {**words, **lines, "titleFontWeight": "normal", "labelLimit": 0, "labelSeparation": 4},
        "legend": {
            **words,
            "titleFontSize": 13,
            "labelLimit": 0,
            "titleLimit": 260,
            "offset": 12,
            "labelOffset": 6,
        },
    }


def panel_spec(panel: Panel, values: Values, name: str, selected: str = "", lit: Sequence[str] = ()) -> Json:
    """Mark i reads the data set f"{name}{i}"."""
    spotlight = values.in_expression("selected", selected), values.in_expression("lit", list(lit))
    accent = values.in_expression("accent", palette.on_white(palette.ACCENT))
    layers = []
    for index, mark in enumerate(panel.marks):
        data = {"data": {"name": f"{name}{index}"}}
        layers.append(data | _layer(mark, panel.clip, accent, *spotlight))
        if mark.kind == "image" and "key" in mark.channels:
            layers.append(data | _cell_markers(*spotlight))
    if panel.legend:
        layers.append(_legend_layer(panel.legend, values))
    x, y = panel.domains()
    title = {"text": values.plain("title", panel.title or " ")}
    if panel.subtitle:
        title["subtitle"] = values.plain("subtitle", panel.subtitle)
    return {
        **({"title": title} if panel.title or panel.subtitle else {}),
        "encoding": {
            "x": _position("x", panel.x, x, panel.width / 80, values),
            "y": _position("y", panel.y, y, panel.height / 50, values),
        },
        "layer": layers or [{"data": {"values": []}, "mark": "point"}],
    }


def _position(name: str, axis: Axis | None, span: Span, ticks: float, values: Values) -> Json:
    scale = {"domain": values.plain(f"{name}_domain", sorted(map(float, span))), "nice": False}
    scale["reverse"] = values.plain(f"{name}_reverse", bool(span[0] > span[1]))
    scale |= {"type": "log"} if axis and axis.log else {"zero": False}
    if axis and axis.log and axis.ticks is None:
        axis = replace(axis, ticks=_log_ticks(*sorted(span)))
    # No more ticks than units keeps them on whole numbers.
    count = min(max(round(ticks), 2), max(int(abs(span[1] - span[0])), 1) if axis and axis.integer else 99)
    guide = _axis(name, axis, count, values) if axis and not axis.hidden else None
    return {"field": name, "type": "quantitative", "scale": scale, "axis": guide}


def _log_ticks(low: float, high: float) -> dict[float, str]:
    """Vega would rule a line at every digit of every decade."""
    decades = math.log10(high) - math.log10(low)
    digits = (1,) if decades > 2.5 else (1, 2, 5) if decades > 0.8 else range(1, 10)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1, int(decades // 8) + 1)
    places = [float(f"{digit}e{power}") for power in powers for digit in digits]
    inside = [place for place in places if low <= place <= high]
    return {place: number(place, 2) for place in (inside if len(inside) > 1 else (low, high))}


def _axis(name: str, axis: Axis, ticks: int, values: Values) -> Json:
    guide = {
        "title": values.plain(f"{name}_title", axis.title) if axis.title else None,
        "grid": axis.grid,
        "labelAngle": axis.angle,
        "labelFlush": False,
        "labelOverlap": not axis.angle and ("greedy" if axis.ticks else True),
    }
    if axis.opposite:
        guide["orient"] = "top" if name == "x" else "right"
    if axis.ticks is None:
        guide["tickCount"] = values.plain(f"{name}_count", ticks)
        return guide
    places = [float(place) for place in axis.ticks]
    labels = values.in_expression(f"{name}_labels", [*map(str, axis.labels())])
    label = f"{labels}[indexof({values.in_expression(f'{name}_ticks', places)}, datum.value)]"
    return guide | {"values": values.plain(f"{name}_ticks", places), "labelExpr": label}


def _layer(mark: Mark, clip: bool, accent: str, selected: str, lit: str) -> Json:
    transform: list[Json] = [
        {"calculate": _at_frame(name, values.dtype == object), "as": name}
        for name, values in mark.channels.items()
        if values.ndim == 2 and name != "reveals"
    ]
    tests = {"since": "datum.since <= frame", "until": "frame < datum.until"}
    transform += [{"filter": test} for name, test in tests.items() if name in mark.channels]

    def spotlit(if_selected: Any, if_lit: Any, otherwise: str) -> str:
        if "key" not in mark.channels:
            return otherwise
        choice = f"datum.key == {selected} ? {if_selected} : indexof({lit}, datum.key) >= 0 ? {if_lit}"
        return f"!datum.key ? {otherwise} : {choice} : {otherwise}"

    def accented(otherwise: str) -> str:
        return spotlit(repr(palette.SELECTED), repr(palette.LIT), otherwise)

    stroke = {
        "stroke": accented("datum.color"),
        "strokeDash": "datum.dash ? [datum.dash, datum.dash * 0.7] : []",
    }
    stroke["strokeWidth"] = spotlit("datum.width + 2", "datum.width + 1.5", "datum.width")
    body = {"fill": "datum.color", "stroke": accented("datum.stroke")}
    style = {
        "point": body
        | {"size": spotlit("pow(datum.size + 5, 2)", "pow(datum.size + 2, 2)", "pow(datum.size, 2)")}
        | {"strokeWidth": spotlit(3, 2, "1.5"), "shape": "datum.shape", "angle": "datum.angle"},
        "rect": body | {"strokeWidth": spotlit(3, 3, "datum.width"), "cornerRadius": "datum.radius"},
        "line": stroke,
        "rule": stroke,
        "area": {"fill": "datum.color"},
        "text": {"fill": spotlit(accent, "datum.color", "datum.color")}
        | {"fontWeight": spotlit("'bold'", "'bold'", "(datum.bold ? 'bold' : 'normal')")}
        | {"font": f"datum.mono ? {MONO!r} : {FONT!r}", "fontSize": "datum.size"}
        | {name: f"datum.{name}" for name in ("text", "align", "dx", "dy", "angle")},
        "image": {"url": "datum.url"},
    }[mark.kind] | {"opacity": "datum.opacity" if "opacity" in mark.channels else "1"}
    encoding: Json = {name: {"field": name} for name in _POSITIONS if name in mark.channels}
    if "group" in mark.channels:
        encoding["detail"] = {"field": "group", "type": "nominal"}
    if mark.kind == "line":
        encoding["order"] = {"field": "row", "type": "quantitative"}
    expressions = {name: {"expr": expression} for name, expression in style.items()}
    definition = {
        "type": mark.kind,
        "clip": clip and mark.kind != "text",
        "aria": False,
        **_FIXED_STYLE.get(mark.kind, {}),
        **expressions,
    }
    return {"transform": transform, "mark": definition, "encoding": encoding}


def _at_frame(name: str, is_text: bool) -> str:
    """A channel that plays arrives as `name_frames`: one flat array of frames × rows that all rows share."""
    table = f"datum.{name}_frames"
    value = f"{table}.flat[min(frame, {table}.last) * {table}.across + datum.row % {table}.across]"
    return f"{table}.words[{value}]" if is_text else value


def _cell_markers(selected: str, lit: str) -> Json:
    """Outlines on those cells of an image that are selected or lit."""
    return {
        "transform": [
            {"calculate": f"split(join([{selected}, join({lit}, ' ')], ' '), ' ')", "as": "cell"},
            {"flatten": ["cell"]},
            {"calculate": "split(datum.cell, ':')", "as": "part"},
            {"filter": "datum.part[0] == datum.key && length(datum.part) == 3"},
            {"calculate": "lerp([datum.x, datum.x2], (+datum.part[2] + 0.5) / datum.columns)", "as": "x"},
            {"calculate": "lerp([datum.y, datum.y2], (+datum.part[1] + 0.5) / datum.rows)", "as": "y"},
        ],
        "mark": {
            "type": "point",
            "shape": "square",
            "opacity": 1,
            "size": {"expr": f"datum.cell == {selected} ? 140 : 50"},
            "stroke": {"expr": f"datum.cell == {selected} ? {palette.SELECTED!r} : {palette.LIT!r}"},
        },
    }


def _legend_layer(legend: Legend | ColorBar, values: Values) -> Json:
    """Marks carry their own colours, so a legend belongs to an empty layer."""
    guide: Json = {"title": legend.title or None}
    if isinstance(legend, ColorBar):
        ends = [float(legend.low), float(legend.high if legend.high > legend.low else legend.low + 1)]
        scale = {"domain": values.plain("legend_domain", ends), "range": list(palette.RAMPS[legend.ramp])}
        guide |= {"gradientLength": 150, "gradientThickness": 12, "tickCount": 4, "titleOrient": "right"}
        channels, entry = ["fill"], {"type": "quantitative", "scale": scale | {"interpolate": "rgb"}}
    else:
        swatches = legend.swatches()
        label, shape, dash = (
            f"{values.in_expression(f'legend_{name}', swatches[name])}[datum.value]"
            for name in ("label", "shape", "dash")
        )
        guide |= {
            "labelExpr": label,
            "symbolType": {"expr": shape},
            "symbolDash": {"expr": f"{dash} ? [4, 3] : []"},
            "symbolSize": {"expr": f"{shape} == 'stroke' ? 320 : 100"},
            "symbolStrokeWidth": {"expr": f"{shape} == 'stroke' ? 3 : 0.5"},
            "symbolLimit": 0,
            "orient": "bottom" if legend.below else "right",
            **({"columns": legend.columns} if legend.columns else {}),
        }
        entries = values.plain("legend_domain", list(range(len(legend.labels))))
        scale = {"domain": entries, "range": values.colors("legend_color", swatches["color"])}
        channels, entry = ["fill", "stroke"], {"type": "nominal", "scale": scale}
    encoding = {channel: {"field": "entry", "legend": guide, **entry} for channel in channels}
    return {"data": {"values": []}, "mark": {"type": "point", "opacity": 1}, "encoding": encoding}
