"""Counts and lists as they are written in notes, messages and figures."""

from collections.abc import Iterable
from typing import Any


class Caution(str):
    """A note that bears on the result. A page shows it as a warning above the figure, and other notes quietly below."""


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def extent(rows: int, columns: int, how: str = "", set_aside: int = 0) -> str:
    """What of a table is used, as in "3,000 rows × 15 columns, rows scaled; 2 set aside"."""
    size = f"{count(rows, 'row')} × {count(columns, 'column')}"
    return size + (f", {how}" if how else "") + (f"; {set_aside:,} set aside" if set_aside else "")


def listing(names: Iterable[Any], most: int = 5) -> str:
    every = [str(name) for name in names]
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")
