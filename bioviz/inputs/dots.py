"""An alignment's dots, which are gaps in some files and mean "as in the first row" in others."""

import numpy as np

from bioviz.core.alphabets import code_points
from bioviz.core.errors import Doubt
from bioviz.core.words import Caution, count

MEANINGS = ("same", "gap")


def filled_in(text: str, meaning: str | None, notes: list[str]) -> str:
    """The lines of the text, with the first line's letter for each dot that stands for it."""
    width, rows = text.find("\n") + 1, text.count("\n")
    is_aligned = len(text) == width * rows and text[width - 1 :: width] == "\n" * rows
    if meaning == "gap" or not is_aligned or "." in text[:width]:
        return text
    codes = code_points(text).reshape(rows, width)
    dots = codes == ord(".")
    if meaning is None:
        # Whoever writes dots for the first row's letters does not also write those letters out.
        is_letter = ~np.isin(codes[0], code_points("-~?N\n"))
        repeated = np.count_nonzero((codes[dots.any(axis=1)] == codes[0]) & is_letter)
        if repeated > dots.sum():
            notes.append(
                Caution("The dots were taken for gaps, since their rows spell out the letters of the first.")
            )
            return text
        if repeated:
            answers = {"Gaps": {"dots": "gap"}, "As in the first row": {"dots": "same"}}
            raise Doubt("Are the dots in this alignment gaps, or the letters of the first row?", answers)
    notes.append(f"Read {count(int(dots.sum()), 'dot')} as the letter of the first row.")
    return np.where(dots, codes[0], codes).tobytes().decode()
