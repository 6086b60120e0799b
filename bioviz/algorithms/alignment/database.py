"""Smith–Waterman scores of one query against a whole database, with no traceback."""

from collections.abc import Iterable

import numpy as np

from bioviz.algorithms.alignment.fill import Codes, Rules, Score, Scores, first_row, highest, next_row
from bioviz.algorithms.alignment.tables import rules_for
from bioviz.algorithms.scoring import Scoring
from bioviz.core import progress
from bioviz.core.checks import Ints
from bioviz.core.compiled import THREADS, in_threads, kernel

CELLS_PER_BATCH = 50_000_000


def local_scores(query: str, subjects: Iterable[str], scoring: Scoring) -> Ints:
    """The best local score of each subject, in the scoring's whole units. Letters are taken as they are."""
    subjects = list(subjects)
    letters = scoring.encode("".join(subjects))
    bounds = np.cumsum([0, *map(len, subjects)])
    profile = np.ascontiguousarray(scoring.pairs[scoring.encode(query)].T, Score)
    rules = rules_for(scoring, "local", len(query))
    scores = np.zeros(len(subjects), np.int32)

    def score_batch(batch: Ints) -> None:
        scores[batch] = _best_scores(letters, bounds[batch], bounds[batch + 1], profile, rules)

    rounds = 1 + len(query) * len(letters) // (CELLS_PER_BATCH * THREADS)
    for done, share in enumerate(np.array_split(np.arange(len(subjects)), rounds)):
        progress.report("Smith–Waterman", done, rounds)
        in_threads(score_batch, np.array_split(share, THREADS))
    return scores


@kernel
def _best_scores(letters: Codes, starts: Ints, stops: Ints, profile: Scores, rules: Rules) -> Ints:
    best = np.zeros(len(starts), np.int32)
    for subject in range(len(starts)):
        row = first_row(profile.shape[1] + 1, rules)
        above = np.empty_like(row)
        for letter in letters[starts[subject] : stops[subject]]:
            above, row = row, above
            next_row(above, row, profile[letter], rules)
            best[subject] = max(best[subject], highest(row))
    return best
