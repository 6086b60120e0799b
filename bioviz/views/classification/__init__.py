"""The panels that the classifiers share: confusion matrix, ROC curve, calibration and waterfall."""

from bioviz.views.classification.calibration import calibration_panel, explain_calibration
from bioviz.views.classification.confusion import confusion_panel, explain_confusion
from bioviz.views.classification.roc import roc_figure
from bioviz.views.classification.waterfall import Waterfall, strongest

__all__ = [
    "Waterfall",
    "calibration_panel",
    "confusion_panel",
    "explain_calibration",
    "explain_confusion",
    "roc_figure",
    "strongest",
]
