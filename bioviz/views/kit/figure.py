"""A figure: linked panels, the steps they play through, and the explanation of each number in them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bioviz.views.kit.explanation import Explanation, parse
from bioviz.views.kit.panel import Panel


@dataclass(frozen=True)
class Steps:
    """One caption a frame, saying what that step did."""

    captions: Sequence[str]
    # Each frame's true step, rising, as links give it. By default 0, 1, 2, ...
    numbers: Sequence[float] | NDArray[np.number] | None = None
    # The key that each frame explains while nothing is selected.
    focus: Sequence[str] | None = None
    # The frame to open on.
    start: int = -1

    def number(self, frame: int) -> float:
        return frame if self.numbers is None else float(self.numbers[frame])

    def frame(self, step: float | None) -> int:
        """The last frame at or before a step."""
        if step is None:
            return self.start % len(self.captions)
        numbers = np.arange(len(self.captions)) if self.numbers is None else self.numbers
        return max(int(np.searchsorted(numbers, step, side="right")) - 1, 0)


def thinned(steps: int, most: int = 120) -> NDArray[np.int64]:
    """Which of steps 0 .. steps − 1 get a frame: all the early ones, then ever fewer, and the last."""
    if steps <= most:
        return np.arange(steps)
    return np.arange(most) + (np.clip(np.linspace(-0.3, 1, most), 0, 1) ** 2 * (steps - most)).round().astype(
        int
    )


@dataclass(frozen=True)
class Sheet:
    """A table that goes with a figure, built for a frame only when it is shown or exported."""

    title: str
    table: Callable[[int], pd.DataFrame]
    shown: bool = False  # also list it under the figure


@dataclass(frozen=True)
class Figure:
    """Design for 900 × 380 pixels in all, axes and legends included. The page scales it to fit."""

    panels: Sequence[Panel]
    _: KW_ONLY
    columns: int | Sequence[int] | None = None  # panels in a row, or in each row; all in one by default
    summary: str = ""  # the finding, in a sentence or two; also the alt text
    notes: Sequence[str] = ()  # conventions, caveats, and what was left out
    steps: Steps | None = None
    explain: Callable[[str, int], Explanation | None] | None = (
        None  # from a key that is on screen, and the frame
    )
    focus: str = ""  # the key explained while nothing is selected, unless the steps name one
    sheets: Sequence[Sheet] = ()
    block: str = ""  # fixed-width text under the figure, such as a wrapped alignment
    files: Mapping[str, Callable[[], str]] = field(default_factory=dict)  # more downloads, by file name

    def frame(self, step: float | None = None) -> int:
        return self.steps.frame(step) if self.steps else 0

    def row_lengths(self) -> list[int]:
        if isinstance(self.columns, Sequence):
            return list(self.columns)
        across, total = self.columns or len(self.panels), len(self.panels)
        return [min(across, total - first) for first in range(0, total, across)]

    def alt_text(self) -> str:
        return " ".join([*(f"{panel.title}." for panel in self.panels if panel.title), self.summary]).strip()

    def every_sheet(self) -> list[Sheet]:
        drawn = [Sheet(p.title or "Table", partial(_table_of, p)) for p in self.panels if p.table]
        return [*drawn, *self.sheets]

    def shows(self, key: str, frame: int) -> bool:
        for panel in self.panels:
            for mark in (mark for mark in panel.marks if "key" in mark.channels):
                still = mark.at(panel.own_frame(frame), ("key", "rows", "columns")).channels
                if _within_image(key, still) if mark.kind == "image" else key in still["key"]:
                    return True
        return False

    def explained(self, selection: str, frame: int) -> tuple[str, Explanation | None]:
        """The key in the spotlight and its explanation: the selection if it is on screen, or else the focus."""
        focus = self.steps.focus[frame] if self.steps and self.steps.focus else self.focus
        for key in (selection, focus):
            if key and self.shows(key, frame):
                return key, self.explain(key, frame) if self.explain else None
        return "", None


def _table_of(panel: Panel, frame: int) -> pd.DataFrame:
    assert panel.table
    return panel.table(panel.own_frame(frame))


def _within_image(key: str, image: dict[str, NDArray[np.generic]]) -> bool:
    match parse(key):
        case (name, row, column) if name in image["key"]:
            return 0 <= row < image["rows"][0] and 0 <= column < image["columns"][0]
    return False
