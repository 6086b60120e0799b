"""Models of CpG islands, estimated by counting neighbouring letters in annotated DNA."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bioviz.algorithms.hmm import symbols as text
from bioviz.algorithms.hmm.model import HMM, MarkovChain
from bioviz.core.alphabets import DNA


class IslandModels(NamedTuple):
    island: MarkovChain
    background: MarkovChain
    hmm: HMM  # A+, C+, G+, T+ inside an island and A-, C-, G-, T- outside; each emits its own letter


def island_models(sequence: str, islands: Iterable[tuple[int, int]]) -> IslandModels:
    """From DNA and its islands as (start, stop), like slices."""
    letters = text.encode(sequence, tuple(DNA), "sequence")
    path = letters + 4
    for start, stop in islands:
        path[start:stop] = letters[start:stop]
    # a(r, s) = the share of the steps from r that go to s. A small pseudocount keeps unseen steps possible.
    steps = np.bincount(8 * path[:-1] + path[1:], minlength=64).reshape(8, 8) + 0.1
    inside, outside = steps[:4, :4], steps[4:, 4:]
    states = [letter + sign for sign in "+-" for letter in DNA]
    return IslandModels(
        MarkovChain(DNA, inside.sum(axis=1), inside, normalize=True),
        MarkovChain(DNA, outside.sum(axis=1), outside, normalize=True),
        HMM(states, DNA, steps.sum(axis=1), steps, np.tile(np.eye(4), (2, 1)), normalize=True),
    )
