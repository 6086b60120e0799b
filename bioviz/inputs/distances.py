"""Distance matrices from PHYLIP's dialects and from tables, square or triangular."""

import re
from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bioviz.core import limits
from bioviz.core.errors import InputError
from bioviz.core.pacing import tracked
from bioviz.core.words import count
from bioviz.inputs import cells
from bioviz.inputs.grid import ZIP, read_grid
from bioviz.inputs.layout import is_words, note_left_out
from bioviz.inputs.notes import listed, made_unique, quoted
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
COUNT = re.compile(r"\s*+(?P<title>[^\d\s].*\n)?\s*+(?P<taxa>[1-9][0-9]{0,17})[ \t]*\n")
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
    opening = COUNT.match(text.read(1000))
    if not opening:
        return None
    limits.TAXA.check(taxa := int(opening["taxa"]))
    if opening["title"]:
        notes.append(f"Left out the title {quoted(opening['title'].strip())}.")
    text.seek(0)
    text.read(opening.end())
    whole = text.read(30 * (taxa + 10) ** 2 + 10_000)
    lines = [line for line in whole.split("\n") if line.strip()]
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
        f"The first line promises {taxa:,} taxa, and the {count(len(lines), 'line')} below do not hold "
        "a square or triangular matrix of that size. Each row is a name and then its distances."
    )


def _name_by_words(line: str) -> tuple[str, str]:
    """A name of any length that holds spaces: everything before the numbers."""
    words = line.split()
    end = next((place for place in range(1, len(words)) if is_plain_number(words[place])), len(words))
    return " ".join(words[:end]), " ".join(words[end:])


def _unwrapped(
    lines: list[str], lengths: list[int], split_name: SplitName
) -> Iterator[tuple[str, list[str]]]:
    """Rows of the given lengths, each over as many lines as it takes, until one does not fit."""
    at = 0
    for done, length in enumerate(tracked(lengths, "Reading the rows", 50), 1):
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
    grid = read_grid(data, notes, ragged=True).rows
    if not grid:
        return [], []
    above = list(takewhile(lambda row: _is_heading(row.cells), grid))
    if len(grid) > 3 and grid[0].cells[0] and not grid[1].cells[0] and is_words(grid[1].cells):
        above = grid[:2]  # a title with numbers in it
    body = grid[len(above) :]
    if above and _begins_triangle(above[-1].cells, [row.cells for row in body]):
        body.insert(0, above.pop())
    limits.TAXA.check(len(body))
    header = [cell for cell in above[-1].cells if cell] if above else []
    header = header if len(header) > 1 and abs(len(header) - len(body)) <= 1 else []
    note_left_out(grid, above[-1:] + body if header else body, notes)
    rows = [row.cells for row in body]
    firsts = [row[0] for row in rows]
    if header[1:] and header[1:] == firsts[:-1] and header[0] not in firsts and firsts[-1] not in header:
        rows.insert(0, header[:1] + [""] * (len(rows[0]) - 2))  # R prints a triangle without its first row
    firsts = [row[0] for row in rows]
    if any(map(cells.is_text, firsts)) or all(len(row) == len(rows) + 1 and row[-1] for row in rows):
        return firsts, _in_row_order([row[1:] for row in rows], firsts, header[-len(rows) :], notes)
    if len(header) != len(rows):
        notes.append("The matrix has no names, so its rows are numbered.")
        header = [str(place + 1) for place in range(len(rows))]
    return header, rows


def _is_heading(row: list[str]) -> bool:
    """Words, a name with no distance, or names after an empty corner."""
    if not row[0]:
        return not any(map(cells.is_number, row)) or all(cell.isdigit() for cell in row[1:])
    return is_words(row) or (cells.is_text(row[0]) and not any(map(cells.is_number, row)))


def _begins_triangle(row: list[str], below: Rows) -> bool:
    """A name alone is the first row of a lower triangle if the rows below lack their diagonal."""
    given = [[cell for cell in values[1:] if not cells.is_missing(cell)] for values in below[:3]]
    is_alone = bool(row[0]) and all(map(cells.is_missing, row[1:]))
    has_diagonal = all(values and not values[-1].strip("0.,") for values in given)
    return is_alone and list(map(len, given)) == [1, 2, 3][: len(given)] and not has_diagonal


def _in_row_order(rows: Rows, names: list[str], columns: list[str], notes: list[str]) -> Rows:
    known, headed = set(names), set(columns)
    if columns and known.isdisjoint(headed):
        notes.append(
            f"The columns ({listed(columns)}) are named unlike the rows, and were taken in their order."
        )
    if [name for name in columns if name in known] == [name for name in names if name in headed]:
        return rows
    if known != headed or len(known) < len(names) or any(len(row) < len(names) for row in rows):
        raise InputError(
            f"The columns ({listed(columns)}) and the rows ({listed(names)}) of a distance matrix must have "
            "the same names, in the same order."
        )
    notes.append("The columns were put in the order of the rows.")
    places = {name: place for place, name in enumerate(columns)}
    return [[row[places[name]] for name in names] + row[len(names) :] for row in rows]


def _placed(rows: Rows, names: list[str]) -> Rows:
    """A square of cells, empty where the file gives nothing."""
    n = len(rows)
    shapes = ([shape(i, n) for i in range(n)] for shape in SHAPES.values())
    spans = min(shapes, key=lambda spans: sum(abs(len(a) - len(b)) for a, b in zip(spans, rows, strict=True)))
    square = []
    for name, row, span in zip(names, rows, spans, strict=True):
        if len(row) < len(span) or any(row[len(span) :]):
            raise InputError(
                f"Row {quoted(name)} has {count(len(row), 'value')} where {len(span):,} are expected, "
                f"so one is missing or extra. The matrix must be {n:,} × {n:,} or a triangle."
            )
        square.append([""] * span.start + row[: len(span)] + [""] * (n - span.stop))
    return square


def _numbers(square: Rows, names: list[str], notes: list[str]) -> NDArray[np.float64]:
    if any("/" in "".join(row) for row in square):
        square = [list(map(cells.as_decimal, row)) for row in tracked(square, "Reading fractions", 50)]
    rows = cells.as_numbers(square, None, notes)
    for name, text, row in zip(names, square, rows, strict=True):
        if row is None:
            stray = next((cell for cell in text if cells.is_text(cell)), " ".join(text))
            raise InputError(f"Row {quoted(name)} holds {quoted(stray)}, which is not a number.")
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
    refuse(
        diagonal & (np.abs(given) > TOLERANCE * scale),
        "is {0:g}, but must be 0: this is not a matrix of distances",
    )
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
