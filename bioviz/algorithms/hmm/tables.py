"""What the table-filling algorithms share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bioviz.algorithms.hmm.symbols import Codes
from bioviz.core import pacing
from bioviz.core.errors import InputError

if TYPE_CHECKING:
    from bioviz.algorithms.hmm.model import HMM

ALL = slice(None)
BLOCK_STEPS = 2**22  # a block of positions is this many steps from a state to a state


def ln(probabilities: Any) -> Any:
    """The natural log, with ln 0 = −∞."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def blocks(length: int, states: int, task: str, first: int = 0) -> Iterator[slice]:
    """The positions in blocks, so that long work reports progress and needs little scratch memory."""
    return pacing.blocks(length, BLOCK_STEPS // states**2, task, first)


def no_path(model: HMM, symbols: Codes, impossible: NDArray[np.bool_]) -> InputError:
    """Names the first position that every path fails to reach."""
    position = int(impossible.argmax())
    symbol = symbols[position]
    cause = "no state that can be reached there" if model.emits[:, symbol].any() else "no state"
    return InputError(
        f"No path can produce this sequence: {cause} emits the {model.symbol_names[symbol]} "
        f"at position {position + 1:,}.",
        field="sequence",
    )
