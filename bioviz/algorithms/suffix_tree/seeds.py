"""Placing reads. Cut into d + 1 pieces, a read with at most d mismatches has a piece with none."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bioviz.algorithms.suffix_tree.tree import SuffixTree
from bioviz.algorithms.suffix_tree.ukkonen import NONE, Codes, Records
from bioviz.algorithms.suffix_tree.walks import descend
from bioviz.core import alphabets
from bioviz.core.checks import Ints
from bioviz.core.compiled import THREADS, in_threads, kernel

MOST_PLACES = 1000  # a piece that occurs more often is no use as a seed
NO_BASE = 255


@dataclass(frozen=True, eq=False)
class Seeding:
    """Of n reads, strand r is read r and strand n + r is its reverse complement."""

    bases: Codes
    cuts: Ints  # piece k of strand s is bases[cuts[s, k] : cuts[s, k + 1]]
    occurrences: Ints  # [strand, piece]
    # One entry for each place that a piece points to:
    strand: Ints
    start: Ints
    mismatches: Ints


def seed_and_check(tree: SuffixTree, reads: list[str], pieces: int) -> Seeding:
    bases, cuts = cut(reads, pieces)
    # The tree's codes for A, C, G and T, then one that matches nothing: not even N matches N.
    letters = np.append(tree.encode(alphabets.DNA), np.uint8(NO_BASE))[bases]
    begin, end = cuts[:, 0].copy(), cuts[:, -1].copy()

    # Seed: each piece walks down the tree, and the leaves below it are where it occurs.
    walk_down = partial(look_up, tree.codes, tree.nodes, letters)
    node = np.vstack(in_threads(walk_down, np.array_split(cuts, THREADS)))
    usable = (node != NONE) & (end - begin >= pieces)[:, None]
    occurrences = np.where(usable, tree.order.last[node] - tree.order.first[node], 0)
    tried = np.where(occurrences <= MOST_PLACES, occurrences, 0).ravel()
    strand, piece = np.divmod(np.repeat(np.arange(len(tried)), tried), pieces)
    nth = np.arange(len(strand)) - np.repeat(np.cumsum(tried) - tried, tried)
    hit = tree.suffix_array[tree.order.first[node[strand, piece]] + nth]

    # Check: each hit says where the whole read would start; count the mismatches there, once.
    start = hit - (cuts[strand, piece] - begin[strand])
    fits = (start >= 0) & (start + (end - begin)[strand] <= len(tree.text))
    strand, start = np.divmod(np.unique(strand[fits] * tree.root + start[fits]), tree.root)
    mismatches = count_mismatches(tree.codes, letters, begin[strand], end[strand], start)
    return Seeding(bases, cuts, occurrences, strand, start, mismatches)


def cut(reads: list[str], pieces: int) -> tuple[Codes, Ints]:
    reads = [alphabets.as_dna(read) for read in reads]
    forward = "".join(reads)
    lengths = np.array([len(read) for read in reads])
    ends = np.cumsum(lengths)
    begin = np.append(ends - lengths, 2 * len(forward) - ends)
    cuts = begin[:, None] + np.tile(lengths, 2)[:, None] * np.arange(pieces + 1) // pieces
    return alphabets.encode(forward + alphabets.reverse_complement(forward), alphabets.DNA), cuts


@kernel
def look_up(text: Codes, nodes: Records, letters: Codes, cuts: Ints) -> Ints:
    found = np.empty((cuts.shape[0], cuts.shape[1] - 1), np.int64)
    for strand, k in np.ndindex(found.shape):
        piece = letters[cuts[strand, k] : cuts[strand, k + 1]]
        node, matched = descend(text, nodes, piece)
        found[strand, k] = node if matched == len(piece) else NONE
    return found


@kernel
def count_mismatches(text: Codes, letters: Codes, begin: Ints, end: Ints, start: Ints) -> Ints:
    counts = np.zeros(len(start), np.int64)
    for place in range(len(start)):
        for k in range(end[place] - begin[place]):
            counts[place] += text[start[place] + k] != letters[begin[place] + k]
    return counts
