"""How a number on the screen came about, and the keys that tie marks to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bioviz.views.kit.words import number


@dataclass(frozen=True)
class Explanation:
    """Reads as: name = formula = worked = value. All of it is plain text."""

    name: str
    formula: str
    worked: str
    # A number, or the text of a choice, such as the pair that merges.
    value: Any
    # Keys of the marks that fed it. They light up.
    inputs: Sequence[str] = ()
    # Say here what tied, and the rule that broke the tie.
    note: str = ""
    # How to write the value, where `number` cannot: see `from_log`.
    written: str = ""
    # For practice on a choice: the answers to offer, and those that are as right as `value`.
    options: Sequence[str] = ()
    ties: Sequence[str] = ()

    def lines(self, decimals: int = 4) -> list[str]:
        result = self.written or number(self.value, decimals)
        is_choice = isinstance(self.value, str)
        opening, closing = (": ", " → ") if is_choice else (" = ", " = ")
        worked = [self.worked] if self.worked not in ("", result) else []
        general = [self.name + opening + self.formula] if self.formula else []
        return [*general, self.name + opening + closing.join([*worked, result])]


def key(name: str, *indices: Any) -> str:
    """A mark's identity, such as V:0:2. Positions go in a key; users' text never does."""
    return ":".join([name, *(str(int(index)) for index in indices)])


def keys(name: str, *indices: ArrayLike) -> Any:
    """`key` for arrays of positions, broadcast together."""
    joined: Any = name
    for index in indices:
        joined = np.strings.add(np.strings.add(joined, ":"), np.asarray(index, int).astype(str))
    return np.asarray(joined, object)


def parse(mark_key: str) -> tuple[Any, ...]:
    """("V", 0, 2) from V:0:2, ready for a `match`. Anything else gives ()."""
    name, *indices = mark_key.split(":")
    try:
        return (name, *map(int, indices))
    except ValueError:
        return ()
