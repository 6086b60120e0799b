"""Tables from CSV, TSV, space-separated text or xlsx, and the forms in which lessons use them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_numeric_dtype

from bioviz.core import limits
from bioviz.core.checks import is_distance_matrix, one_of
from bioviz.core.errors import InputError
from bioviz.core.names import has_names, names_on
from bioviz.core.pacing import tracked
from bioviz.core.words import Caution, count
from bioviz.inputs import cells, layout
from bioviz.inputs.grid import read_grid
from bioviz.inputs.notes import listed, made_unique, quoted, repeats
from bioviz.inputs.roles import NUMBER, roles_of, with_roles, without_annotation, without_identifiers
from bioviz.inputs.source import Source, read_bytes

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|okt|dez)"
DATES = [rf"\d\d?[-. ]+{MONTH}(-\d+)?", rf"{MONTH}-\d\d", r"\d{4}-\d\d-\d\d.*", r"\d\d?[/.]\d\d?[/.]\d{2,4}"]
is_date = re.compile("|".join(DATES), re.IGNORECASE).fullmatch
AS_COORDINATES = Caution("This looks like a distance matrix, but each row is used as a point's coordinates.")


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    row_names: bool | None = None,
    decimal: str | None = None,
    roles: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read a path, bytes or an open file. The options overrule what is worked out from the content.

    Row names, where the file has them, are the index. `.attrs["notes"]` says what was done.
    """
    notes: list[str] = []
    decimal = decimal and one_of(decimal, "decimal", (".", ","))
    headings, rows = layout.find_table(read_grid(read_bytes(source), notes), header, notes)
    limits.TABLE_ROWS.check(len(rows))
    given: Sequence[str | None] = headings or [None] * len(rows[0])
    along = tracked(given, "Cutting the columns", cells.columns_per_report(len(rows)))
    filled = [
        (name, column)
        for name, column in zip(along, zip(*rows, strict=True), strict=True)
        if name or any(column)
    ]
    (heading, first), others = filled[0], filled[1:]
    if row_names is None:
        beside_numbers = any(
            cells.is_number(column[0]) or cells.is_number(column[-1]) for _, column in others
        )
        row_names = bool(others) and layout.are_row_names(heading, first, beside_numbers)
    index = _row_names(heading, first, notes) if row_names else pd.RangeIndex(len(rows))
    table = with_roles(_typed(others if row_names else filled, index, decimal, notes), roles or {})
    return without_identifiers(table)


def transposed(table: pd.DataFrame) -> pd.DataFrame:
    """Rows as columns. Each new column is numeric if all its cells are."""
    limits.TABLE_ROWS.check(table.shape[1])
    notes = list(table.attrs.get("notes", []))
    if not has_row_names(table) and table.shape[1] > 1 and not is_numeric_dtype(table.iloc[:, 0]):
        table = table.set_index(table.columns[0])
    names = made_unique(names_on(table.index, "row"), "column name", notes)
    turned = table.T.set_axis(names, axis=1)
    if not all(map(is_numeric_dtype, turned.dtypes)):
        text = turned.astype(object).where(turned.notna(), "").to_numpy().T
        columns = [
            (name, tuple(map(str, column)))
            for name, column in zip(
                tracked(names, "Transposing", cells.columns_per_report(len(turned))), text, strict=True
            )
        ]
        turned = _typed(columns, turned.index, ".", [])
    turned.attrs = {"notes": [*notes, "Rows and columns were swapped."]}
    return turned


def has_row_names(table: pd.DataFrame) -> bool:
    return has_names(table.index)


@dataclass(frozen=True)
class NumericRows:
    values: pd.DataFrame  # finite floats; the index is text, "row 1" and so on if the table had no names
    labels: pd.DataFrame  # the other columns, for the same rows
    set_aside: list[str]  # names of the rows with a missing or infinite value
    notes: list[str]  # the table's own notes, then what was done here
    is_distance_matrix: bool


def numeric_rows(table: pd.DataFrame) -> NumericRows:
    """A table as points: the complete rows of the columns whose role is "number". Fractions such as 1/3 count."""
    return complete_rows(without_annotation(table))


def complete_rows(table: pd.DataFrame) -> NumericRows:
    notes = list(table.attrs.get("notes", []))
    table = _with_fractions_as_numbers(
        table.set_axis(pd.Index(names_on(table.index, "row"), name=table.index.name))
    )
    numeric = [
        name for name, role in zip(table.columns, roles_of(table).values(), strict=True) if role == NUMBER
    ]
    text = table.columns.difference(pd.Index(numeric), sort=False)
    chosen = table[numeric]
    values = chosen.to_numpy(np.float64)
    filled = ~np.isnan(values).all(axis=0)
    if not filled.any():
        raise InputError(" ".join(["At least one column of numbers is needed.", *notes]))
    if len(text):
        notes.append(f"Labels, which are not used in the calculation: {listed(text.tolist())}.")
    if empty := chosen.columns[~filled].tolist():
        notes.append(f"Set aside {count(len(empty), 'empty column')}: {listed(empty)}.")
    complete = np.isfinite(values[:, filled]).all(axis=1)
    if not complete.any():
        raise InputError(
            "Every row has a missing or infinite value. Fill them in, or leave out their columns."
        )
    if set_aside := table.index[~complete].tolist():
        rows = count(len(set_aside), "row")
        notes.append(f"Set aside {rows} with a missing or infinite value: {listed(set_aside)}.")
    if distances := is_distance_matrix(values):
        notes.append(AS_COORDINATES)
    kept = pd.DataFrame(values[complete][:, filled], table.index[complete], chosen.columns[filled])
    return NumericRows(kept, table.drop(columns=chosen.columns)[complete], set_aside, notes, distances)


def _row_names(heading: str | None, names: tuple[str, ...], notes: list[str]) -> pd.Index:
    if blank := names.count(""):
        notes.append(f"{count(blank, 'row')} had no name, and got one by position.")
        names = tuple(name or f"row {place}" for place, name in enumerate(names, 1))
    if again := repeats(names):
        notes.append(f"{count(len(again), 'repeated row name')} ({listed(again)}): every row was kept.")
    if dates := list(filter(is_date, names)):
        notes.append(
            f"Found {count(len(dates), 'date')} among the row names, kept as written: {listed(dates)}. "
            "Spreadsheets turn gene names such as SEPT2 and MARCH1 into dates, so check the original."
        )
    if re.fullmatch(r"(?i)(grand )?totals?:?|sum|mean|average", names[-1]):
        notes.append(f"The last row, {quoted(names[-1])}, was kept as data. Delete it if it is a summary.")
    return pd.Index(names, dtype="str", name=heading or None)


def _typed(
    columns: Sequence[tuple[str | None, tuple[str, ...]]],
    index: pd.Index,
    decimal: str | None,
    notes: list[str],
) -> pd.DataFrame:
    if not columns:
        raise InputError("The table has row names but no other column.")
    limits.TABLE_CELLS.check(len(index) * len(columns))
    headings = [name or f"column {place}" for place, (name, _) in enumerate(columns, 1)]
    names = made_unique(headings, "column name", notes)
    texts = [column for _, column in columns]
    typed: dict[str, Any] = {}
    missing, strays = 0, []
    along = tracked(names, "Building the table", cells.columns_per_report(len(index)))
    for name, text, numbers in zip(along, texts, cells.as_numbers(texts, decimal, notes), strict=True):
        if numbers is not None and not (all(text) and np.isnan(numbers).all()):
            typed[name] = _whole_if_possible(numbers)
            missing += int(np.isnan(numbers).sum())
        else:
            typed[name] = pd.array([cell or None for cell in text], dtype="str")
            missing += text.count("")
            strays += _stray_text(name, text)
    notes += strays[:3]
    if len(strays) > 3:
        notes.append(f"The same goes for {count(len(strays) - 3, 'more column')}.")
    if missing:
        notes.append(f"Found {count(missing, 'missing value')}.")
    table = pd.DataFrame(typed, index=index)
    table.attrs["notes"] = notes
    return table


def _whole_if_possible(numbers: NDArray[np.float64]) -> NDArray[Any]:
    whole = (np.abs(numbers) < 2**53).all() and (numbers == np.rint(numbers)).all()
    return numbers.astype(np.int64) if whole else numbers


def _stray_text(name: str, column: tuple[str, ...]) -> list[str]:
    """A note on a column that would be numeric but for a few cells."""
    numbers = sum(map(bool, map(cells.is_number, column)))
    texts = [(place, cell) for place, cell in enumerate(column, 1) if numbers and cells.is_text(cell)]
    if 0 < len(texts) <= numbers:
        return [f"Column {quoted(name)} stays text, because row {texts[0][0]:,} holds {quoted(texts[0][1])}."]
    return []


def _with_fractions_as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    names = table.select_dtypes(exclude=["number", "bool"]).columns
    for name in tracked(names, "Looking for fractions", cells.columns_per_report(len(table))):
        text = table[name].astype("str").fillna("").tolist()
        if not any(map(cells.is_text, text)):
            (numbers,) = cells.as_numbers([list(map(cells.as_decimal, text))], None, [])
            if numbers is not None and not np.isnan(numbers).all():
                table[name] = numbers
    return table
