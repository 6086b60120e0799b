"""Made-up and simulated tables for naive Bayes. None of these values is a measurement."""

import numpy as np
import pandas as pd

__all__ = ["independent_markers", "variants"]


def variants() -> pd.DataFrame:
    """Ten genetic variants, few enough to count by hand. No harmful one is common."""
    rows = [
        ("exon", "yes", "rare", "harmful"),
        ("exon", "yes", "rare", "harmful"),
        ("exon", "no", "rare", "harmful"),
        ("promoter", "yes", "rare", "harmful"),
        ("exon", "no", "common", "benign"),
        ("intron", "no", "common", "benign"),
        ("intron", "no", "rare", "benign"),
        ("intron", "yes", "common", "benign"),
        ("promoter", "no", "common", "benign"),
        ("promoter", "no", "rare", "benign"),
    ]
    return pd.DataFrame(rows, columns=["region", "conserved", "frequency", "class"])


def independent_markers(patients: int = 6_000, seed: int = 0) -> pd.DataFrame:
    """Three blood markers that are normal and independent within each class, just as the model assumes."""
    random = np.random.default_rng(seed)
    ill = random.random(patients) < 0.5
    markers = random.normal(5 + np.outer(ill, [1.0, 0.8, -0.6])).round(2)
    table = pd.DataFrame(markers, columns=["marker A", "marker B", "marker C"])
    return table.assign(**{"class": np.where(ill, "ill", "healthy")})
