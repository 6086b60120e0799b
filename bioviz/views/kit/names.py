"""Users' names, cut to fit a figure so that they can still be told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from bioviz.views.kit.words import shorten

_RIVALS, _SEARCHED = 30, 2000  # bounds on the work for one name, since a slider redraws it at every move
_BETWEEN_WORDS = re.compile(r"[\W_]")


class Short(str):
    """A label that remembers the text it stands for, for tooltips and tables. Join it to other text with +."""

    whole: str

    def __add__(self, other: str) -> str:
        return standing_for(whole(self) + whole(other), f"{self}{other}")

    def __radd__(self, other: str) -> str:
        return standing_for(whole(other) + whole(self), f"{other}{self}")


def standing_for(name: str, label: str) -> str:
    if label == name:
        return name
    short = Short(label)
    short.whole = name
    return short


def whole(label: Any) -> str:
    return label.whole if isinstance(label, Short) else str(label)


def short_names(names: Iterable[Any], most: int = 18) -> list[str]:
    """Labels of at most `most` characters, which differ wherever the names do. Give only the names on show."""
    labels = [name if isinstance(name, str) else str(name) for name in names]
    long = list(dict.fromkeys(whole(label) for label in labels if len(label) > most))
    if not long:
        return labels
    taken, short = {label for label in labels if len(label) <= most}, {}
    for name, part in zip(long, _differing_parts(long, most), strict=True):
        label, copy = part, 1
        while label in taken:  # there was no room for all that differs
            copy += 1
            label = f"{part[: most - len(str(copy)) - 2]}({copy})"
        taken.add(label)
        short[name] = standing_for(name, label)
    return [short[whole(label)] if len(label) > most else label for label in labels]


def short_name(name: Any, among: Iterable[Any], most: int = 18) -> str:
    """One name, as in a title. Of a large set, only the first names and some that start like it are compared."""
    name = name if isinstance(name, str) else str(name)
    if len(name) <= most:
        return name
    others, start = list(islice(among, _SEARCHED)), name[: most - 1]
    alike = (other for other in others[_RIVALS:] if str(other).startswith(start))
    return short_names([*others[:_RIVALS], *islice(alike, _RIVALS), name], most)[-1]


def _differing_parts(names: Sequence[str], most: int) -> list[str]:
    """Drop what all the names share at either end, and then keep as much of the start as fits."""
    if len(names) == 1:
        return [shorten(names[0], most)]
    start, end = _shared_ends(names, most)
    lead = "…" if start else ""
    groups = defaultdict(list)
    for name in names:
        part = lead + name[start : len(name) - end] + ("…" if end else "")
        groups[part if len(part) <= most else part[: most - 1] + "…"].append(name)

    # Those that still look alike keep less of their start, to make room for where they differ in turn.
    labels: dict[str, str] = {}
    kept = (most - 3) // 2
    start, _ = _shared_ends(names, kept + 2)
    for label, group in groups.items():
        head = ("…" if start else "") + group[0][start : start + kept]
        if 1 < len(group) < len(names) and most - len(head) >= 3:
            rests = _differing_parts([name[start + kept :] for name in group], most - len(head))
            labels |= {name: head + rest for name, rest in zip(group, rests, strict=True)}
        else:
            labels |= dict.fromkeys(group, label)
    return [labels[name] for name in names]


def _shared_ends(names: Sequence[str], most: int) -> tuple[int, int]:
    """How many characters to drop from the start and from the end. The word that differs keeps all that fits."""
    first, shortest = names[0], min(map(len, names))
    shared = min(_shared_length(names), shortest - 1)
    word_start = shared - _first_word_length(first[:shared][::-1])
    word_end = shared + max(_first_word_length(name[shared:]) for name in names)
    start = max(word_start, min(shared, max(word_end, shared + 1) - (most - 2)))
    end = _shared_length([name[::-1] for name in names])
    end = min(end, shortest - shared - 1) if end < shortest else 0  # as in "X" and "not X"
    end -= _first_word_length(first[len(first) - end :])
    return (start if start > 1 else 0), (end if end > 1 else 0)  # an ellipsis takes one character itself


def _shared_length(names: Sequence[str]) -> int:
    """Of the start that all share, which is the start that the first and the last in sorted order share."""
    first, last = min(names), max(names)
    return next((i for i, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))


def _first_word_length(text: str) -> int:
    return len(_BETWEEN_WORDS.split(text, maxsplit=1)[0])
