"""BLAST beside Smith–Waterman: which hits it missed and where, and what chance scores look like."""

from dataclasses import dataclass, replace

import numpy as np

from bioviz.algorithms.alignment import Columns, M, best_alignment, local_scores
from bioviz.algorithms.blast import seeds
from bioviz.algorithms.blast.result import BlastResult, Search, Trace
from bioviz.algorithms.blast.statistics import Statistics, pair_distribution, solve_lambda
from bioviz.core import checks, limits, progress
from bioviz.core.checks import Floats, Ints

CELLS = limits.Limit(10_000_000_000, "cells (query × database)", "the comparison with Smith–Waterman")
STAGES = NO_SEED, NO_PAIR, WEAK_SEGMENT, CUT_SHORT = "seeding", "two-hit rule", "trigger", "gapped extension"
MOST_MISSES = 500
LONGEST_SHUFFLE, SHUFFLE_CELLS = 1_000, 500_000_000


@dataclass(frozen=True, eq=False)
class Miss:
    """A subject that Smith–Waterman would report. The counts are of what lies on its best alignment."""

    subject: str
    strand: str
    score: int
    evalue: float
    stage: str
    seeds: int
    best_segment: int
    columns: Columns | None  # none for a pair too large to trace back; the whole subject is counted then


@dataclass(frozen=True, eq=False)
class Comparison:
    result: BlastResult
    scores: dict[str, int]  # Smith–Waterman's, for each subject that passes the cut-off by it, best first
    misses: list[Miss]  # the best MOST_MISSES of them

    @property
    def missed(self) -> int:
        return len(self.scores.keys() - {hit.subject for hit in self.result.hits})


def exhaustive_cells(search: Search) -> int:
    return len(search.query) * search.letters * len(search.strands)


def exhaustive_scores(search: Search) -> Ints:
    """Strands × subjects. They depend on the sequences and the scoring alone."""
    CELLS.check(exhaustive_cells(search), "query")
    subjects, scoring = search.database.values(), search.scheme.scoring
    return np.array([local_scores(strand.text, subjects, scoring) for strand in search.strands.values()])


def compare_with_smith_waterman(result: BlastResult, scores: Ints | None = None) -> Comparison:
    search = result.search
    scores = exhaustive_scores(search) if scores is None else scores
    strands = np.array(list(search.strands))[scores.argmax(axis=0)].tolist()
    passing = [
        (evalue, name, strand, score)
        for (name, subject), strand, score in zip(
            search.database.items(), strands, scores.max(axis=0).tolist(), strict=True
        )
        if score and (evalue := search.evalue(score, len(subject))) <= search.cutoff
    ]
    passing.sort(key=lambda row: (row[0], -row[3]))
    found = {hit.subject for hit in result.hits}
    lost = [row for row in passing if row[1] not in found][:MOST_MISSES]
    misses: list[Miss] = []
    for evalue, name, strand, score in lost:
        progress.report("Finding where each miss was lost", len(misses), len(lost))
        misses.append(diagnose(result.trace(name, strand), score, evalue))
    return Comparison(result, {name: score for _, name, _, score in passing}, misses)


def diagnose(trace: Trace, score: int, evalue: float) -> Miss:
    """The first stage at which nothing was left on the best alignment."""
    query, subject = trace.sequences
    found, segments, columns = trace.seeds, trace.segments, None
    if len(query) * len(subject) <= limits.ALIGNMENT_CELLS.most:
        columns = best_alignment(query, subject, trace.search.scheme.scoring, "local").columns
        partner = np.full(len(query), -1)  # of each query letter in that alignment
        for i, j, move in columns.path[1:]:
            if move == M:
                partner[i - 1] = j - 1
        found = found[partner[found[:, 0]] == found[:, 1]]
        touches = [(partner[i : i + n] == np.arange(j, j + n)).any() for i, j, n in segments[:, :3].tolist()]
        segments = segments[np.array(touches, bool)]
    best = int(segments[:, seeds.SCORE].max(initial=0))
    if len(segments):
        stage = WEAK_SEGMENT if best < trace.search.rules.trigger else CUT_SHORT
    else:
        stage = NO_PAIR if len(found) else NO_SEED
    return Miss(trace.subject, trace.strand, score, evalue, stage, len(found), best, columns)


@dataclass(frozen=True, eq=False)
class Shuffles:
    """The query's best local scores against shuffles of a subject, or of its first `length` letters."""

    search: Search
    subject: str
    length: int
    scores: Ints

    @property
    def for_composition(self) -> Statistics | None:
        """λ scaled by how far these two sequences' letters move the ungapped λ. There is none if a random
        pair of them scores 0 or more on average, or if no pair scores above 0."""
        scheme, letters = self.search.scheme, len(self.search.scheme.program.letters)
        pair = self.search.query, self.search.database[self.subject][: self.length]
        first, second = (
            np.bincount(scheme.scoring.encode(text), minlength=letters)[:letters] for text in pair
        )
        if not first.any() or not second.any():
            return None
        s, p = pair_distribution(scheme.word_scores, first / first.sum(), second / second.sum())
        if p @ s > -0.01 or s[-1] <= 0:
            return None
        return replace(scheme.gapped, lam=scheme.gapped.lam * solve_lambda(s, p) / scheme.ungapped.lam)

    def tail(self, scores: Ints, statistics: Statistics) -> Floats:
        """P(S ≥ x) = 1 − e^(−E), where E is the number of alignments expected in this one pair."""
        m, n, corrected = len(self.search.query), self.length, self.search.length_correction
        expected = [statistics.expected(x, statistics.room(x, m, n) if corrected else m * n) for x in scores]
        return -np.expm1(-np.array(expected))


def shuffle_scores(result: BlastResult, subject: str, *, count: int = 1000, seed: int = 0) -> Shuffles:
    """Shuffling keeps a sequence's letters and destroys its order. Long pairs get fewer shuffles."""
    search = result.search
    letters = np.array(list(search.database[subject][:LONGEST_SHUFFLE]), "<U1")
    count = min(
        checks.whole(count, "count", 1, 100_000), SHUFFLE_CELLS // (len(search.query) * len(letters) + 1)
    )
    rows = np.random.default_rng(checks.whole(seed, "seed", 0)).permuted(np.tile(letters, (count, 1)), axis=1)
    text, n = rows.tobytes().decode("utf-32-le"), len(letters)
    shuffled = [text[k * n : (k + 1) * n] for k in range(count)]
    return Shuffles(search, subject, n, local_scores(search.query, shuffled, search.scheme.scoring))
