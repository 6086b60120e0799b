"""Global affine alignment with traceback, of a random sequence and a mutated copy."""

import random

import parasail
from Bio.Align import PairwiseAligner
from skbio.alignment import pair_align

import bioviz as bv
from benchmarks.harness import Case


def related_pair(length):
    rng = random.Random(0)
    a = rng.choices("ACGT", k=length)
    b = "".join(
        rng.choices([x, rng.choice("ACGT"), "", x + rng.choice("ACGT")], [80, 14, 3, 3])[0] for x in a
    )
    return "".join(a), (b + "".join(a))[:length]


def case(length, target=None):
    a, b = related_pair(length)
    biopython = PairwiseAligner(match_score=2, mismatch_score=-3, open_gap_score=-5, extend_gap_score=-2)
    matrix = parasail.matrix_create("ACGT", 2, -3)
    return Case(
        "affine alignment with traceback",
        f"{length:,} × {length:,}",
        ours=lambda: bv.align(a, b, match=2, mismatch=-3, gap_open=-5, gap_extend=-2).score,
        peers={
            # scikit-bio charges open + L × extend
            "scikit-bio": lambda: pair_align(a, b, sub_score=(2, -3), gap_cost=(3, 2), free_ends=False).score,
            "Biopython": lambda: biopython.align(a, b)[0].score,
        },
        agrees=lambda ours, theirs: ours == theirs,
        target=target,
        also={"parasail": lambda: parasail.nw_trace_scan_sat(a, b, 5, 2, matrix).traceback},
    )


def cases():
    yield case(950)
    yield case(3000, target=2)
    yield case(9500)
