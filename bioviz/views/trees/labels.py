"""Finding room for upright labels among branches or points. Places are complex numbers."""

from typing import Any

import numpy as np

from bioviz.views.kit import text_width

_TURNS = np.radians([0, 25, -25, 50, -50, 80, -80, 115, -115, 180])


class Room:
    def __init__(self, starts: Any, ends: Any, width: float, height: float, radius: float = 1.5) -> None:
        """The lines from `starts` to `ends` are in the way. A point starts and ends at one place."""
        along = [np.linspace(a, b, int(abs(b - a) / 5) + 2) for a, b in zip(starts, ends, strict=True)]
        self._centers = np.concatenate(along)  # of the boxes that are taken: first, dots along the branches
        self._halves = np.full(len(self._centers), complex(radius, radius))
        self._corner = complex(width, height)

    def find(
        self, label: str, size: float, anchor: complex, heading: complex, gaps: Any
    ) -> tuple[complex, bool]:
        """The best centre for a label at one of some gaps from its anchor, and whether it is clear there."""
        half = complex(text_width(label, size) / 2, size * 0.45)
        gap, turn = (values.ravel() for values in np.meshgrid(gaps, _TURNS))
        way = heading * np.exp(1j * turn)
        clear = half.real * np.clip(2 * way.real, -1, 1) + 1j * half.imag * np.clip(2 * way.imag, -1, 1)
        centers = anchor + gap * way + clear
        apart, needed = centers[:, None] - self._centers, half + self._halves
        hits = ((abs(apart.real) < needed.real) & (abs(apart.imag) < needed.imag)) @ abs(self._halves)
        low, high = centers - half, self._corner - centers - half
        hits += 20 * (np.min([low.real, low.imag, high.real, high.imag], axis=0) < -4)
        best = np.argmin(40 * hits + gap + 6 * abs(turn))
        return centers[best], not hits[best]

    def take(self, label: str, size: float, center: complex) -> None:
        self._centers = np.append(self._centers, center)
        self._halves = np.append(self._halves, complex(text_width(label, size) / 2 + 2, size * 0.5))
