"""Filling the tables (Needleman and Wunsch 1970, Smith and Waterman 1981, Gotoh 1982).

M, X and Y hold the best score of a[:i] with b[:j] when the last column is a pair of letters, a letter of a
over a gap, or a gap over a letter of b. With linear gaps, open = extend, and they are just the diagonal,
upper and left candidates of the one table F = max(M, X, Y).
"""

from typing import NamedTuple

import numpy as np
from numpy import int32
from numpy.typing import NDArray

from bioviz.core.compiled import inline_kernel, kernel

Scores = NDArray[np.int32]
Arrows = NDArray[np.uint16]  # bit 3t + s is set where table t took its score from table s
Codes = NDArray[np.uint8]

M, X, Y = 0, 1, 2
IMPOSSIBLE = -(2**30)  # stands for −∞


class Rules(NamedTuple):
    open: np.int32
    extend: np.int32
    floor: np.int32  # 0 in a local alignment, which may start afresh anywhere; otherwise −∞
    skip_a: bool  # whether the ends of a may be left out for free
    skip_b: bool


@inline_kernel
def plus(score: np.int32, change: np.int32) -> np.int32:
    return int32(score + change)  # staying in 32 bits lets the processor fill eight cells at once


@kernel
def first_row(columns: int, rules: Rules) -> Scores:
    row = np.full((3, columns), IMPOSSIBLE, int32)
    row[M, 0] = 0
    for j in range(1, columns):
        if rules.skip_b:
            row[M, j] = 0
        else:
            row[Y, j] = rules.open + (j - 1) * rules.extend
    return row


@inline_kernel
def next_row(above: Scores, row: Scores, pair: Scores, rules: Rules) -> None:
    """Row i from row i − 1, where pair[j] is the score of a's i-th letter with b[j]."""
    open, extend = rules.open, rules.extend

    # X(i,j) = max(M(i−1,j) + open, X(i−1,j) + extend, Y(i−1,j) + open)
    for j in range(len(pair) + 1):
        row[X, j] = max(plus(max(above[M, j], above[Y, j]), open), plus(above[X, j], extend))

    # M(i,j) = s(a_i, b_j) + max(M(i−1,j−1), X(i−1,j−1), Y(i−1,j−1)), and at least 0 if local
    for j in range(len(pair)):
        row[M, j + 1] = max(plus(max(above[M, j], above[X, j], above[Y, j]), pair[j]), rules.floor)

    row[M, 0] = row[Y, 0] = IMPOSSIBLE
    if rules.skip_a:
        row[M, 0], row[X, 0] = 0, IMPOSSIBLE

    # Y(i,j) = max(M(i,j−1) + open, X(i,j−1) + open, Y(i,j−1) + extend)
    left = row[Y, 0]
    for j in range(len(pair)):
        left = max(plus(max(row[M, j], row[X, j]), open), plus(left, extend))
        row[Y, j + 1] = left


@inline_kernel
def sources(score: np.int32, from_m: np.int32, from_x: np.int32, from_y: np.int32) -> int:
    """One bit for each candidate that reaches the score, so that ties are kept."""
    return (from_m == score) << M | (from_x == score) << X | (from_y == score) << Y


@inline_kernel
def point_back(above: Scores, row: Scores, pair: Scores, rules: Rules, arrows: Arrows) -> None:
    open, extend = rules.open, rules.extend
    for j in range(len(pair) + 1):
        m, x, y = above[M, j], above[X, j], above[Y, j]
        arrows[j] = sources(row[X, j], plus(m, open), plus(x, extend), plus(y, open)) << 3 * X
    for j in range(len(pair)):
        before = plus(row[M, j + 1], -pair[j])
        diagonal = sources(before, above[M, j], above[X, j], above[Y, j])
        diagonal = diagonal if before > rules.floor else 1 << M  # a head that adds nothing is left off
        diagonal = diagonal if row[M, j + 1] > rules.floor else 0  # a local alignment starts at a 0
        m, x, y = row[M, j], row[X, j], row[Y, j]
        left = sources(row[Y, j + 1], plus(m, open), plus(x, open), plus(y, extend))
        arrows[j + 1] |= diagonal << 3 * M | left << 3 * Y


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
        row_best[i], row_last[i] = highest(row), row[:, -1]
    return row


@inline_kernel
def highest(row: Scores) -> np.int32:
    best = int32(IMPOSSIBLE)
    for j in range(row.shape[1]):
        best = max(best, row[M, j])
    return best
