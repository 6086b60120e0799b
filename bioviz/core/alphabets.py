"""Sequences as arrays of small integers."""

import numpy as np
from numpy.typing import NDArray

DNA = "ACGT"
_COMPLEMENT = str.maketrans("ACGTURYKMBVDH", "TGCAAYRMKVBHD")


def reverse_complement(sequence: str) -> str:
    return sequence.translate(_COMPLEMENT)[::-1]


def as_dna(sequence: str) -> str:
    """Upper case, with RNA's U written as T."""
    return sequence.upper().replace("U", "T")


def code_points(text: str) -> NDArray[np.unsignedinteger]:
    if text.isascii():
        return np.frombuffer(text.encode(), np.uint8)
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def encode(sequence: str, alphabet: str) -> NDArray[np.uint8]:
    """Each letter's position in an alphabet of up to 255 letters; any other letter gets len(alphabet)."""
    known = code_points(alphabet)
    table = np.full(max(int(known.max()) + 2, 256), len(alphabet), np.uint8)
    table[known] = np.arange(len(alphabet))
    if sequence.isascii():
        return np.frombuffer(sequence.encode().translate(table[:256].tobytes()), np.uint8)
    return table.take(code_points(sequence), mode="clip")


def spell_bases(codes: NDArray[np.integer]) -> str:
    """The inverse of `encode` for DNA, with N for any other letter."""
    return code_points(DNA + "N")[codes].tobytes().decode()
