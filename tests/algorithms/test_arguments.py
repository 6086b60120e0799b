"""Biopython's objects and pandas' labels mean the same as plain text and lists."""

import numpy as np
import pandas as pd
import pytest
from Bio.Align import MultipleSeqAlignment
from Bio.Phylo.TreeConstruction import DistanceMatrix
from Bio.Seq import MutableSeq, Seq
from Bio.SeqRecord import SeqRecord

import bioviz as bv
from bioviz.core.alphabets import is_dna

A, B = "ACGGTCATTGCAGATCCGTA", "ACGGTCATTGAAGATCCGTA"
START, TRANSITION = [0.3, 0.7], [[0.5, 0.5], [0.4, 0.6]]
EMISSION = [[0.1, 0.2, 0.3, 0.4], [0.3, 0.2, 0.1, 0.4]]
MODEL = bv.HMM("HL", "ACGT", START, TRANSITION, EMISSION)
CALLS = {
    "align": lambda a, b: bv.align(a, b).score,
    "blast": lambda a, b: [hit.score for hit in bv.blast(a, {"b": b}, word_size=7).hits],
    "distances": lambda a, b: bv.sequence_distances({"a": a, "b": b}).to_dict(),
    "suffix tree": lambda a, b: (bv.SuffixTree(a, b).text, list(bv.SuffixTree(a).find(a))),
    "assemble": lambda a, b: bv.assemble(a, [b, b]).pile_up.tolist(),
    "one read": lambda a, b: bv.assemble(a, b).pile_up.tolist(),
    "pseudoalign": lambda a, b: list(bv.pseudoalign({"a": a, "b": b}, [a], k=5, mates=[a]).reads),
    "viterbi": lambda a, _: MODEL.viterbi(a).log_probability,
}


@pytest.mark.parametrize("wrap", [Seq, MutableSeq, lambda text: SeqRecord(Seq(text))])
@pytest.mark.parametrize("call", CALLS)
def test_a_seq_is_its_text(call, wrap):
    assert CALLS[call](wrap(A), wrap(B)) == CALLS[call](A, B)


def test_records_bring_their_names():
    records = [SeqRecord(Seq(A), "a"), SeqRecord(Seq(B), "b")]
    for given in (records, iter(records), MultipleSeqAlignment(records)):
        assert bv.sequence_distances(given).loc["a", "b"] == 1 / 20


def test_a_distance_matrix_keeps_its_names():
    matrix = DistanceMatrix(["x", "y", "z"], [[0], [2, 0], [4, 6, 0]])
    assert bv.upgma(matrix).names == bv.neighbor_joining(matrix).names == ("x", "y", "z")


def test_single_precision_rounding_is_no_fault():
    d = np.array([[1.2e-7, 0.2, 0.4], [0.2, -1.2e-7, 0.6], [0.4, 0.6000001, 0]], np.float32)
    assert bv.upgma(d).distances.diagonal().tolist() == [0, 0, 0]
    with pytest.raises(bv.InputError, match="to itself"):
        bv.upgma(d + np.eye(3) / 100)


def test_numbered_states_are_compared():
    assert bv.sequence_distances({"a": "01?1", "b": "0011"}).loc["a", "b"] == 1 / 3


def test_an_hmm_follows_labels():
    start = pd.Series(START, list("HL"))[::-1]
    transition = pd.DataFrame(TRANSITION, list("HL"), list("HL")).iloc[::-1, ::-1]
    emission = pd.DataFrame(EMISSION, list("HL"), list("ACGT")).loc[["L", "H"], list("TGAC")]
    for first in (start, start.to_dict(), start.to_frame(), start.to_frame("start").T, pd.Series(START)):
        model = bv.HMM("HL", "ACGT", first, transition, emission)
        assert [p.tolist() for p in (model.start, model.transition, model.emission)] == [
            START,
            TRANSITION,
            EMISSION,
        ]
    die = bv.HMM(["F"], "123", [1], [[1]], pd.DataFrame([[0.5, 0.3, 0.2]], columns=[3, 2, 1]))
    assert die.emission.tolist() == [[0.2, 0.3, 0.5]]
    with pytest.raises(bv.InputError, match="labelled T, G, A, X, but must be A, C, G, T"):
        bv.HMM("HL", "ACGT", START, TRANSITION, emission.rename(columns={"C": "X"}))


@pytest.mark.parametrize("text", ["ACGT", "acgu", "AC-GT..NNNN", "ACGTACRY", "ACGTXXXXXX", "ACGTACGTACGTE"])
def test_dna(text):
    assert is_dna(text)


@pytest.mark.parametrize("text", ["", "---", "0101", "MKUAW", "MKVLEP", "GATTACAE", "mississippi"])
def test_not_dna(text):
    assert not is_dna(text)
