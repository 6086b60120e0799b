"""A Markdown table: a header, a rule of dashes, and rows, with bars between the cells."""

import re

from bioviz.core import limits
from bioviz.core.words import Caution
from bioviz.inputs.grid import Row
from bioviz.inputs.source import as_text
from bioviz.inputs.table_formats.base import File, TextTable, of_width

_is_rule = re.compile(r"\|? *:?-+:? *([|+] *:?-+:? *)*\|?").fullmatch
_EMPHASIS = re.compile(r"(\*{1,3}|`)(.+)\1")


def announces(file: File) -> bool:
    barred = [line.strip() for line in file.head.splitlines() if "|" in line]
    return len(barred) > 1 and bool(_is_rule(barred[1]))


def read(file: File) -> TextTable:
    rows: list[Row] = []
    rules = size = 0
    for number, line in enumerate(map(str.strip, as_text(file.data)), 1):
        if "|" not in line:
            continue
        # Further down, a row of single dashes is a row of missing values.
        if _is_rule(line) and (not rules or "--" in line):
            rules += 1
            if rules > 1:
                del rows[-1:]  # the next table's header
                file.notes.append(Caution("Only the first table was read."))
                break
        else:
            rows.append(Row(number, _cells(line)))
            size += len(rows[-1].cells) - 1
            limits.TABLE_ROWS.check(len(rows) - 2)
            limits.TABLE_CELLS.check(size - len(rows[0].cells))
    if not rows:
        return TextTable(None, [])
    limits.TABLE_COLUMNS.check(len(rows[0].cells) - 1)
    headings, *body = of_width(rows, len(rows[0].cells))
    return TextTable(headings if any(headings) else None, [cells for cells in body if any(cells)])


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return [_plain(cell.strip()) for cell in cells]


def _plain(cell: str) -> str:
    emphasised = _EMPHASIS.fullmatch(cell)
    text = emphasised[2] if emphasised else cell
    return re.sub(r"\\([|_*])", r"\1", text) if "\\" in text else text
