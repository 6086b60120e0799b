"""Filling the tables (Needleman and Wunsch 1970, Smith and Waterman 1981, Gotoh 1982).

M, X and Y hold the best score of a[:i] with b[:j] when the last column is a pair of letters, a letter of a
over a gap, or a gap over a letter of b. With linear gaps, open = extend, and they are just the diagonal,
upper and left candidates of the one table F = max(M, X, Y).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bioviz.core.compiled import inline_kernel, kernel

Score = np.float32  # always a whole number below 2²⁴, and so exact, or −∞
Scores = NDArray[Score]
Arrows = NDArray[np.uint16]  # bit 3t + s is set where table t took its score from table s
Codes = NDArray[np.uint8]

M, X, Y = 0, 1, 2


class Rules(NamedTuple):
    open: Score
    extend: Score
    floor: Score  # 0 in a local alignment, which may start afresh anywhere; otherwise −∞
    skip_a: bool  # whether the ends of a may be left out for free
    skip_b: bool


@kernel
def first_row(columns: int, rules: Rules) -> Scores:
    row = np.full((3, columns), -np.inf, Score)
    row[M, 0] = 0
    for j in range(1, columns):
        if rules.skip_b:
            row[M, j] = 0
        else:
            row[Y, j] = rules.open + (j - 1) * rules.extend
    return row


@kernel
def next_row(above: Scores, row: Scores, pair: Scores, rules: Rules) -> None:
    """Row i from row i − 1, where pair[j] is the score of a's i-th letter with b[j]."""
    open, extend = rules.open, rules.extend

    # M(i,j) = s(a_i, b_j) + max(M(i−1,j−1), X(i−1,j−1), Y(i−1,j−1)), and at least 0 if local
    for j in range(len(pair)):
        row[M, j + 1] = max(pair[j] + max(above[M, j], above[X, j], above[Y, j]), rules.floor)

    # X(i,j) = max(M(i−1,j) + open, X(i−1,j) + extend, Y(i−1,j) + open)
    for j in range(len(pair) + 1):
        row[X, j] = max(above[M, j] + open, above[X, j] + extend, above[Y, j] + open)

    row[M, 0] = row[Y, 0] = -np.inf
    if rules.skip_a:
        row[M, 0], row[X, 0] = 0, -np.inf

    # Y(i,j) = max(M(i,j−1) + open, X(i,j−1) + open, Y(i,j−1) + extend)
    left = row[Y, 0]
    for j in range(len(pair)):
        left = row[Y, j + 1] = max(row[M, j] + open, row[X, j] + open, left + extend)


@inline_kernel
def sources(score: Score, from_m: Score, from_x: Score, from_y: Score) -> int:
    """One bit for each candidate that reaches the score, so that ties are kept."""
    return (from_m == score) << M | (from_x == score) << X | (from_y == score) << Y


@kernel
def point_back(above: Scores, row: Scores, pair: Scores, rules: Rules, arrows: Arrows) -> None:
    open, extend = rules.open, rules.extend
    for j in range(len(pair) + 1):
        arrows[j] = sources(row[X, j], above[M, j] + open, above[X, j] + extend, above[Y, j] + open) << 3 * X
    for j in range(len(pair)):
        before = row[M, j + 1] - pair[j]
        diagonal = sources(before, above[M, j], above[X, j], above[Y, j])
        diagonal = diagonal if before > rules.floor else 1 << M  # a head that adds nothing is left off
        diagonal = diagonal if row[M, j + 1] > rules.floor else 0  # a local alignment starts at a 0
        left = sources(row[Y, j + 1], row[M, j] + open, row[X, j] + open, row[Y, j] + extend)
        arrows[j + 1] |= diagonal << 3 * M | left << 3 * Y


@kernel
def highest(row: Scores) -> int:
    """Where a local alignment could end: the row's highest M, and at least 0."""
    best = np.int32(0)
    for j in range(row.shape[1]):
        best = max(best, np.int32(max(row[M, j], Score(0))))
    return int(best)


@kernel
def fill(
    row: Scores, a: Codes, profile: Scores, rules: Rules, arrows: Arrows, row_best: Scores, row_last: Scores
) -> Scores:
    """Go on from `row` through the letters a, and return the last row. profile[x, j] is s(x, b[j])."""
    above, row = np.empty_like(row), row.copy()
    for i in range(len(a)):
        above, row = row, above
        next_row(above, row, profile[a[i]], rules)
        point_back(above, row, profile[a[i]], rules, arrows[i])
        row_best[i] = highest(row)
        for table in (M, X, Y):
            row_last[i, table] = row[table, -1]
    return row
