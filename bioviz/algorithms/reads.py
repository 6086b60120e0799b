"""Reads as callers give them: one string, a collection, a column, or a mapping from their names."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from bioviz.core import limits
from bioviz.core.errors import InputError
from bioviz.core.records import plain
from bioviz.core.strings import NamedStrings, Strings, packed


def names_of(reads: Any) -> Sequence[str] | None:
    if isinstance(reads, NamedStrings):
        return reads.names
    return list(reads) if isinstance(reads, Mapping) else None


def sequences_of(reads: Any, field: str) -> Strings:
    sequences = reads.strings if isinstance(reads, NamedStrings) else _listed(reads, field)
    limits.READS.check(len(sequences), field)
    return packed(sequences)


def _listed(reads: Any, field: str) -> list[str]:
    if isinstance(reads, pd.DataFrame):
        reads = reads.to_numpy().squeeze(axis=1) if reads.shape[1] == 1 else None
    reads = plain(reads)
    if isinstance(reads, str) or not isinstance(reads, Iterable):
        reads = [reads]
    sequences = list(reads.values() if isinstance(reads, Mapping) else reads)
    if set(map(type, sequences)) != {str}:
        sequences = list(map(plain, sequences))
    if not all(issubclass(kind, str) for kind in set(map(type, sequences))):
        raise InputError(f"The {field} must be sequences of letters, such as ACGT.", field=field)
    return sequences
