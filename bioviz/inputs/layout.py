"""Finding the table in a grid of cells: its title, its header and its row names."""

import re
from itertools import pairwise

from bioviz.core.errors import InputError
from bioviz.inputs.cells import is_missing, is_number, is_text
from bioviz.inputs.grid import SAMPLE, Grid, Row, usual_width
from bioviz.inputs.notes import counted, listed, quoted

# Headings of a first column that settle whether it names the rows or labels them.
names_rows = re.compile(
    r"(?i)#? ?(gene|probe|orf|transcript|isoform|protein|read|state|sample|patient|point|taxon|row|symbol|from"
    r"|(.*[ ._])?(id|name))s?"
).fullmatch
labels_rows = re.compile(
    r"(?i)#? ?(label|class|group|cluster|(cell.?)?type|condition|chr(om(osome)?)?)"
).fullmatch


def find_table(grid: Grid, header: bool | None, notes: list[str]) -> tuple[list[str] | None, list[list[str]]]:
    """The header, if there is one, and the rows under it, all equally wide."""
    if not grid.rows:
        raise InputError("The table is empty. Give one row a line, with its cells apart by tabs or commas.")
    width = min(usual_width([row.cells for row in grid.rows]), max(_extent(row.cells) for row in grid.rows))
    top, *rows = _without_margins(grid, width, notes)
    numeric = _numeric_columns(rows, width)
    if header is None:
        header = _is_header(top.cells, [row.cells for row in rows[:SAMPLE]], numeric)
        if not header:
            notes.append("The first row was read as data, not as a header, so the columns are numbered.")
    if not header:
        return None, _equally_wide([top, *rows], width, grid.separator, notes)
    if (
        _extent(top.cells) == width - 1
        and top.cells[0]
        and len(top.cells) < max(len(r.cells) for r in grid.rows)
    ):
        top = Row(top.line, ["", *top.cells])  # R leaves out the heading of the row names
    body = [row for row in rows if row.cells != top.cells or not numeric]
    if len(body) < len(rows):
        notes.append(f"Left out {counted(len(rows) - len(body), 'repeat')} of the header.")
    if not body:
        raise InputError(f"The table has a header ({listed(top.cells)}) but no rows under it.")
    headings, *cells = _equally_wide([top, *body], width, grid.separator, notes)
    return headings, cells


def are_row_names(heading: str | None, column: tuple[str, ...], beside_numbers: bool) -> bool:
    """Whether the first column names the rows. If not, it stays a column, and can serve as a label."""
    if heading is not None and (not heading or names_rows(heading)):
        return True
    if heading and labels_rows(heading):
        return False
    texts = sum(map(is_text, column))
    if texts == 0 or (texts < sum(map(bool, map(is_number, column))) and not _look_like_ids(column)):
        return False
    distinct = len(set(column))
    return distinct > len(column) / 2 if beside_numbers else distinct == len(column)


def _look_like_ids(column: tuple[str, ...]) -> bool:
    return len(set(column)) == len(column) and all(cell.isalnum() for cell in column)


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next(place for place in range(len(cells), 0, -1) if cells[place - 1])


def _numeric_columns(rows: list[Row], width: int) -> list[int]:
    sample = [row.cells for row in rows[: max(SAMPLE * SAMPLE // width, 3)] if len(row.cells) >= width]
    return [
        place
        for place, column in enumerate(zip(*sample, strict=False))
        if sum(map(bool, map(is_number, column))) >= max(sum(map(is_text, column)), 1)
    ]


def _without_margins(grid: Grid, width: int, notes: list[str]) -> list[Row]:
    """Leave out titles above the table, comments within it and remarks below it."""
    spaced = grid.separator == " "
    numeric = _numeric_columns(grid.rows[len(grid.rows) // 2 :], width)

    def is_words(cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        return is_text(filled[0]) and 2 * sum(map(is_text, filled)) > len(filled)

    def is_title(cells: list[str], below: list[str]) -> bool:
        filled = len(cells) - cells.count("")
        if len(below) >= width - 1 and len(numeric) > 0 and all(_is_heading(cell) for cell in below):
            return is_words(cells) and (len(below) - below.count("") >= max(filled, width - 1) or spaced)
        if spaced:
            return is_words(cells) and len(cells) not in (width, width - 1)
        fills_header = filled == width - 1 and (not cells[0] or len(cells) == filled == 1 and _is_data(below))
        return width > 1 and filled <= width / 2 and not fills_header and is_text(next(filter(None, cells)))

    def is_remark(cells: list[str]) -> bool:
        if spaced:
            return len(cells) != width and is_words(cells) and len(cells) > 1 and bool(numeric)
        return width > 1 and _extent(cells) <= max(width / 2, 1) and is_words(cells) and " " in cells[0]

    rows = [row for row in grid.rows if not (row.cells[0].startswith("#") and _extent(row.cells) != width)]
    first, last = 0, len(rows)
    while first < last - 1 and is_title(rows[first].cells, rows[first + 1].cells):
        first += 1
    while last > first + 2 and is_remark(rows[last - 1].cells):
        last -= 1
    rows = rows[first:last] or grid.rows
    kept = {row.line for row in rows}
    if texts := [" ".join(row.cells).strip() for row in grid.rows if row.line not in kept]:
        notes.append(f"Left out {counted(len(texts), 'line')} of title or comment: {listed(texts, 3)}.")
    return rows


def _is_heading(cell: str) -> bool:
    return not cell or (is_text(cell) and not cell[0].isdigit())


def _is_data(cells: list[str]) -> bool:
    return any(map(is_number, cells))


def _is_header(top: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    if not below:
        return not _is_data(top)
    if not top[0] or names_rows(top[0]) or labels_rows(top[0]):
        return True
    if not numeric:  # all text: a heading does not come back as a value
        again = sum(any(row[place : place + 1] == [cell] for row in below) for place, cell in enumerate(top))
        return not _is_data(top) and 2 * again <= len(top)
    above_numbers = [top[place] for place in numeric if place < len(top)]
    if not _is_data(top) and len(top) < len(below[0]):
        return True
    if any(map(is_text, above_numbers)) and (is_text(top[0]) or not _is_data(top[1:])):
        return not _is_data(above_numbers) or sum(map(is_text, above_numbers)) * 2 >= len(above_numbers)
    return _are_times(top, below, numeric)


def _are_times(top: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """A header such as 0 10 20: rising whole numbers, over named rows of numbers that are not whole."""
    times = top[1:] if is_text(top[0]) else top
    if 0 in numeric or len(times) < 3 or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in times):
        return False
    fractional = all(
        any(not (cell.lstrip("-").isdigit() or is_missing(cell)) for cell in row[1:]) for row in below
    )
    return all(a < b for a, b in pairwise(map(int, times))) and (fractional or len(top) < len(below[0]))


def _equally_wide(rows: list[Row], width: int, separator: str, notes: list[str]) -> list[list[str]]:
    short = [row.line for row in rows if len(row.cells) < width]
    for line, cells in rows:
        if any(cells[width:]) or (len(cells) < width and separator == " "):
            remedy = "Write NA for a missing value, and put" if separator == " " else "Put"
            raise InputError(
                f"Line {line:,} has {counted(_extent(cells), 'cell')} where the others have {width:,}: "
                f"{quoted(' '.join(cells))}. {remedy} quotes around a name that holds the separator."
            )
    if short:
        notes.append(
            f"{counted(len(short), 'row')} ended early, first on line {short[0]:,}: the rest is missing."
        )
    return [cells if len(cells) == width else (cells + [""] * width)[:width] for _, cells in rows]
