"""Isoform abundance by expectation maximisation, under RSEM's model."""

from bioviz.algorithms.em.estimate import Abundance, Iteration, estimate_abundance
from bioviz.algorithms.em.model import e_step, log_likelihood, m_step, molecule_share, read_share

__all__ = [
    "Abundance", "Iteration", "e_step", "estimate_abundance", "log_likelihood", "m_step", "molecule_share",
    "read_share",
]  # fmt: skip
