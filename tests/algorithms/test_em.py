from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array, issparse
from scipy.special import softmax

import bioviz as bv
from bioviz.algorithms import em

READS = [[1, 1], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("start_is", "z", "reads", "molecules"),
    [("read_share", "2/3", "5/9", "5/7"), ("molecule_share", "1/2", "1/2", "2/3")],
)
@pytest.mark.parametrize("length", [1, 10, 137])
def test_one_step_is_exact_and_the_length_cancels(start_is, z, reads, molecules, length):
    result = bv.estimate_abundance(
        READS, [length, 2 * length], start=[0.5, 0.5], start_is=start_is, iterations=1
    )
    assert (result.iteration(1).z[0, 0], result.iteration(1).after[0]) == (Fraction(z), Fraction(reads))
    assert result.read_share[0] == pytest.approx(Fraction(reads))
    assert result.molecule_share[0] == pytest.approx(Fraction(molecules))
    assert result.stopped == "iteration limit"


@pytest.mark.parametrize(
    ("lengths", "reads", "molecules"), [([10, 20], 3**-0.5, 3**0.5 - 1), ([10, 10], 0.5, 0.5)]
)
def test_a_hundred_steps(lengths, reads, molecules):
    result = bv.estimate_abundance(READS, lengths)
    assert (result.read_share[0], result.molecule_share[0]) == pytest.approx((reads, molecules))
    assert (result.stopped, len(result.log_likelihood_history)) == ("converged", 101)


def test_identical_isoforms_keep_their_starting_ratio():
    result = bv.estimate_abundance([[1, 1, 1], [1, 0, 0], [0, 1, 1]], [5, 9, 9], start=[6, 3, 1])
    assert result.twins == [[1, 2]]
    assert result.read_share[1] / result.read_share[2] == pytest.approx(3)


def test_reads_compatible_with_nothing_are_counted_and_left_out():
    result = bv.estimate_abundance([*READS, [0, 0]], [10, 20], counts=[1, 1, 1, 4])
    assert (result.problem.left_out, result.read_share[0]) == (4, pytest.approx(3**-0.5))


def test_lengths_are_matched_by_name():
    table = pd.DataFrame(READS, columns=["A", "B"])
    assert bv.estimate_abundance(table, {"B": 20, "A": 10}).read_share[0] == pytest.approx(3**-0.5)
    with pytest.raises(bv.InputError, match="B is missing"):
        bv.estimate_abundance(table, {"b": 20, "A": 10})


@pytest.mark.parametrize(
    ("reads", "options", "message"),
    [
        ([[0, 0]], {}, "No read is compatible"),
        (READS, {"start": [1, 0]}, "r3 could come from starts at 0"),
        (READS, {"counts": [1, -1, 1]}, "r2 has -1"),
        (READS, {"counts": [1, 1]}, "need 3 numbers"),
        ([[1, 2]], {}, "r1 has 2 for B"),
        (READS, {"start_is": "theta"}, "start_is must be one of"),
    ],
)
def test_bad_input_is_named(reads, options, message):
    with pytest.raises(bv.InputError, match=message):
        bv.estimate_abundance(reads, [10, 20], **options)


@pytest.mark.parametrize("seed", range(12))
def test_em_climbs_to_what_a_general_optimiser_finds(seed):
    rng = np.random.default_rng(seed)
    compatible = np.vstack(
        [np.eye(4), np.maximum(rng.integers(0, 2, (6, 4)), np.eye(4)[rng.integers(0, 4, 6)])]
    )
    lengths, counts = rng.integers(50, 500, 4), rng.integers(1, 30, 10)

    def likelihood(share):
        return sum(n * np.log(sum(row * share / lengths)) for row, n in zip(compatible, counts, strict=True))

    best = minimize(lambda logits: -likelihood(softmax(logits)), np.zeros(4), method="BFGS", tol=1e-10)
    result = bv.estimate_abundance(compatible, lengths, counts=counts, iterations=2000)
    assert result.read_share == pytest.approx(softmax(best.x), abs=1e-4)
    assert result.log_likelihood == pytest.approx(likelihood(result.read_share))
    assert np.diff(result.log_likelihood_history).min() > -1e-9
    expanded = bv.estimate_abundance(compatible.repeat(counts, axis=0), lengths, iterations=5)
    assert expanded.read_share == pytest.approx(result.read_share_history[5])


@pytest.mark.parametrize("seed", range(5))
def test_extreme_input_gives_shares_or_a_message(seed):
    rng, amounts = np.random.default_rng(seed), [0, 1e-30, 1e-300, 1, 1, 7, 1e15, 1e99]
    solved = 0
    for _ in range(150):
        lengths, counts, start = (rng.choice(amounts, size) for size in (2, 3, 2))
        try:
            result = bv.estimate_abundance(rng.integers(0, 2, (3, 2)), lengths, counts=counts, start=start)
        except bv.InputError:
            continue
        assert np.isfinite(result.log_likelihood) and result.molecule_share.sum() == pytest.approx(1)
        solved += 1
    assert solved


@pytest.mark.parametrize(
    "store", [np.array, csr_array, lambda y: pd.DataFrame.sparse.from_spmatrix(csr_array(y))]
)
def test_a_sparse_problem_equals_the_dense_steps(store):
    rng = np.random.default_rng(0)
    compatible = np.maximum(rng.random((400, 90)) < 0.03, np.eye(90)[rng.integers(0, 90, 400)]).astype(int)
    lengths, counts = rng.integers(50, 500, 90), rng.integers(1, 30, 400)
    result = bv.estimate_abundance(store(compatible), lengths, counts=counts, iterations=20)
    share = np.full(90, 1 / 90)
    for _ in range(20):
        share = em.m_step(em.e_step(compatible, lengths, share), counts)
    assert issparse(result.problem.compatible)
    assert result.read_share == pytest.approx(share, rel=1e-12)
    assert result.log_likelihood == pytest.approx(em.log_likelihood(compatible, lengths, counts, share))


def test_a_repeated_isoform_is_refused():
    with pytest.raises(bv.InputError, match="A stands more than once in the lengths"):
        bv.estimate_abundance(pd.DataFrame(READS, columns=["A", "B"]), pd.Series([10, 20, 30], [*"ABA"]))
    with pytest.raises(bv.InputError, match="A stands more than once in the compatibility"):
        bv.estimate_abundance(pd.DataFrame(READS, columns=["A", "A"]), {"A": 10})
