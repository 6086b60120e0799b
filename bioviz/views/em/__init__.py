"""Figures of the EM lesson."""

from bioviz.algorithms.em import Abundance
from bioviz.views.em.convergence import against, convergence
from bioviz.views.em.likelihood import likelihood
from bioviz.views.em.steps import steps

FIGURES = {
    Abundance: {"steps": steps, "convergence": convergence, "likelihood": likelihood, "against": against}
}
