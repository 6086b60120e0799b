"""Effective lengths: at how many positions of a transcript can a fragment start?"""

from collections.abc import Sequence

import numpy as np

from bioviz.algorithms.pseudoalignment.index import Index
from bioviz.algorithms.pseudoalignment.kmers import GAP, NONE
from bioviz.algorithms.pseudoalignment.mapping import join_pairs
from bioviz.core.checks import Floats, Ints
from bioviz.core.strings import packed

MEASURED_PAIRS = 10_000
LONGEST_FRAGMENT = 1_000  # ends that lie further apart have most likely hit a repeat


def effective_lengths(lengths: Ints, fragment_length: float) -> Floats:
    """length − fragment + 1. A transcript shorter than the fragment keeps its own length, as in kallisto."""
    return np.where(lengths >= fragment_length, lengths - fragment_length + 1.0, np.maximum(lengths, 1))


def measure_fragments(index: Index, reads: Sequence[str], mates: Sequence[str]) -> Ints:
    """The lengths of those early pairs whose outermost k-mers occur in one and the same transcript only."""
    k = index.k
    pairs = zip(reads[:MEASURED_PAIRS], mates, strict=False)
    tips = [(read[:k], mate[:k]) for read, mate in pairs if min(len(read), len(mate)) >= k]
    fragments = join_pairs(packed(read for read, _ in tips), packed(mate for _, mate in tips))
    kmers = index.look_up(fragments)
    starts = fragments.starts[:-1]
    ends = np.column_stack([kmers[starts], kmers[starts + k + len(GAP)]])
    ends = ends[(ends != NONE).all(axis=1)]

    left, right = index.kmer_class[ends].T
    alone = np.array([len(members) == 1 for members in index.classes])
    ends = ends[(left == right) & alone[left]]

    # k-mers are numbered as they first occur, so the running maximum reaches n where k-mer n first does.
    left, right = np.searchsorted(np.maximum.accumulate(index.kmer_at), ends).T
    lengths = np.abs(right - left) + k
    return lengths[lengths <= LONGEST_FRAGMENT]
