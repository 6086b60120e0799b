"""Following the arrows back: one best path, the number of them, and any one of them by its number."""

from dataclasses import dataclass

from bioviz.algorithms.alignment.tables import Cell, Tables
from bioviz.core import limits, progress


def trace_back(tables: Tables, end: Cell) -> list[Cell]:
    """From the end to a start, taking the first arrow at a tie. The path is returned start first."""
    path = [end]
    while sources := tables.sources(path[-1]):
        path.append(sources[0])
    return path[::-1]


@dataclass(frozen=True, eq=False)
class OptimalPaths:
    tables: Tables
    ends: dict[Cell, int]  # the number of best paths that end at each of these cells
    ways: dict[Cell, int]  # the number that reach each cell and may go on from it

    @property
    def count(self) -> int:
        return sum(self.ends.values())

    def reaching(self, cell: Cell) -> int:
        return self.ends.get(cell, self.ways.get(cell, 0))

    def path(self, number: int) -> list[Cell]:
        """At each fork, pass over whole branches until the one that holds this number."""
        path = []
        branches = self.ends
        while branches:
            for cell, ways in branches.items():
                if number < ways:
                    path.append(cell)
                    break
                number -= ways
            branches = {source: self.ways[source] for source in self.tables.sources(path[-1])}
        return path[::-1]


def count_paths(tables: Tables, ends: list[Cell]) -> OptimalPaths:
    """ways(cell) = the sum of ways(source) over its arrows, or 1 at a start. Python's integers are exact."""
    cells = sorted(_reachable(tables, ends))
    ways: dict[Cell, int] = {}
    totals = dict.fromkeys(ends, 0)
    for done, cell in enumerate(cells):
        progress.report("Counting the best alignments", done, len(cells))
        sources = tables.sources(cell)
        ways[cell] = sum(ways[source] for source in sources) if sources else 1
        if cell in totals:  # a path stops at its first end: a tail that adds nothing makes no new alignment
            totals[cell], ways[cell] = ways[cell], 0
    return OptimalPaths(tables, totals, ways)


def _reachable(tables: Tables, ends: list[Cell]) -> set[Cell]:
    seen, waiting = set(ends), list(ends)
    while waiting:
        limits.TIED_CELLS.check(len(seen))
        progress.report("Following the arrows", len(seen), limits.TIED_CELLS.most)
        new = [source for source in tables.sources(waiting.pop()) if source not in seen]
        seen.update(new)
        waiting += new
    return seen
