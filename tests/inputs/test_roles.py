"""What is not data is not used as data, and real doubt is a question whose every answer settles it."""

import numpy as np
import pytest

import bioviz as bv
from bioviz.core.errors import Doubt
from bioviz.core.words import Caution
from bioviz.inputs.tables import numeric_rows

MEASURED = np.random.default_rng(0).normal(5, 2, (12, 3)).round(2)


def table(**extra):
    """Three measurements, after these columns."""
    rows = [[*(values[row] for values in extra.values()), *MEASURED[row]] for row in range(12)]
    return "\n".join(",".join(map(str, row)) for row in [[*extra, "a", "b", "c"], *rows]).encode()


def points(text, **options):
    return numeric_rows(bv.read_table(text, **options))


def doubt_about(text):
    with pytest.raises(Doubt) as asked:
        points(text)
    return asked.value


CODES, COUNT, GROUPS = [7157 + 811 * n * n for n in range(12)], range(1, 13), [1, 2] * 6


@pytest.mark.parametrize(
    "extra",
    [
        {"EntrezGeneID": CODES},
        {"NCBI gene id": CODES},
        {"index": range(12)},
        {"no": COUNT},
        {"#": COUNT},
        {"Sample No.": COUNT},
        {"cluster": GROUPS},
        {"seurat_clusters": GROUPS},
        {"cluster_id": GROUPS},
        {"patient_id": GROUPS},
        {"gene": list("ABCDEFGHIJKL"), "entrez": CODES, "batch": GROUPS},
    ],
    ids=lambda extra: " ".join(extra),
)
def test_numbers_that_are_plainly_not_data_are_left_out_with_a_warning(extra):
    rows = points(table(**extra))
    assert rows.values.to_numpy().tolist() == MEASURED.tolist()
    said = [note for note in rows.notes if isinstance(note, Caution)] or [rows.values.index.name]
    assert list(extra)[-1] in said[-1]


@pytest.mark.parametrize(
    "extra",
    [
        {"locus": CODES},
        {"t": COUNT},
        {"stage": GROUPS},
        {"weight": [1] * 12},
        {"gene_length": [n % 7 * 100 + n for n in range(11)] + [1]},
        {"Total": MEASURED.sum(1).round(2)},
        {"chr": [1, 2, 3, 4, 5, 6] * 2},
        {"gene": list("ABCDEFGHIJKL"), "Start": CODES, "End": CODES, "Length": COUNT},
    ],
    ids=lambda extra: " ".join(extra),
)
def test_numbers_that_may_not_be_data_are_asked_about(extra):
    doubt = doubt_about(table(**extra))
    assert doubt.field == "roles" and "roles={" in str(doubt) and list(extra)[-1] in doubt.question
    widths = [points(table(**extra), **answer).values.shape[1] for answer in doubt.answers.values()]
    assert widths == [3, 3 + len(extra.keys() - {"gene"})]


@pytest.mark.parametrize(
    "text",
    [
        "x y/1 1/2 1/3 5/4 4",
        "1 2/3 4/5 6/7 9",
        "0 1/4 0/4 1/0 0",
        "1 2 3/4 5 6/7 8 9/1 0 2",
        "gene Id1 Id2/a 1 2/b 3 2",
        "gene group1 group2/a 1 2/b 1 2/c 3 3",
        "height weight age/170 60 31/180 80 42/160 55 28",
        "yes no/5 1/7 2",
        "a 1 2 3 5/b 5 3 2 2/c 1 4 4 1/d 11 13 14 18",
    ],
)
def test_small_typed_tables_are_all_data_and_nothing_is_asked(text):
    numbers = [float(cell) for cell in text.replace("/", " ").split() if cell.isdigit()]
    assert points(text.replace("/", "\n").encode()).values.to_numpy().ravel().tolist() == numbers


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("0,1,2;0.5,1.5,0.1;2.5,0.3,1.1;1.2,1.3,0.7", "0 1 2"),
        ("species 1 2 3 4;A 0 1 1 0;B 1 1 0 0;C 0 0 0 1", "1 2 3 4"),
        ("die 1 2 3 4 5 6;F 1/6 1/6 1/6 1/6 1/6 1/6;L 0.1 0.1 0.1 0.1 0.1 0.5", "1 2 3 4 5 6"),
        ("1 2;A 0 1;B 1 1;C 0 0", "1 2"),
        ("sex,diet,weight;F,fat,NA;F,chow,21.5;M,fat,30.1;M,chow,27", "sex diet weight"),
    ],
)
def test_a_header_of_numbers_or_over_a_missing_one_is_found(text, columns):
    read = bv.read_table(text.replace(";", "\n").encode())
    assert (list(read.columns), len(read)) == (columns.split(), text.count(";"))


@pytest.mark.parametrize(
    "text",
    [
        "0,1;0.5,1.5;2.5,0.3;1.2,1.3",
        "yeast 0 10 20 30;a 5 9 2 7;b 8 1 3 3",
        "0 5 15 30 60;300 2 410 7 9;280 1 2 3 1;250 9 1 1 2",
        "sp 1 2 3;A 0 1 1;B 1 1 0;C 0 0 0",
        "land 2019 2020 2021;a 5 9 12;b 8 1 3;c 4 4 7",
        "sky,windy,play;sun,windy,play;rain,calm,stay;sun,calm,play",
    ],
)
def test_a_first_row_that_could_be_either_is_asked_about(text):
    file = text.replace(";", "\n").encode()
    doubt = doubt_about(file)
    assert doubt.field == "header" and "header=True or header=False" in str(doubt)
    assert [len(bv.read_table(file, **answer)) for answer in doubt.answers.values()] == [
        text.count(";"),
        text.count(";") + 1,
    ]


def test_each_role_can_be_given_to_any_column():
    text = b"gene,symbol,dose,score,x\n11,a,1,1/2,5\n12,b,2,1/4,6"
    roles = {"gene": "number", "symbol": "name", "dose": "category", "score": "number", "x": "ignored"}
    rows = points(text, roles=roles)
    assert rows.values.to_dict("index") == {"a": {"gene": 11, "score": 0.5}, "b": {"gene": 12, "score": 0.25}}
    assert list(rows.labels) == ["dose"]
    with pytest.raises(bv.InputError, match="“symbol” must hold numbers, but row 1 holds “a”"):
        points(text, roles={"symbol": "number"})


def test_rows_of_summary_are_no_genes():
    rows = points(b"gene,a,b\nMean,1,2\ng2,3,5\n__other,70,80\nTotal,74,87")
    assert list(rows.values.index) == ["Mean", "g2"]
    assert any(isinstance(note, Caution) and "Total" in note for note in rows.notes)


def test_a_slip_in_a_column_of_numbers_is_named_and_not_dropped():
    text = table().replace(str(MEASURED[7, 1]).encode(), b"1..2")
    doubt = doubt_about(text)
    assert "“b” holds numbers, but row 8 has “1..2”" in doubt.question
    assert all(list(points(text, **answer).values) == ["a", "c"] for answer in doubt.answers.values())
