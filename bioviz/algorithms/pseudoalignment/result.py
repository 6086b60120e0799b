"""`pseudoalign`, and what it returns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from propcache import cached_property

from bioviz.algorithms.pseudoalignment import lengths
from bioviz.algorithms.pseudoalignment.graph import Graph, de_bruijn_graph
from bioviz.algorithms.pseudoalignment.index import Index, Transcripts, build_index
from bioviz.algorithms.pseudoalignment.mapping import Outcome, Walk, join_pairs, map_reads, steps_of
from bioviz.algorithms.reads import names_of, sequences_of
from bioviz.core import checks, limits
from bioviz.core.alphabets import as_dna
from bioviz.core.checks import Ints
from bioviz.core.errors import InputError
from bioviz.core.strings import Strings, packed

Reads = Iterable[str] | Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Pseudoalignment:
    index: Index
    reads: Strings
    mates: Strings | None
    read_names: Sequence[str] | None
    read_class: Ints  # each read's place in `classes`, or a negative Outcome
    classes: tuple[Transcripts, ...]  # the k-mers' classes, then those that only intersections gave

    @cached_property
    def class_counts(self) -> dict[Transcripts, int]:
        """The reads in each equivalence class, smallest sets first."""
        counts = np.bincount(self.read_class[self.read_class >= 0])
        seen = {self.classes[c]: int(counts[c]) for c in np.flatnonzero(counts)}
        return {members: seen[members] for members in sorted(seen, key=self.class_order)}

    def class_order(self, members: Transcripts) -> tuple[int, list[int]]:
        return len(members), self.index.places(members)

    @cached_property
    def outcomes(self) -> dict[Outcome, int]:
        codes = np.minimum(self.read_class, Outcome.MAPPED)
        return {outcome: int(np.count_nonzero(codes == outcome)) for outcome in Outcome}

    @property
    def mapped(self) -> int:
        return self.outcomes[Outcome.MAPPED]

    @property
    def unmapped(self) -> int:
        return len(self.reads) - self.mapped

    @property
    def unique(self) -> int:
        """The reads that are compatible with exactly one transcript."""
        return sum(count for members, count in self.class_counts.items() if len(members) == 1)

    @cached_property
    def graph(self) -> Graph:
        return de_bruijn_graph(self.index)

    @cached_property
    def compacted_graph(self) -> Graph:
        return de_bruijn_graph(self.index, compact=True)

    def read_name(self, read: int) -> str:
        return str(self.read_names[read]) if self.read_names else f"read {read + 1}"

    def walk(self, read: int = 0) -> Walk:
        """The steps of one read, counted from 0."""
        if not self.reads:
            raise InputError("There is no read to follow.", field="reads")
        read = checks.whole(read, "read", 0, len(self.reads) - 1)
        first = as_dna(self.reads[read])
        [sequence] = join_pairs(packed([first]), self.mates and self.mates[read : read + 1])
        gap = len(first) if self.mates else None
        outcome = Outcome(min(int(self.read_class[read]), Outcome.MAPPED))
        return Walk(self.read_name(read), sequence, gap, tuple(steps_of(self.index, sequence, gap)), outcome)

    @cached_property
    def measured_fragments(self) -> Ints:
        return lengths.measure_fragments(self.index, self.reads, self.mates or [])

    @cached_property
    def fragment_length(self) -> float:
        """The mean over the pairs that could be measured, or else the mean length of a read."""
        known = self.measured_fragments if len(self.measured_fragments) else self.reads.lengths
        return max(float(known.mean()), 1.0) if len(known) else 1.0

    def effective_lengths(self, fragment_length: float | None = None) -> pd.DataFrame:
        """For each transcript: `length`, `effective_length`, and `short` if no fragment fits in it."""
        fragment = self.fragment_length if fragment_length is None else fragment_length
        fragment = checks.real(fragment, "fragment_length", 1)
        length = self.index.sequences.lengths
        effective = lengths.effective_lengths(length, fragment)
        columns = {"length": length, "effective_length": effective, "short": length < fragment}
        return pd.DataFrame(columns, index=list(self.index.transcripts))

    def compatibility(self) -> pd.DataFrame:
        """Classes × transcripts, in the order of `class_counts`: 1 where the class has the transcript."""
        shape = len(self.class_counts), len(self.index.transcripts)
        limits.TABLE_CELLS.check(shape[0] * shape[1], "transcripts")
        table = np.zeros(shape, np.int8)
        for row, members in zip(table, self.class_counts, strict=True):
            row[self.index.places(members)] = 1
        return pd.DataFrame(table, columns=list(self.index.transcripts))


def pseudoalign(
    transcripts: Mapping[str, str],
    reads: Reads,
    k: int,
    *,
    both_strands: bool = False,
    mates: Reads | None = None,
) -> Pseudoalignment:
    """Find each read's equivalence class. With `mates`, read i and mate i are the ends of one fragment."""
    names = names_of(reads)
    reads, mates = checked_pairs(reads, mates)
    index = build_index(transcripts, k, bool(both_strands))
    return Pseudoalignment(index, reads, mates, names, *map_reads(index, reads, mates))


def checked_pairs(reads: Any, mates: Any) -> tuple[Strings, Strings | None]:
    reads = checked_reads(reads, "reads")
    mates = None if mates is None else checked_reads(mates, "mates")
    if mates is not None and len(mates) != len(reads):
        raise InputError(
            f"There are {len(reads):,} reads and {len(mates):,} mates. Each read needs one mate.",
            field="mates",
        )
    return reads, mates


def checked_reads(reads: Any, field: str) -> Strings:
    sequences = sequences_of(reads, field)
    limits.READ_LETTERS.check(int(sequences.lengths.max(initial=0)), field)
    return sequences
