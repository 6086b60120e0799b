"""Many strings kept as one text, which spares millions of reads a Python object each."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping, Sequence, ValuesView
from dataclasses import dataclass
from itertools import pairwise
from typing import overload

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from bioviz.core.alphabets import code_points


@dataclass(frozen=True, eq=False)
class Strings(Sequence[str]):
    text: str  # each string, and a line end after it
    starts: NDArray[np.int64]  # where each begins in the text, and where the text ends

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts) - 1

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[str]:
        text = self.text
        return (text[start : stop - 1] for start, stop in pairwise(self.starts.data))

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice) -> "Strings": ...
    def __getitem__(self, at: int | slice) -> "str | Strings":
        places = range(len(self))[at]
        if isinstance(places, int):
            return self.text[self.starts[places] : self.starts[places + 1] - 1]
        if places.step != 1 or not places:
            return packed(self[place] for place in places)
        starts = self.starts[places.start : places.stop + 1]
        return Strings(self.text[starts[0] : starts[-1]], starts - starts[0])


def packed(strings: Iterable[str]) -> Strings:
    if isinstance(strings, Strings):
        return strings
    strings = list(strings)
    sizes = np.fromiter(map(len, strings), np.int64, len(strings)) + 1
    return Strings("\n".join([*strings, ""]), np.append(0, np.cumsum(sizes)))


def joined(parts: Sequence[Strings]) -> Strings:
    sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
    return Strings("".join(part.text for part in parts), np.cumsum(sizes))


def lines_of(text: str) -> Strings:
    """The lines of a text that is empty or ends in a line end."""
    return Strings(text, np.append(0, np.flatnonzero(code_points(text) == ord("\n")) + 1))


@dataclass(frozen=True, eq=False, repr=False)
class NamedStrings(Mapping[str, str]):
    """A read-only dict. The table of names is built only when one is looked up."""

    names: Strings  # all different
    strings: Strings

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> str:
        return self.strings[self._places[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return repr(dict(self.items()))

    def __or__(self, other: Mapping[str, str]) -> dict[str, str]:
        return dict([*self.items(), *other.items()])

    def __ror__(self, other: Mapping[str, str]) -> dict[str, str]:
        return dict([*other.items(), *self.items()])

    def values(self) -> ValuesView[str]:
        return _Values(self)

    def items(self) -> ItemsView[str, str]:
        return _Items(self)


class _Values(ValuesView[str]):
    _mapping: NamedStrings

    def __iter__(self) -> Iterator[str]:
        return iter(self._mapping.strings)


class _Items(ItemsView[str, str]):
    _mapping: NamedStrings

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self._mapping.names, self._mapping.strings, strict=True)
