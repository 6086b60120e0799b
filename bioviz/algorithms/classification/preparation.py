"""From a table as it was read to training and test rows, with a note on everything that was done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype
from propcache import cached_property

from bioviz.algorithms.classification.arguments import Rows, class_names, numeric_columns
from bioviz.algorithms.classification.columns import (
    candidate_columns,
    default_label,
    holds_sequences,
    location_columns,
    unfit_columns,
)
from bioviz.core import checks, limits
from bioviz.core.errors import InputError
from bioviz.core.pacing import tracked

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Dataset:
    train: Rows
    test: Rows | None
    notes: tuple[str, ...]

    @cached_property
    def classes(self) -> list[str]:
        return class_names(self.train.labels)

    def with_copies(self, copies: int) -> "Dataset":
        """With the first feature standing this many times in all: the same evidence, again and again."""
        first = self.train.features.columns[0]
        names = [f"{first}, copy {n}" for n in range(2, checks.whole(copies, "copies", 1, 100) + 1)]
        if not names:
            return self

        def copied(rows: Rows) -> Rows:
            return Rows(rows.features.assign(**dict.fromkeys(names, rows.features[first])), rows.labels)

        note = f"The feature {first} is given {copies} times."
        return Dataset(copied(self.train), self.test and copied(self.test), (*self.notes, note))


def prepare_table(
    table: pd.DataFrame,
    label: str | None = None,
    features: Sequence[str] | None = None,
    *,
    test: pd.DataFrame | None = None,
    test_share: float = 0.3,
    seed: int = 0,
    arcsinh: bool = False,
    least_signal: float | None = None,
    above_median: bool = False,
    shuffle: bool = False,
) -> Dataset:
    """Pick the label and features, clean the rows and, unless there is a `test` table, hold some out."""
    cleaned = clean_table(table, label, features, test, arcsinh, least_signal, above_median)
    return split_rows(cleaned, test_share, seed, shuffle)


class Cleaned(NamedTuple):
    rows: Rows
    is_test: Flags | None  # None until some are held out, where no test table was given
    label: str
    notes: tuple[str, ...]


def clean_table(
    table: pd.DataFrame,
    label: str | None = None,
    features: Sequence[str] | None = None,
    test: pd.DataFrame | None = None,
    arcsinh: bool = False,
    least_signal: float | None = None,
    above_median: bool = False,
) -> Cleaned:
    """The part of the preparation that leaves nothing to chance."""
    if not table.columns.is_unique:
        raise InputError("Two columns of the table have the same name. Rename one.", field="table")
    label = default_label(table) if label is None else label
    notes: list[str] = []
    names = _feature_names(table, label, features, notes)
    if location := location_columns(table):
        notes.append(f"Location columns are not features: {', '.join(map(str, location))}.")
    rows = _stacked(table, test, [label, *names])
    keep = _usable(rows, names, least_signal, notes)
    is_test = np.flatnonzero(keep) >= len(table)
    labels, values = rows[label][keep], _spell_out_sequences(rows[names][keep], notes)
    labels = _above_median(labels, is_test, notes) if above_median else _as_classes(labels)
    if arcsinh:
        values = _arcsinh(values)
        notes.append("Each signal x is replaced by arcsinh x = ln(x + √(x² + 1)).")
    return Cleaned(Rows(values, labels), None if test is None else is_test, label, tuple(notes))


def split_rows(cleaned: Cleaned, test_share: float = 0.3, seed: int = 0, shuffle: bool = False) -> Dataset:
    (values, labels), is_test, label, notes = cleaned
    if is_test is None:
        is_test = held_out(labels, test_share, seed)
    if shuffle:
        labels = _shuffled(labels, is_test, seed)
        notes += ("The labels are shuffled, so the features can say nothing true about them.",)
    if labels[~is_test].nunique() < 2:
        raise InputError(f"The training rows need at least two different values of {label}.", field="label")
    held = Rows(values[is_test], labels[is_test]) if is_test.any() else None
    return Dataset(Rows(values[~is_test], labels[~is_test]), held, notes)


def held_out(labels: pd.Series, share: float, seed: int) -> Flags:
    """Which rows are for testing: a seeded draw of the same share of each class, never all of a class."""
    share = checks.real(share, "test_share", 0, 0.9)
    random = np.random.default_rng(checks.whole(seed, "seed", 0))
    classes = pd.factorize(labels)[0]
    sizes = np.bincount(classes)
    queue = np.lexsort((random.random(len(labels)), classes))  # class by class, each in a random order
    places = np.empty_like(queue)
    places[queue] = np.arange(len(queue)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return places < np.minimum(np.round(share * sizes), sizes - 1)[classes]


def _feature_names(
    table: pd.DataFrame, label: str, wanted: Sequence[str] | None, notes: list[str]
) -> list[str]:
    allowed = candidate_columns(table)
    if label not in allowed:
        raise InputError(f"The table has no column {label} that could be the label.", field="label")
    if unknown := set(wanted or ()) - set(allowed):
        raise InputError(f"The table has no column {min(unknown)} that could be a feature.", field="features")
    unfit = set() if wanted else set(unfit_columns(table)) - {label}
    if unfit:
        notes.append(
            f"Columns left out for being empty or holding names: {', '.join(sorted(map(str, unfit)))}."
        )
    names = [name for name in dict.fromkeys(wanted or allowed) if name != label and name not in unfit]
    if not names:
        raise InputError("Choose at least one feature besides the label.", field="features")
    return names


def _stacked(table: pd.DataFrame, test: pd.DataFrame | None, names: list[str]) -> pd.DataFrame:
    """Both tables as one, so that they are prepared alike."""
    if test is None:
        return table[names]
    ours, theirs = candidate_columns(table), candidate_columns(test)
    if len(ours) == len(theirs) and all(str(name).startswith("column ") for name in theirs):
        test = test[theirs].set_axis(ours, axis=1)  # it had no header, so positions decide
    if absent := [name for name in names if name not in test.columns]:
        raise InputError(f"The test table has no column {absent[0]}.", field="test")
    if len(unlike := numeric_columns(table[names]).symmetric_difference(numeric_columns(test[names]))):
        raise InputError(
            f"Column {unlike[0]} holds numbers in one table and text in the other.", field="test"
        )
    return pd.concat([table[names], test[names]])


def _signals(features: pd.DataFrame) -> pd.DataFrame:
    """The numeric columns, without an intercept's column of ones."""
    numbers = features[numeric_columns(features)].astype(float)
    return numbers.loc[:, (numbers != 1).any()]


def _arcsinh(features: pd.DataFrame) -> pd.DataFrame:
    signals = _signals(features)
    changed = pd.DataFrame(np.arcsinh(signals.to_numpy()), signals.index, signals.columns)
    return pd.concat([changed, features.drop(columns=signals.columns)], axis=1)[features.columns]


def _usable(rows: pd.DataFrame, features: list[str], least_signal: float | None, notes: list[str]) -> Flags:
    infinite = np.isinf(rows[numeric_columns(rows)].to_numpy(float, na_value=0))
    keep = ~(rows.isna().to_numpy().any(axis=1) | infinite.any(axis=1))
    if not keep.all():
        notes.append(f"Rows left out for a missing or infinite value: {(~keep).sum():,} of {len(keep):,}.")
    if least_signal is not None:
        least = checks.real(least_signal, "least_signal")
        strong = _signals(rows[features][keep]).sum(axis=1).to_numpy() >= least
        notes.append(
            f"Rows left out for a total signal below {least:g}: {(~strong).sum():,} of {len(keep):,}."
        )
        keep[keep] = strong
    if not keep.any():
        raise InputError(f"No row is left. {notes[-1] if len(keep) else ''}".strip(), field="table")
    return keep


def _above_median(column: pd.Series, is_test: Flags, notes: list[str]) -> pd.Series:
    if not is_numeric_dtype(column):
        raise InputError(f"Column {column.name} holds text, so it has no median.", field="label")
    median = column[~is_test].median()
    notes.append(f"The label is 1 where {column.name} is above its median, {median:.6g}, and 0 elsewhere.")
    return (column > median).astype(int).rename(f"high {column.name}")


def _shuffled(labels: pd.Series, is_test: Flags, seed: int) -> pd.Series:
    """Within the training rows, and within the test rows."""
    random, order = np.random.default_rng([checks.whole(seed, "seed", 0), 1]), np.arange(len(labels))
    for part in (is_test, ~is_test):
        order[part] = random.permutation(order[part])
    return labels.iloc[order].set_axis(labels.index)


def _as_classes(column: pd.Series) -> pd.Series:
    """Whole numbers as such, so that a class reads 1 and not 1.0."""
    if not is_numeric_dtype(column):
        return column.astype(str)
    return column.astype(int) if column.abs().max() < 1e15 and (column % 1 == 0).all() else column


def _spell_out_sequences(features: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """A column of equally long sequences becomes one column of letters for each position."""
    for name in tracked(features.columns.drop(numeric_columns(features)), "Looking for sequences", 10):
        text = features[name].astype(str)
        if not holds_sequences(text):
            continue
        length, longest = text.str.len().agg(["min", "max"])
        if length != longest:
            raise InputError(
                f"The sequences in {name} have from {length:,} to {longest:,} letters. "
                "To compare them position by position, cut or align them to one length.",
                field="features",
            )
        limits.TABLE_CELLS.check(features.size + len(text) * (length - 1), "features")
        letters = np.frombuffer("".join(text.tolist()).upper().encode(), np.uint8).reshape(-1, length)
        codes, alphabet = pd.factorize(letters.ravel(), sort=True)
        kind = pd.CategoricalDtype([chr(letter) for letter in alphabet])
        positions = {
            f"{name} {at + 1}": pd.Categorical.from_codes(column, dtype=kind)
            for at, column in enumerate(codes.reshape(letters.shape).T)
        }
        features = pd.concat([features.drop(columns=name), pd.DataFrame(positions, features.index)], axis=1)
        notes.append(f"Each of the {length:,} positions of {name} is a feature.")
    return features
