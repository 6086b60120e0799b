from itertools import product
from math import floor
from pathlib import Path

import pandas as pd
import pytest
from Bio.Align import substitution_matrices
from Bio.Data.IUPACData import ambiguous_dna_values

import bioviz as bv
from bioviz import InputError
from bioviz.algorithms.scoring import MATRICES, scoring_scheme

NCBI_DATA = Path("/usr/share/ncbi/data")  # Debian's ncbi-data


def score(scoring, x, y):
    return scoring.unscaled(scoring.pairs[scoring.encode(x)[0], scoring.encode(y)[0]])


@pytest.mark.skipif(not NCBI_DATA.is_dir(), reason="NCBI's data files are not installed")
@pytest.mark.parametrize("name", [name for name in MATRICES if name != "NUC.4.4"])
def test_protein_matrices_are_ncbi_s_in_every_cell(name):
    scoring, published = scoring_scheme(matrix=name.lower()), substitution_matrices.read(NCBI_DATA / name)
    assert set(scoring.alphabet) == set(published.alphabet)
    assert {pair: score(scoring, *pair) for pair, _ in published.items()} == dict(published.items())


@pytest.mark.parametrize(
    ("name", "pair", "value"),
    [("BLOSUM80", "WW", 11), ("BLOSUM62", "AX", -1), ("BLOSUM62", "NB", 4), ("BLOSUM62", "IJ", 3)],
)
def test_cells_in_which_other_editions_differ_from_blast_s(name, pair, value):
    assert score(scoring_scheme(matrix=name), *pair) == value


def test_the_dna_matrix_scores_a_code_by_the_mean_of_its_bases():
    scoring = scoring_scheme(matrix="NUC.4.4")
    assert len(scoring.alphabet) == 15
    for base, code in product("ACGT", scoring.alphabet):
        each = [5 if base == other else -4 for other in ambiguous_dna_values[code]]
        assert score(scoring, base, code) == score(scoring, code, base) == floor(sum(each) / len(each) + 0.5)


def test_blosum80_gives_blastp_s_score():
    globins = bv.load_example("globins")
    scores = {"matrix": "BLOSUM80", "gap_open": -10, "gap_extend": -1, "gap_formula": "blast"}
    assert bv.align(globins["HBB_HUMAN"], globins["MYG_HORSE"], mode="local", **scores).score == 80


@pytest.mark.parametrize(("name", "wildcard"), [("BLOSUM62", "X"), ("NUC.4.4", "N")])
def test_a_stranger_is_scored_as_the_wildcard(name, wildcard):
    scoring = scoring_scheme(matrix=name)
    assert all(score(scoring, "?", y) == score(scoring, wildcard, y) for y in scoring.alphabet)
    assert scoring.notes_on("A??") == [f"'?' (2 in all) is not in {name}, and is scored as {wildcard}."]


def test_strangers_match_nothing_without_a_matrix():
    assert score(scoring_scheme(match=2, mismatch=-3), "N", "N") == -3


def test_the_two_gap_formulas():
    assert scoring_scheme(gap_open=-5, gap_extend=-2).gap(3) == -9
    assert scoring_scheme(gap_open=-5, gap_extend=-2, gap_formula="blast").gap(3) == -11
    assert scoring_scheme(gap_open=-5, gap_formula="blast").gap(3) == -15


def test_decimals_are_kept_exactly():
    scoring = scoring_scheme(match=0.3, gap_open=-0.1)
    assert scoring.pairs[0, 0] + scoring.gap(3) == 0


@pytest.mark.parametrize("size", [1e-300, 1e-12, 1e-9, 1e-7, 4e-4, 1 + 1e-9, 1 + 1e-13, 9000 + 1e-9])
@pytest.mark.parametrize("formula", ["first", "blast"])
@pytest.mark.parametrize("field", ["match", "mismatch", "gap_open", "gap_extend", "matrix"])
def test_a_score_is_never_rounded_silently(field, formula, size):
    given = {"AA": 1, "AC": -size, "CC": 1} if field == "matrix" else -size
    with pytest.raises(InputError, match=f"is {-size}, but .* three decimals") as refusal:
        bv.align("ACCA", "ACA", **{"gap_extend": -1, "gap_formula": formula, field: given})
    assert refusal.value.field == field


def test_every_score_of_three_decimals_is_taken_as_it_is():
    for thousandths in (*range(1, 1100), *range(1100, 10_000_000, 9973)):
        assert score(scoring_scheme(match=thousandths / 1000), "A", "A") == thousandths / 1000
    assert score(scoring_scheme(match=0.1 + 0.2), "A", "A") == 0.3


def test_a_matrix_of_ones_own():
    table = pd.DataFrame([[2, -1], [-3, 4]], index=["a", "b"], columns=["a", "b"])
    assert [score(scoring_scheme(matrix=table), *pair) for pair in ("AB", "BA", "BB", "A?")] == [
        -1,
        -3,
        4,
        -3,
    ]
    assert score(scoring_scheme(matrix={"AA": 1, "AB": -2, "BB": 1}), "B", "A") == -2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gap_open": 11}, "as -11"),
        ({"match": float("nan")}, "match must be a number"),
        ({"mismatch": -1 / 3}, "three decimals"),
        ({"matrix": "BLOSUM1"}, "BLOSUM62"),
        ({"matrix": [[1, 2], [3, 4]]}, "each pair of letters"),
        ({"matrix": {"AA": 1, "BB": 1}}, "A with B"),
        ({"letters": "".join(map(chr, range(300)))}, "300 different letters"),
    ],
)
def test_bad_schemes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        scoring_scheme(**options)
