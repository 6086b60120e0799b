"""Figures of hierarchical clustering."""

from bioviz.algorithms.hierarchical import Hierarchy
from bioviz.views.hierarchical.comparisons import against_kmeans, linkages
from bioviz.views.hierarchical.heat_map import heat_map
from bioviz.views.hierarchical.merging import dendrogram_figure, history_of, merging

FIGURES = {Hierarchy: {"merging": merging, "dendrogram": dendrogram_figure, "heat_map": heat_map}}

__all__ = ["FIGURES", "against_kmeans", "dendrogram_figure", "heat_map", "history_of", "linkages", "merging"]
