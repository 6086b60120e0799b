"""Examples and problems that are small enough for a pencil."""

from typing import Any

import numpy as np
import pandas as pd

from bioviz.ui.kit import Question, Settings
from bioviz.views.kit import key


def typed(points: str, centers: str, **more: Any) -> dict[str, Any]:
    """Settings for a small example, from rows that are apart by semicolons."""
    rows, starting = points.split(";"), centers.split(";")
    columns = " ".join("xy"[: len(rows[0].split())])
    table = [f"point {columns}", *(f"{name} {row}" for name, row in zip("ABCDEFGH", rows, strict=False))]
    given = {"table": "\n".join(table), "centers": "\n".join([columns, *starting])}
    return given | {"init": "given", "k": len(starting), "gene": ""} | more


def problem(rng: np.random.Generator) -> dict[str, Any]:
    points = [f"{place // 8} {place % 8}" for place in rng.choice(64, 6, replace=False)]
    return typed(";".join(points), ";".join(rng.choice(points, 2, replace=False)), iterations=1)


def statement(s: Settings) -> str:
    centers = s.centers.set_axis(["μ1", "μ2"])
    return (
        "Run one iteration of k-means with K = 2. Assign each point to its nearest centre "
        "(a tie goes to μ1), move each centre to the mean of its points, and find V, "
        "the summed squared distance from the points to those new centres.\n\n"
        f"{pd.concat([s.table, centers]).T.to_string()}"
    )


def questions(_: Settings) -> list[Question]:
    assigning = [Question(key("cell", row, 4), 1, shown=0) for row in range(6)]
    moving = [Question(key("cell", row, column), 2, shown=1) for row in (6, 7) for column in (0, 1)]
    return [*assigning, *moving, Question(key("V", 2), 2)]
