"""What a search has to say about the row that it found, where it cannot be missed."""

import textwrap
from dataclasses import replace

import numpy as np

from bioviz.views.kit import Figure, Panel, text

_LETTERS, _PITCH = 105, 19


def with_remark(figure: Figure, remark: str) -> Figure:
    """Above the panels, and part of the figure, so that it stays with them in an export."""
    if not (lines := textwrap.wrap(remark, _LETTERS)):
        return figure
    said = text(0, (np.arange(len(lines)) + 0.5) * _PITCH, lines, align="left", size=15, bold=True)
    return replace(
        figure,
        panels=[Panel("", [said], width=820, height=len(lines) * _PITCH), *figure.panels],
        columns=[1, *figure.row_lengths()],
        summary=f"{remark} {figure.summary}",
    )
