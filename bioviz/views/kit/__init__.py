"""The vocabulary that every figure is drawn in: marks, in panels, in a figure that plays and explains itself."""

from bioviz.core.words import count, listing
from bioviz.views.kit import palette
from bioviz.views.kit.curves import curves
from bioviz.views.kit.explanation import Explanation, key, keys, parse
from bioviz.views.kit.figure import Figure, Sheet, Steps, thinned
from bioviz.views.kit.graph import Boxes, arrows, links, nodes
from bioviz.views.kit.grid import grid
from bioviz.views.kit.heatmap import heatmap
from bioviz.views.kit.marks import Mark, band, lines, points, rects, segments, text
from bioviz.views.kit.names import short_name, short_names, standing_for, whole
from bioviz.views.kit.panel import Axis, ColorBar, Legend, Panel, categories
from bioviz.views.kit.words import from_log, number, shorten, terms, text_width

__all__ = [
    "Axis", "Boxes", "ColorBar", "Explanation", "Figure", "Legend", "Mark", "Panel", "Sheet", "Steps",
    "arrows", "band", "categories", "count", "curves", "from_log", "grid", "heatmap", "key", "keys", "lines",
    "links", "listing", "nodes", "number", "palette", "parse", "points", "rects", "segments", "short_name",
    "short_names", "shorten", "standing_for", "terms", "text", "text_width", "thinned", "whole",
]  # fmt: skip
