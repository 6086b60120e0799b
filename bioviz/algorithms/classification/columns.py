"""Which columns of a table are locations, which is the label, and which can be features."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from bioviz.algorithms.classification.arguments import is_numeric
from bioviz.core.errors import InputError

COORDINATES = {"chr", "chrom", "chromosome", "seqnames", "start", "end", "chromstart", "chromend", "strand"}
LABEL_NAMES = ("expressed", "class", "label", "cluster")
SEQUENCE = "[ACGTUNacgtun]{4,}|[A-Z-]{15,}"  # DNA, or a protein window that is longer than a word
FEW = 20  # a numeric column with more values than this is a measurement, not a set of classes


def location_columns(table: pd.DataFrame) -> list[str]:
    leading = _promoter_label_position(table) or 0
    return [
        name
        for position, name in enumerate(table.columns.tolist())
        if position < leading or str(name).lower().lstrip("#") in COORDINATES
    ]


def candidate_columns(table: pd.DataFrame) -> list[str]:
    """The columns that may be the label or a feature."""
    return table.columns.drop(location_columns(table)).tolist()


def default_label(table: pd.DataFrame) -> str:
    """A column that is named like a label, or else a first column of classes, or else the last column."""
    if position := _promoter_label_position(table):
        return table.columns[position]
    names = candidate_columns(table)
    if len(names) < 2:
        raise InputError("The table needs a label column and at least one feature column.", field="table")
    if named := [name for name in names if str(name).lower() in LABEL_NAMES]:
        return named[0]
    first, last = (_class_count(table[name]) for name in (names[0], names[-1]))
    return names[0] if first and not last else names[-1]


def unfit_columns(table: pd.DataFrame) -> list[str]:
    """Columns that are no features unless asked for: empty ones, and text that names nearly every row."""
    names = [
        name
        for name, column in table.loc[:, ~is_numeric(table)].items()
        if column.nunique() > max(FEW, len(column) / 2) and not holds_sequences(column)
    ]
    empty = np.flatnonzero(table.isna().to_numpy().all(axis=0))
    return [*map(str, names), *table.columns[empty]]


def holds_sequences(column: pd.Series) -> bool:
    return bool(column.dropna().astype(str).str.fullmatch(SEQUENCE).all())


def needs_median(column: pd.Series) -> bool:
    """Whether a column is a measurement, which has to be cut in two before it can be a label."""
    named = str(column.name).lower() in LABEL_NAMES
    return is_numeric_dtype(column) and column.nunique() > 2 and not named and not _class_count(column)


def _class_count(column: pd.Series) -> int:
    """How many classes a column holds, or 0 if it does not look like classes."""
    values = column.dropna().unique()
    fractional = is_numeric_dtype(column) and (values != np.round(values.astype(float))).any()
    return len(values) if 2 <= len(values) <= min(FEW, len(column) - 1) and not fractional else 0


def _is_binary(column: pd.Series) -> bool:
    values = column.dropna().to_numpy()
    return bool(((values == 0) | (values == 1)).all())


def _promoter_label_position(table: pd.DataFrame) -> int | None:
    """Where the label stands in a table of four location columns, `expressed`, assays and ones.

    Two of its three signs are enough. The first location column may have become the row names.
    """
    for position in (4, 3):
        if table.shape[1] > position + 1 and _is_binary(table.iloc[:, position]):
            named = str(table.columns[position]).lower() == "expressed"
            stranded = any(table.iloc[:, at].isin(["+", "-", "."]).all() for at in range(position))
            has_ones = (table.iloc[:, position + 1 :] == 1).all().any()
            if named + stranded + bool(has_ones) >= 2:
                return position
    return None
