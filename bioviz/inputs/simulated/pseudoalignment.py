"""Simulated isoforms, and simulated reads from any transcripts."""

from collections.abc import Mapping

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bioviz.core.alphabets import DNA, as_dna, encode, reverse_complement, spell_bases
from bioviz.core.errors import InputError
from bioviz.inputs.simulated.mutation import substitute


def simulated_isoforms(
    genes: int, isoforms: int, exons: int, exon_length: int, seed: int = 0
) -> dict[str, str]:
    """Each gene has random exons. Its first isoform keeps them all, and each other one skips some."""
    rng = np.random.default_rng(seed)
    transcripts = {}
    for gene in range(genes):
        parts = rng.integers(0, 4, (exons, exon_length))
        for isoform in range(isoforms):
            kept = rng.permutation(exons) >= (rng.integers(1, exons // 2 + 1) if isoform else 0)
            transcripts[f"g{gene + 1}.{isoform + 1}"] = spell_bases(parts[kept])
    return transcripts


def simulated_reads(
    transcripts: Mapping[str, str],
    count: int,
    length: int,
    *,
    error_rate: float = 0.0,
    both_strands: bool = False,
    seed: int = 0,
) -> list[str]:
    """Reads from random positions, with each base replaced by another at the error rate."""
    rng = np.random.default_rng(seed)
    sources = [as_dna(sequence) for sequence in transcripts.values() if len(sequence) >= length]
    if not sources:
        raise InputError(f"No transcript has {length} letters. Choose shorter reads.", field="read_length")
    if both_strands:
        sources += [reverse_complement(sequence) for sequence in sources]
    sizes = np.array([len(sequence) for sequence in sources])
    # Number the possible starts. Each earlier source ends in length − 1 letters at which no read starts.
    possible = np.cumsum(sizes - length + 1)
    drawn = rng.choice(possible[-1], count)
    starts = drawn + (length - 1) * np.searchsorted(possible, drawn, side="right")
    bases = sliding_window_view(encode("".join(sources), DNA), length)[starts].ravel()
    wrong = rng.choice(bases.size, rng.binomial(bases.size, error_rate), replace=False)
    substitute(bases, wrong, rng)
    text = spell_bases(bases)
    return [text[start : start + length] for start in range(0, len(text), length)]


def pencil_transcripts(rng: np.random.Generator) -> list[str]:
    """Three transcripts of six letters: one shares its start with the first, and one its end."""
    first = rng.integers(0, 4, 6)
    other = (first + rng.integers(1, 4, (2, 6))) % 4
    start, end = rng.integers(4, 6), rng.integers(1, 3)
    variants = [first, np.r_[first[:start], other[0, start:]], np.r_[other[1, :end], first[end:]]]
    return [spell_bases(variants[place]) for place in rng.permutation(3)]
