"""The algorithms of computational biology, with their steps kept for showing.

Each public name is imported on first use, so `import bioviz` is quick.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "core.errors": ["InputError"],
    "inputs.sequences": ["read_sequences"],
    "inputs.tables": ["read_table", "transposed"],
    "inputs.roles": ["with_roles"],
    "inputs.numbers": ["numbers_of"],
    "inputs.source": ["read_text"],
    "inputs.distances": ["read_distances"],
    "inputs.examples": ["load_example"],
    "views.plot": ["plot"],
    "algorithms.pseudoalignment": ["pseudoalign"],
    "algorithms.em": ["estimate_abundance"],
    "algorithms.tsne": ["affinities", "kl_divergence", "tsne"],
    "algorithms.scaling": ["zscore_rows"],
    "algorithms.kmeans": ["kmeans"],
    "algorithms.hierarchical": ["hierarchical"],
    "algorithms.classification": ["prepare_table", "design_matrices"],
    "algorithms.classification.clusters": ["with_clusters"],
    "algorithms.logistic": ["logistic_regression", "one_vs_rest"],
    "algorithms.naive_bayes": ["naive_bayes"],
    "algorithms.hmm": ["HMM", "MarkovChain", "log_odds"],
    "algorithms.alignment": ["align", "penalty_map"],
    "algorithms.phylogeny": ["sequence_distances", "upgma", "neighbor_joining"],
    "algorithms.suffix_tree": ["SuffixTree", "assemble"],
    "algorithms.blast": ["blast"],
}
_HOME = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module 'bioviz' has no attribute {name!r}")
    return getattr(import_module(f"bioviz.{_HOME[name]}"), name)


def __dir__() -> list[str]:
    return __all__
