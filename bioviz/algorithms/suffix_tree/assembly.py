"""Assembly against a reference: place the reads through the tree, pile them up, and take a vote."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bioviz.algorithms.suffix_tree.seeds import MOST_PLACES, Seeding, seed_and_check
from bioviz.algorithms.suffix_tree.tree import SuffixTree
from bioviz.algorithms.suffix_tree.ukkonen import Codes, Records
from bioviz.core import alphabets, checks, limits, progress
from bioviz.core.checks import Ints
from bioviz.core.compiled import kernel
from bioviz.core.errors import InputError

FATES = ("placed", "ambiguous", "too repetitive", "too many mismatches", "too short", "no usable seed")
PLACED, AMBIGUOUS = 0, 1
# `start` and `reverse` describe the first of the `places` that tie for the fewest mismatches.
PLACEMENT = np.dtype([(name, np.int32) for name in ("fate", "start", "reverse", "mismatches", "places")])
PIECES_PER_BATCH = 3000


@dataclass(frozen=True, eq=False)
class Assembly:
    tree: SuffixTree
    names: list[str] | None
    reads: list[str]
    max_mismatches: int
    min_depth: int
    placements: Records
    pile_up: Ints  # [position, base]: the votes of the reads that have one best place
    ambiguous_depth: Ints  # the reads that fit here as well as somewhere else

    @property
    def reference(self) -> str:
        return self.tree.text

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.reads), np.int32, len(self.reads))

    @cached_property
    def coverage(self) -> Ints:
        return self.pile_up.sum(axis=1, dtype=np.int32)

    @cached_property
    def consensus(self) -> str:
        """The base that has more than half of the votes; N where none has, or the reads are too few."""
        decided = (2 * self.pile_up.max(axis=1) > self.coverage) & (self.coverage >= self.min_depth)
        return alphabets.spell_bases(np.where(decided, self.pile_up.argmax(axis=1), 4))

    @cached_property
    def differences(self) -> Ints:
        called = alphabets.code_points(self.consensus)
        return np.flatnonzero((called != ord("N")) & (called != alphabets.code_points(self.reference)))

    @property
    def fate_counts(self) -> dict[str, int]:
        return dict(
            zip(FATES, np.bincount(self.placements["fate"], minlength=len(FATES)).tolist(), strict=True)
        )

    def name(self, read: int) -> str:
        return f"read {read + 1}" if self.names is None else self.names[read]

    def oriented(self, read: int, reverse: bool) -> str:
        letters = alphabets.as_dna(self.reads[read])
        return alphabets.reverse_complement(letters) if reverse else letters

    def seeding(self, read: int) -> Seeding:
        """One read's pieces and candidates (too many to keep for all), by the code that placed it."""
        return seed_and_check(self.tree, [self.reads[read]], self.max_mismatches + 1)


def assemble(
    reference: str | SuffixTree,
    reads: Mapping[str, str] | Iterable[str],
    *,
    max_mismatches: int = 2,
    min_depth: int = 2,
) -> Assembly:
    """Each read goes where it has the fewest mismatches, on either strand. Gaps are not tried."""
    max_mismatches = checks.whole(max_mismatches, "max_mismatches", 0, 20)
    min_depth = checks.whole(min_depth, "min_depth", 1)
    tree = _dna_tree(reference)
    names, sequences = _listed(reads)
    placements = np.zeros(len(sequences), PLACEMENT)
    pile_up, ambiguous = np.zeros((len(tree.text), 4), np.int32), np.zeros(len(tree.text), np.int32)
    size = PIECES_PER_BATCH // (max_mismatches + 1)
    for done in range(0, len(sequences), size):
        progress.report("Placing the reads", done, len(sequences))
        seeding = seed_and_check(tree, sequences[done : done + size], max_mismatches + 1)
        placed = placements[done : done + size]
        strand, start = choose(seeding, max_mismatches, placed)
        sure = placed["fate"][strand % len(placed)] == PLACED
        vote(seeding.bases, seeding.cuts[strand], start, sure, pile_up, ambiguous)
    return Assembly(tree, names, sequences, max_mismatches, min_depth, placements, pile_up, ambiguous)


def choose(seeding: Seeding, allowed: int, placements: Records) -> tuple[Ints, Ints]:
    """Fill in each read's placement, and return the strand and start of all the best places."""
    n = len(placements)
    read = seeding.strand % n
    fewest = np.full(n, allowed)
    np.minimum.at(fewest, read, seeding.mismatches)
    best = np.flatnonzero(seeding.mismatches == fewest[read])
    # A read that fits one place on both strands, as GAATTC does, has one place and not two.
    best = best[np.unique(read[best] << 32 | seeding.start[best], return_index=True)[1]]
    reads, first, places = np.unique(read[best], return_index=True, return_counts=True)
    for field, values in (
        ("start", seeding.start),
        ("reverse", seeding.strand // n),
        ("mismatches", fewest[read]),
    ):
        placements[field][reads] = values[best[first]]
    placements["places"][reads] = places

    # A piece that was too common to try might have led to as good a place.
    skipped = (seeding.occurrences > MOST_PLACES).reshape(2, n, -1).any(axis=(0, 2))
    conditions = [
        (placements["places"] == 1) & ~skipped,
        placements["places"] > 1,
        skipped,
        np.bincount(read, minlength=n) > 0,
        seeding.cuts[:n, -1] - seeding.cuts[:n, 0] <= allowed,
    ]
    placements["fate"] = np.select(conditions, range(len(conditions)), len(conditions))  # as in FATES
    return seeding.strand[best], seeding.start[best]


@kernel
def vote(bases: Codes, cuts: Ints, start: Ints, sure: np.ndarray, pile_up: Ints, ambiguous: Ints) -> None:
    for place in range(len(start)):
        for k, base in enumerate(bases[cuts[place, 0] : cuts[place, -1]]):
            if not sure[place]:
                ambiguous[start[place] + k] += 1
            elif base < 4:
                pile_up[start[place] + k, base] += 1


def _dna_tree(reference: str | SuffixTree) -> SuffixTree:
    text = reference.text if isinstance(reference, SuffixTree) else reference
    if not isinstance(text, str):
        raise InputError("The reference must be one sequence of bases.", field="reference")
    dna = alphabets.as_dna(text)
    if strangers := dna.translate(dict.fromkeys(map(ord, "ACGTNRYKMSWBDHV"))):
        raise InputError(f"The reference must be DNA or RNA, but it has {strangers[0]!r}.", field="reference")
    if isinstance(reference, SuffixTree) and reference.second is None and text == dna:
        return reference
    return SuffixTree(dna)


def _listed(reads: Mapping[str, str] | Iterable[str]) -> tuple[list[str] | None, list[str]]:
    names = list(reads) if isinstance(reads, Mapping) else None
    values = reads.values() if isinstance(reads, Mapping) else [reads] if isinstance(reads, str) else reads
    sequences = list(values) if isinstance(values, Iterable) else []
    limits.READS.check(len(sequences), "reads")
    if not sequences or not all(isinstance(read, str) for read in sequences):
        raise InputError("Give at least one read, and give each as a string of bases.", field="reads")
    return names, sequences
