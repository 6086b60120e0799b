"""Logistic regression for any number of classes, as a yardstick for other classifiers."""

import numpy as np
from scipy.special import log_expit, softmax

from bioviz.algorithms.classification import Dataset, Predictions, design_matrices
from bioviz.algorithms.classification.arguments import class_positions
from bioviz.algorithms.logistic.likelihood import as_sample
from bioviz.algorithms.logistic.optimum import find_optimum
from bioviz.core import checks
from bioviz.core.pacing import one_step


def one_vs_rest(data: Dataset, *, penalty: float = 1.0) -> Predictions:
    """Fit each class against the rest, to the optimum, and scale the probabilities to sum to 1.

    It predicts the test rows, or the training rows if there are none. Numeric features are standardized,
    so that the penalty treats them alike.
    """
    penalty = checks.real(penalty, "penalty", 1e-6, 1e12)
    design = design_matrices(data, standardize=True)
    (features, labels), scored = design.train, design.test or design.train
    y = labels.to_numpy()
    classes = np.unique(y)
    unsigned = as_sample(features, np.ones(len(y)))

    fitted = classes[1:] if len(classes) == 2 else classes  # of two, each fit is the other's mirror image
    logits = []
    for done, positive in enumerate(fitted):
        with one_step("Fitting each class", done, len(fitted)):
            signed = unsigned.signed * np.where(y == positive, 1.0, -1.0)[:, None]
            weights = find_optimum(signed, unsigned.penalties(penalty)).weights
        logits.append(scored.features.to_numpy() @ weights)
    each = np.outer(logits[0], [-1, 1]) if len(classes) == 2 else np.column_stack(logits)
    truth = class_positions(scored.labels.to_numpy(), classes)
    return Predictions(data.classes, truth, softmax(log_expit(each), axis=1))
