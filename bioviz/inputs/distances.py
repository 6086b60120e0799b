"""Distance matrices from PHYLIP's dialects and from tables, square or triangular."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bioviz.core import limits
from bioviz.core.errors import InputError
from bioviz.inputs import cells
from bioviz.inputs.grid import ZIP, read_grid
from bioviz.inputs.notes import counted, listed, made_unique, quoted
from bioviz.inputs.sequence_formats import SplitName, name_by_columns, name_by_space
from bioviz.inputs.source import Source, as_text, read_bytes

Rows = list[list[str]]

TOLERANCE = 1e-9  # relative: d(A,B) and d(B,A) may differ by rounding
# The columns that row i of n holds, in each way of writing a matrix.
SHAPES = {
    "square": lambda i, n: range(n),
    "lower triangle": lambda i, n: range(i),
    "lower triangle with diagonal": lambda i, n: range(i + 1),
    "upper triangle": lambda i, n: range(i + 1, n),
    "upper triangle with diagonal": lambda i, n: range(i, n),
}
is_plain_number = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?").fullmatch


def read_distances(source: Source) -> pd.DataFrame:
    """A symmetric table with the names on both axes. `.attrs["notes"]` says what was done."""
    notes: list[str] = []
    data = read_bytes(source)
    names, rows = _phylip(data, notes) or _table(data, notes)
    if len(names) < 2:
        raise InputError("A distance matrix needs at least two rows, each a name and then its distances.")
    names = made_unique(names, "name", notes)
    matrix = _symmetric(_numbers(_placed(rows, names), names, notes), names, notes)
    table = pd.DataFrame(matrix, index=names, columns=names)
    table.attrs["notes"] = notes
    return table


def _phylip(data: bytes, notes: list[str]) -> tuple[list[str], Rows] | None:
    """PHYLIP begins with the number of taxa. It does not say its dialect, so each is tried."""
    if data.startswith(ZIP):
        return None
    text = as_text(data)
    count = re.match(r"\s*([1-9][0-9]{0,17})[ \t]*\n", text.read(1000))
    if not count:
        return None
    limits.TAXA.check(taxa := int(count.group(1)))
    text.seek(0)
    whole = text.read(30 * (taxa + 10) ** 2 + 10_000)
    lines = [line for line in whole.split("\n") if line.strip()][1:]
    if not text.read(1):
        for split_name in (name_by_space, name_by_columns, _name_by_words):
            for shape in SHAPES.values():
                found = list(_unwrapped(lines, [len(shape(i, taxa)) for i in range(taxa)], split_name))
                if len(found) == taxa:
                    return [name for name, _ in found], [row for _, row in found]
    if len(lines) == taxa:  # no row is wrapped, so the checks of a table can name the fault
        named = list(map(name_by_space, lines))
        return [name for name, _ in named], [rest.split() for _, rest in named]
    raise InputError(
        f"The first line promises {taxa:,} taxa, and the {counted(len(lines), 'line')} below do not hold a square "
        "or triangular matrix of that size. Each row is a name and then its distances."
    )


def _name_by_words(line: str) -> tuple[str, str]:
    """A name of any length that holds spaces: everything before the numbers."""
    words = line.split()
    end = next((place for place in range(1, len(words)) if is_plain_number(words[place])), len(words))
    return " ".join(words[:end]), " ".join(words[end:])


def _unwrapped(
    lines: list[str], lengths: list[int], split_name: SplitName
) -> Iterator[tuple[str, list[str]]]:
    """Rows of the given lengths, each over as many lines as it takes. Stops at the first that does not fit."""
    at = 0
    for done, length in enumerate(lengths, 1):
        if at == len(lines):
            return
        name, rest = split_name(lines[at])
        row, at = rest.split(), at + 1
        while len(row) < length and at < len(lines):
            row, at = row + lines[at].split(), at + 1
        lines_left_over = done == len(lengths) and at < len(lines)
        if len(row) != length or lines_left_over or not all(map(is_plain_number, row)):
            return
        yield name, row


def _table(data: bytes, notes: list[str]) -> tuple[list[str], Rows]:
    """Names may stand above the columns, before the rows, in both places or in neither."""
    rows = [row.cells for row in read_grid(data, notes, ragged=True).rows]
    while len(rows) > 2 and _is_title(rows):
        notes.append(f"Left out a line of title: {quoted(' '.join(rows.pop(0)).strip())}.")
    while rows and not any(row[0] for row in rows):
        rows = [row[1:] for row in rows]
    header = [cell for cell in rows.pop(0) if cell] if _has_header(rows) else None
    limits.TAXA.check(len(rows))
    firsts = [row[0] for row in rows]
    if any(map(cells.is_text, firsts)) or _named_by(header, firsts) or _numbered(rows):
        names, rows = firsts, [row[1:] for row in rows]
        return _with_header(header, names, rows, notes) if header else (names, rows)
    if header and len(header) != len(rows):
        raise InputError(f"The header has {counted(len(header), 'name')} for {counted(len(rows), 'row')}.")
    if not header:
        notes.append("The matrix has no names, so its rows are numbered.")
    return header or [str(place + 1) for place in range(len(rows))], rows


def _has_data(row: list[str]) -> bool:
    return any(map(cells.is_number, row[1:]))


def _is_title(rows: Rows) -> bool:
    """Words that are neither the header nor the bare first name of a lower triangle."""
    words = [cell for cell in rows[0] if cell]
    if (
        not cells.is_text(words[0])
        or _has_header(rows)
        or _has_data(rows[0])
        and len(words) > 1
        and not any(map(cells.is_text, words[1:]))
    ):
        return False
    return (
        len(words) > 1
        or sum(map(bool, rows[1])) != 2
        or not _has_data(rows[1])
        or sum(map(bool, rows[2])) != 3
        or rows[1][1] == "0"
    )


def _has_header(rows: Rows) -> bool:
    if len(rows) < 2:
        return False
    top, firsts = [cell for cell in rows[0] if cell], [row[0] for row in rows[1:]]
    if len(top) < 2:
        return False
    if _named_by(top, firsts) and (not rows[0][0] or any(map(cells.is_text, top))):
        return True
    return (
        not any(map(cells.is_number, top))
        and any(map(cells.is_text, top[1:]))
        and abs(len(top) - len(firsts)) <= 1
        and (_has_data(rows[1]) or len([cell for cell in rows[1] if cell]) == 1)
    )


def _named_by(header: list[str] | None, firsts: list[str]) -> bool:
    return header is not None and len(set(firsts)) > 1 and set(firsts) <= set(header)


def _numbered(rows: Rows) -> bool:
    return (
        all(len(row) == len(rows) + 1 and row[-1] for row in rows)
        and len(rows) > 1
        and all(row[0].isdigit() for row in rows)
        and len({row[0] for row in rows}) == len(rows)
    )


def _with_header(header: list[str], names: list[str], rows: Rows, notes: list[str]) -> tuple[list[str], Rows]:
    if header[1:] == names[:-1] or header[-len(names) :] == names:
        return names, rows
    columns = header[-len(names) :]
    if (
        sorted(columns) == sorted(names)
        and len(set(names)) == len(names)
        and all(len(row) >= len(names) for row in rows)
    ):
        notes.append("The columns were put in the order of the rows.")
        places = {name: place for place, name in enumerate(columns)}
        return names, [[row[places[name]] for name in names] + row[len(names) :] for row in rows]
    if header == names[:-1]:  # R prints a lower triangle without its last column
        return names, rows
    if header[1:] == names[:-1] or [re.sub(r"\W", ".", name) for name in names] == columns:
        return names, rows
    raise InputError(
        f"The columns ({listed(columns)}) and the rows ({listed(names)}) of a distance matrix must have the "
        "same names. Is this a table of measurements?"
    )


def _placed(rows: Rows, names: list[str]) -> Rows:
    """A square of cells, empty where the file gives nothing."""
    n = len(rows)
    lengths = [len(row) for row in rows]
    for shape in SHAPES.values():
        spans = [shape(i, n) for i in range(n)]
        if lengths == list(map(len, spans)):
            return [
                [""] * span.start + row + [""] * (n - span.stop)
                for span, row in zip(spans, rows, strict=True)
            ]
    for name, row in zip(names, rows, strict=True):
        if any(row[n:]):
            raise InputError(
                f"Row {quoted(name)} has {counted(len(row), 'value')}, but there are {n:,} rows. "
                "A distance matrix is square or triangular."
            )
    closest = min(SHAPES.values(), key=lambda shape: sum(len(shape(i, n)) != lengths[i] for i in range(n)))
    for i, row in enumerate(rows):
        if len(row) < len(closest(i, n)) or any(row[len(closest(i, n)) :]):
            raise InputError(
                f"Row {quoted(names[i])} has {counted(len(row), 'value')} where {len(closest(i, n)):,} are expected: "
                "a distance is missing or extra."
            )
    return _placed([row[: len(closest(i, n))] for i, row in enumerate(rows)], names)


def _numbers(square: Rows, names: list[str], notes: list[str]) -> NDArray[np.float64]:
    rows = cells.as_numbers(square, None, notes)
    for name, text, row in zip(names, square, rows, strict=True):
        if row is None or len(row) != len(names):
            stray = next((cell for cell in text if cells.is_text(cell) or "/" in cell), " ".join(text))
            raise InputError(f"Row {quoted(name)} holds {quoted(stray)}, which is not a decimal number.")
    return np.array(rows)


def _symmetric(given: NDArray[np.float64], names: list[str], notes: list[str]) -> NDArray[np.float64]:
    def refuse(faulty: NDArray[np.bool_], fault: str) -> None:
        if faulty.any():
            i, j = np.argwhere(faulty)[0]
            fault = fault.format(float(given[i, j]), float(given[j, i]))
            raise InputError(f"The distance from {quoted(names[i])} to {quoted(names[j])} {fault}.")

    diagonal = np.eye(len(names), dtype=bool)
    refuse((given < 0) & ~diagonal | np.isinf(given), "is {0:g}, but must be finite and not negative")
    scale = np.nan_to_num(given).max()
    refuse(diagonal & (np.abs(given) > TOLERANCE * scale), "is {0:g}, but must be 0. Are these similarities")
    given = np.where(diagonal, 0.0, given)
    lower = np.tri(len(names), k=-1, dtype=bool)
    for half in (lower, lower.T):
        if np.isnan(given[half]).all():
            notes.append("One triangle was given, and was mirrored.")
            given = np.where(half, given.T, given)
    refuse(np.isnan(given), "is missing")
    unequal = np.abs(given - given.T) > TOLERANCE * np.maximum(given, given.T)
    refuse(unequal, "is {0!r}, but {1!r} the other way. Make them equal, or give one triangle")
    return np.where(lower, given.T, given)
