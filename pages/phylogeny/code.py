"""The formulas of the phylogeny lesson, beside the functions that compute them."""

from bioviz.algorithms import phylogeny as ph
from bioviz.algorithms.hierarchical import merging
from bioviz.algorithms.phylogeny import joining, sequences
from bioviz.ui.kit import Code

CODE = [
    Code(
        "UPGMA",
        [r"d(ab, k) = \frac{n_a d_{ak} + n_b d_{bk}}{n_a + n_b}", r"\text{height}(ab) = d_{ab} / 2"],
        [ph.upgma, merging.agglomerate, merging.linked],
    ),
    Code(
        "Neighbor joining",
        [
            r"u_i = \frac{\sum_k d_{ik}}{m - 2}",
            r"\text{join } \arg\min_{i<j}\; d_{ij} - u_i - u_j",
            r"l_i = \tfrac12 (d_{ij} + u_i - u_j)",
            r"d(ij, k) = \tfrac12 (d_{ik} + d_{jk} - d_{ij})",
        ],
        [ph.neighbor_joining, joining.run_joins, joining.neighbors, joining.join],
    ),
    Code(
        "Does a tree fit?",
        [r"d_{ij} \le \max(d_{ik}, d_{jk})", r"d_{ij} + d_{kl} \le \max(d_{ik} + d_{jl},\; d_{il} + d_{jk})"],
        [ph.three_point, ph.four_point],
    ),
    Code(
        "Distances from sequences",
        [r"d = -\tfrac34 \ln(1 - \tfrac43 p)", r"d = -\tfrac12 \ln(1 - 2P - Q) - \tfrac14 \ln(1 - 2Q)"],
        [sequences.corrected],
    ),
    Code(
        "Fitch parsimony",
        [
            r"S_v = \begin{cases} S_l \cap S_r & \text{if not empty} \\"
            r" S_l \cup S_r & \text{else: one change} \end{cases}"
        ],
        [ph.fitch],
    ),
    Code("The bootstrap", [r"\frac{\text{replicates with the branch}}{\text{replicates}}"], [ph.bootstrap]),
]
