import pandas as pd
import pytest
from Bio.Align import substitution_matrices

from bioviz import InputError
from bioviz.algorithms.scoring import MATRICES, scoring_scheme


def score(scoring, x, y):
    return scoring.unscaled(scoring.pairs[scoring.encode(x)[0], scoring.encode(y)[0]])


@pytest.mark.parametrize("name", MATRICES)
def test_named_matrices_keep_their_scores(name):
    scoring, published = scoring_scheme(matrix=name.lower()), substitution_matrices.load(name)
    assert all(score(scoring, x, y) == value for (x, y), value in published.items())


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
