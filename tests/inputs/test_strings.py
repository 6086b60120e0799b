from itertools import product

import pytest

from bioviz.core.strings import joined, lines_of, packed

WORDS = ["AC", "", "é🧬", "two\nlines", "G"]


def test_packed_strings_index_and_slice_like_a_list():
    strings = packed(WORDS)
    assert [strings[i] for i in range(-5, 5)] == WORDS * 2
    assert strings.lengths.tolist() == list(map(len, WORDS))
    ends = [None, -7, -2, 0, 1, 4, 9]
    for start, stop, step in product(ends, ends, [None, 2, -1]):
        assert list(strings[start:stop:step]) == WORDS[start:stop:step]
    with pytest.raises(IndexError):
        strings[5]


def test_parts_join_in_order():
    parts = [packed([]), packed(WORDS), lines_of(""), lines_of("é\n\nT\n")]
    assert list(joined(parts)) == [*WORDS, "é", "", "T"]
