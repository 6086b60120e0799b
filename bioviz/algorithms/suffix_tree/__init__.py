"""Suffix trees: construction, search, and assembly against a reference."""

from bioviz.algorithms.suffix_tree.assembly import FATES, Assembly, assemble
from bioviz.algorithms.suffix_tree.tree import Search, SuffixTree
from bioviz.algorithms.suffix_tree.ukkonen import NONE

__all__ = ["FATES", "NONE", "Assembly", "Search", "SuffixTree", "assemble"]
