import io

import pytest

import bioviz as bv

MATRIX = [[0, 2, 4], [2, 0, 6], [4, 6, 0]]


def read(text):
    return bv.read_distances(text.replace("/", "\n").encode())


@pytest.mark.parametrize(
    "text",
    [
        "3/A/B 2/C 4 6",
        "3/A 0/B 2 0/C 4 6 0",
        "3/A 2 4/B 6/C",
        "3/A 0 2 4/B 0 6/C 0",
        "  3/A 0 2/ 4/B 2 0/ 6/C 4/ 6 0//",
        "3/A 0,0 2,0 4,0/B 2,0 0,0 6,0/C 4,0 6,0 0,0",
        "A B C/A 0 2 4/B 2 0 6/C 4 6 0",
        "A 0 2 4/B 2 0 6/C 4 6 0",
        "A,B,C/0,2,4/2,0,6/4,6,0",
        "taxon;A;B;C/A;0;2,0;4/B;2,0;0;6/C;4;6;0",
        ",A,B,C/A,,2,4/B,,,6/C,,,",
        "\tA\tB\tC/A\t-/B\t2\t-/C\t4\t6\t-",
        ",C,A,B/A,4,0,2/B,6,2,0/C,0,4,6",
        "A/B 2/C 4 6",
        "A 2 4/B 6/C",
        "  A B/B 2/C 4 6",
        "Distances/A 0/B 2 0/C 4 6 0",
        "Distances of three apes, 2024/,A,B,C/A,0,2,4/B,2,0,6/C,4,6,0",
        "Three apes/3/A/B 2/C 4 6",
    ],
)
def test_every_dialect(text):
    table = read(text)
    assert table.to_numpy().tolist() == MATRIX
    assert table.index.tolist() == table.columns.tolist() == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("3/E. coli   /Strain 12  2/Salmonell14 6", ["E. coli", "Strain 12", "Salmonell1"]),
        (
            "3/Homo sapiens sapiens/Pan troglodytes 2/Gorilla 4 6",
            ["Homo sapiens sapiens", "Pan troglodytes", "Gorilla"],
        ),
        ("3/1/2 2/007 4 6", ["1", "2", "007"]),
        ("3/NA/NA 2/C 4 6", ["NA", "NA_2", "C"]),
        ("0 2 4/2 0 6/4 6 0", ["1", "2", "3"]),
        (",0,1,2/0,0,2,4/1,2,0,6/2,4,6,0", ["0", "1", "2"]),
    ],
)
def test_names(text, names):
    table = read(text)
    assert (table.index.tolist(), table.to_numpy().tolist()) == (names, MATRIX)


def test_workbook():
    table, file = read("3/A/B 2/C 4 6"), io.BytesIO()
    table.to_excel(file)
    assert bv.read_distances(file.getvalue()).equals(table)


def test_rounding_is_not_asymmetry():
    table = read("2/A 0 0.3/B 0.30000000000000004 0")
    assert table.loc["A", "B"] == table.loc["B", "A"] == 0.3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2/A 0 0.3/B 0.4 0", "“A” to “B” is 0.3, but 0.4 the other way"),
        (",A,B,C/A,0,2,/B,2,0,6/C,4,6,0", "“A” to “C” is missing"),
        ("3/A/B -2/C 4 6", "“B” to “A” is -2"),
        ("A 1 0.5/B 0.5 1", "“A” to “A” is 1"),
        ("3/A 0 2 4/B 2 0/C 4 6 0", "“B” has 2 values where 3"),
        ("3/A/B 2/C 4 x", "“C” holds “x”"),
        ("4/A/B 2/C 4 6", "promises 4 taxa"),
        ("999999999/A", "limit"),
        ("", "at least two rows"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(bv.InputError, match=cause):
        read(text)
