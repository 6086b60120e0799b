"""A column of sequences: one category for each, as TATA is, or one feature for each position."""

import re

import numpy as np
import pandas as pd

from bioviz.algorithms.classification.columns import FEW, holds_sequences
from bioviz.core import limits
from bioviz.core.errors import Doubt, InputError

READINGS = ("auto", "positions", "whole")


def is_read_by_position(column: pd.Series, reading: str) -> bool:
    """A few words that keep coming back are categories. Sequences seldom repeat."""
    if reading == "whole" or not holds_sequences(column):
        return False
    distinct = column.str.upper().nunique()
    is_so_headed = re.search("(?i)(?<!con)seq", str(column.name))
    if reading == "positions" or is_so_headed or distinct > FEW or distinct == len(column):
        return True
    if distinct <= len(column) / 2 or column.str.len().nunique() > 1:
        return False
    answers = {"Each value": {"sequences": "whole"}, "Each letter": {"sequences": "positions"}}
    raise Doubt(f"{column.name} holds values such as {column.iloc[0][:20]}. What is one category?", answers)


def spelt_out(features: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    """A column of equally long sequences becomes one column of letters for each position."""
    text = features[name].astype(str)
    length, longest = text.str.len().agg(["min", "max"])
    if length != longest:
        raise InputError(
            f"The sequences in {name} have from {length:,} to {longest:,} letters. "
            "To compare them position by position, cut or align them to one length.",
            field="features",
        )
    limits.TABLE_CELLS.check(features.size + len(text) * (length - 1), "features")
    letters = np.frombuffer("".join(text.tolist()).upper().encode(), np.uint8).reshape(-1, length)
    codes, alphabet = pd.factorize(letters.ravel(), sort=True)
    kind = pd.CategoricalDtype([chr(letter) for letter in alphabet])
    positions = {
        f"{name} {at + 1}": pd.Categorical.from_codes(column, dtype=kind)
        for at, column in enumerate(codes.reshape(letters.shape).T)
    }
    notes.append(f"Each of the {length:,} positions of {name} is a feature.")
    return pd.concat([features.drop(columns=name), pd.DataFrame(positions, features.index)], axis=1)
