"""Building a suffix tree, checked by a search."""

import random

from pydivsufsort import divsufsort, kasai
from suffix_trees.STree import STree

import bioviz as bv
from benchmarks.harness import Case


def case(text, size, target=None):
    return Case(
        "suffix tree",
        size,
        ours=lambda: bv.SuffixTree(text),
        peers={"suffix-trees": lambda: STree(text)},
        agrees=lambda ours, theirs: ours.find("GATC") == sorted(theirs.find_all("GATC")),
        target=target,
        also={"pydivsufsort (array and LCP)": lambda: kasai(text.encode(), divsufsort(text.encode()))},
    )


def cases():
    (phage,) = bv.load_example("lambda_phage").values()
    yield case(phage[:4850], "4,850 nt of lambda phage")
    yield case(phage, "lambda phage, 48,502 nt", target=50)
    yield case("".join(random.Random(0).choices("ACGT", k=485_000)), "485,000 random nt")
