"""What each column of a table is for. What is plain from its heading and its values is settled; doubt is a question."""

import re
from collections.abc import Mapping
from itertools import takewhile

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from bioviz.core.checks import one_of
from bioviz.core.errors import Doubt, InputError
from bioviz.core.names import has_names
from bioviz.core.roles import IGNORED, LABEL, NAME, NUMBER, ROLES, given_roles
from bioviz.core.words import Caution, count
from bioviz.inputs import cells
from bioviz.inputs.notes import listed, quoted

_IDS = {"id", "ids", "geneid", "entrez", "entrezid", "pmid", "taxid", "accession", "barcode"}
_COUNTERS = {"#", "index", "idx", "no", "nr", "num", "number", "row", "obs", "unnamed"}
_GROUPS = {
    "label",
    "class",
    "group",
    "cluster",
    "type",
    "condition",
    "batch",
    "replicate",
    "leiden",
    "louvain",
}
_ANNOTATION = {
    "chr", "chrom", "chromosome", "start", "end", "stop", "pos", "position", "length", "weight", "gweight", "gorder",
    "total", "sum", "mean", "pvalue", "pval", "padj", "fdr", "qvalue",
}  # fmt: skip
_is_summary = re.compile(r"(?i)((grand )?totals?|sum|mean|average):?|__[a-z_]+[a-z]").fullmatch
_SAMPLE, _MOSTLY = 60, 0.8  # so many rows show whether a column of text is mostly numbers
_LONG_COUNT = 8  # rows; 1, 2, 3, … is a likely coordinate in fewer
_FEW_VALUES, _ENDS = (
    12,
    10,
)  # the groups that a label has, and the columns at each end where one is looked for


def with_roles(table: pd.DataFrame, roles: Mapping[str, str]) -> pd.DataFrame:
    """The table with some columns' roles set: "name", "label", "number", "category" or "ignored".

    A name becomes the index, and `.attrs["roles"]` keeps the others. A column that the table lacks is passed over.
    """
    if not roles:
        return table
    roles = {name: one_of(role, "roles", ROLES) for name, role in roles.items()}
    names = [name for name, role in roles.items() if role == NAME and name in table.columns]
    attrs = table.attrs
    if table.index.name is not None and (names or roles.get(str(table.index.name), NAME) != NAME):
        table = table.reset_index(allow_duplicates=False)
    given = {name: role for name, role in roles.items() if name in table.columns}
    table = table.assign(**{name: _as_numbers(table[name]) for name, role in given.items() if role == NUMBER})
    table = table.drop(columns=[name for name, role in given.items() if role == IGNORED])
    if names:
        table = table.set_index(_as_text(table[names[-1]])).drop(columns=names[-1])
    if table.columns.empty:
        raise InputError("No column is left beside the names. Give one the role of a number or a category.")
    kept = {name: role for name, role in given.items() if name in table.columns}
    ignored = [*attrs.get("ignored", ()), *(name for name, role in given.items() if role == IGNORED)]
    table.attrs = attrs | {
        "roles": {name: role for name, role in attrs.get("roles", {}).items() if name not in kept} | kept,
        "ignored": ignored,
    }
    return table


def roles_of(table: pd.DataFrame) -> dict[str, str]:
    """Each column's role: as it was set, or else a number if it holds numbers, and a label if not."""
    given = table.attrs.get("roles", {})
    return {
        str(name): given.get(name, NUMBER if is_numeric_dtype(kind) else LABEL)
        for name, kind in table.dtypes.items()
    }


def without_identifiers(table: pd.DataFrame) -> pd.DataFrame:
    """Numbers that only name or count the rows are no data, whatever the lesson."""
    roles: dict[str, str] = {}
    for name, values in _unsettled_whole_numbers(table).items():
        words = _words(name)
        can_name = values.is_unique and not has_names(table.index) and NAME not in roles.values()
        is_count = len(values) > 2 and values.iloc[0] in (0, 1) and bool((np.diff(values) == 1).all())
        is_id = (words[-1] in _IDS or words[0] == "entrez") and not _heads_groups(name)
        could_be = words[-1] in _COUNTERS or (is_count and len(values) >= _LONG_COUNT)
        if is_id or (is_count and _COUNTERS.intersection(words)):
            roles[name] = NAME if can_name else IGNORED
        elif can_name and name == table.columns[0] and (could_be or _dwarfs_the_rest(table)):
            raise _doubt([name], "Does {} name the rows, or is it data?", "It names the rows", NAME)
    return _noted(table, roles, "Taken to identify the rows, and so not used as data: {}.")


def without_annotation(table: pd.DataFrame) -> pd.DataFrame:
    """Where every number is taken for a coordinate, those that say what a row is, or where it lies, must not be."""
    _check_for_typos(table)
    numbers = [name for name, role in roles_of(table).items() if role == NUMBER]
    whole = _unsettled_whole_numbers(table) if len(numbers) > 1 else {}
    groups = [name for name, values in whole.items() if _heads_groups(name) and not values.is_unique]
    others = [name for name in _unsettled(table) if is_numeric_dtype(table[name]) and name not in groups]
    described = [name for name in others if _words(name)[-1] in _ANNOTATION]
    # Among a few columns, a weight or a petal length is as likely a measurement as the rest.
    if described and len(numbers) - len(described) >= (2 if len(described) > 2 else 3):
        raise _doubt(described, "Should {} count as data, like the other columns?", "Leave out", IGNORED)
    values = {name: table[name].nunique() for name in others}
    few = [name for name in others if values[name] <= min(_FEW_VALUES, len(table) // 3)]
    if len(few) == 1 and len(numbers) > 2 and few[0] in whole and values[few[0]] > 1:
        raise _doubt(
            few, "{} alone holds a few whole numbers. Is it a label, or data?", "It is a label", LABEL
        )
    return _noted(table, dict.fromkeys(groups, LABEL), "Taken for a label, and so not used as data: {}.")


def _check_for_typos(table: pd.DataFrame) -> None:
    """One slip must not turn a column of measurements into labels."""
    given = given_roles(table)
    for name in [name for name in table.select_dtypes(exclude="number").columns if name not in given]:
        column = table[name].astype("str").fillna("").tolist()
        is_mostly_numbers = np.mean([bool(cells.is_number(cell)) for cell in column[:_SAMPLE]]) >= _MOSTLY
        if is_mostly_numbers and (slip := next(filter(cells.is_text, column), None)):
            found = f"{quoted(name)} holds numbers, but row {column.index(slip) + 1:,} has {quoted(slip)}."
            answers = {"No, leave the column out": IGNORED, "No, it is a label": LABEL}
            raise Doubt(
                f"{found} Is that a slip to mend?",
                {a: {"roles": {name: role}} for a, role in answers.items()},
            )


def without_summaries(table: pd.DataFrame) -> pd.DataFrame:
    """Rows at the foot that add up the others, or count what fits none of them."""
    foot = list(takewhile(_is_summary, table.index[:0:-1])) if has_names(table.index) else []
    if not foot:
        return table
    table = table.iloc[: -len(foot)]
    note = Caution(f"Left out {count(len(foot), 'row')} of summary: {listed(foot[::-1])}.")
    table.attrs["notes"] = [*table.attrs.get("notes", []), note]
    return table


def _heads_groups(heading: str) -> bool:
    words = [word for word in _words(heading) if word not in ("id", "no", "number")] or [""]
    return words[-1] in _GROUPS or words[-1].removesuffix("s") in _GROUPS


def _unsettled(table: pd.DataFrame) -> list[str]:
    """The columns near either end that have no role yet."""
    ends = dict.fromkeys([*table.columns[:_ENDS], *table.columns[-_ENDS:]] if table.shape[1] > 1 else ())
    return [name for name in ends if isinstance(name, str) and name not in given_roles(table)]


def _unsettled_whole_numbers(table: pd.DataFrame) -> dict[str, pd.Series]:
    columns = {name: table[name] for name in _unsettled(table)}
    return {
        name: values
        for name, values in columns.items()
        if is_numeric_dtype(values) and not (values % 1 > 0).any()
    }


def _words(heading: str) -> list[str]:
    """EntrezGeneID is entrez, gene and id. The gene Id1 is id and 1."""
    return [word.lower() for word in re.findall(r"#|[A-Z]+(?![a-z])|[A-Za-z][a-z]*|[0-9]+", heading)] or [""]


def _dwarfs_the_rest(table: pd.DataFrame) -> bool:
    """Codes such as 7157 beside two or more measurements that are all far smaller."""
    rest = table.iloc[:, 1 : 1 + _ENDS].select_dtypes("number")
    return (
        rest.shape[1] > 1
        and len(table) > 3
        and table.iloc[:, 0].max() > 100 * max(rest.abs().max().max(), 10)
    )


def _doubt(names: list[str], question: str, answer: str, role: str) -> Doubt:
    answers = {
        answer: {"roles": dict.fromkeys(names, role)},
        "Use as data": {"roles": dict.fromkeys(names, NUMBER)},
    }
    return Doubt(question.format(listed(names)), answers)


def _noted(table: pd.DataFrame, roles: dict[str, str], note: str) -> pd.DataFrame:
    if not roles:
        return table
    table = with_roles(table, roles)
    table.attrs["notes"] = [*table.attrs.get("notes", []), Caution(note.format(listed(list(roles))))]
    return table


def _as_text(column: pd.Series) -> pd.Index:
    text = [
        "" if pd.isna(cell) else f"{cell:.15g}" if isinstance(cell, float) else str(cell) for cell in column
    ]
    return pd.Index(
        [cell or f"row {place}" for place, cell in enumerate(text, 1)], dtype="str", name=column.name
    )


def _as_numbers(column: pd.Series) -> pd.Series:
    if is_numeric_dtype(column):
        return column
    text = column.astype("str").fillna("").tolist()
    (numbers,) = cells.as_numbers([list(map(cells.as_decimal, text))], None, [])
    if numbers is None:
        row, cell = next(
            ((row, cell) for row, cell in enumerate(text, 1) if cells.is_text(cell)), (1, text[0])
        )
        raise InputError(
            f"Column {quoted(column.name)} must hold numbers, but row {row:,} holds {quoted(cell)}."
        )
    return pd.Series(numbers, column.index)
