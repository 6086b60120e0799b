"""What the classifiers share: preparing a table, holding rows out, and scoring predictions."""

from bioviz.algorithms.classification.arguments import Rows
from bioviz.algorithms.classification.columns import (
    candidate_columns,
    column_roles,
    default_label,
    needs_median,
)
from bioviz.algorithms.classification.design import Design, design_matrices
from bioviz.algorithms.classification.preparation import Dataset, prepare_table
from bioviz.algorithms.classification.scores import Calibration, Predictions, Roc

__all__ = [
    "Calibration",
    "Dataset",
    "Design",
    "Predictions",
    "Roc",
    "Rows",
    "candidate_columns",
    "column_roles",
    "default_label",
    "design_matrices",
    "needs_median",
    "prepare_table",
]
