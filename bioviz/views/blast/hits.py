"""The gapped alignments, best first: where each lies on the query, and its raw score, bits and E-value."""

from typing import Any

import numpy as np
import pandas as pd

from bioviz.algorithms.blast import BlastResult, Hit
from bioviz.core.errors import InputError
from bioviz.views.alignment.strip import wrapped
from bioviz.views.blast import explain
from bioviz.views.blast.funnel import outcome
from bioviz.views.kit import (
    Axis,
    Explanation,
    Figure,
    Panel,
    Sheet,
    key,
    keys,
    number,
    palette,
    parse,
    rects,
    shorten,
    text,
)  # fmt: skip

_ROWS, _MOST_LISTED = 12, 100
_COLUMNS = {"raw": "raw score", "bits": "bits", "e": "E-value"}


def hits(result: BlastResult, *, subject: str | None = None, decimals: int = 4) -> Figure:
    alignments, subject = result.alignments, result.choose(subject)
    if not alignments:
        raise InputError(outcome(result))
    chosen = next((rank for rank, hit in enumerate(alignments) if hit.subject == subject), 0)
    first = max(min(chosen - _ROWS // 2, len(alignments) - _ROWS), 0)

    def explained(mark_key: str, _: int) -> Explanation:
        column, rank = parse(mark_key)
        if column == "raw":
            return explain.raw_score(alignments[rank])
        if column == "bits":
            return explain.bit_score(alignments[rank], [key("raw", rank)])
        return explain.e_value(alignments[rank], [key("raw", rank)], decimals)

    absent = [f"{subject} has no gapped alignment, so the best one is written out."]
    return Figure(
        [_ranking(result, first, chosen)],
        explain=explained,
        focus=key("e", chosen),
        summary=outcome(result),
        notes=[
            *absent * (alignments[chosen].subject != subject),
            *explain.conventions(result.search),
            *result.notes,
        ],
        sheets=[Sheet("Hits", lambda _: hit_table(result.hits))] * bool(result.hits),
        block=written_out(alignments[chosen]) + _listed(result.hits) * (len(alignments) > _ROWS),
        files={"alignment.txt": lambda: written_out(alignments[chosen], most=None) + "\n"},
    )


def on_query(hit: Hit) -> tuple[int, int]:
    """The first and last position on the query as given. On the minus strand they count down."""
    length = len(hit.search.query)
    if hit.strand == "+":
        return hit.query_start + 1, hit.query_end
    return length - hit.query_start, length - hit.query_end + 1


def hit_table(found: list[Hit]) -> pd.DataFrame:
    rows = [(h.score, h.bits, h.evalue, *on_query(h), h.subject_start + 1, h.subject_end) for h in found]
    columns = [*_COLUMNS.values(), "query from", "query to", "subject from", "subject to"]
    return pd.DataFrame(rows, pd.Index([hit.subject for hit in found], name="subject"), columns)


def written_out(hit: Hit, **options: Any) -> str:
    heading = f"{hit.subject}: {hit.columns.identities:,} of {len(hit.columns):,} columns are identical."
    strand = "\nThe query is written, and counted, along its reverse complement." * (hit.strand == "-")
    return f"{heading}{strand}\n\n{wrapped(hit.columns, ('Query', 'Subject'), **options)}"


def _listed(found: list[Hit]) -> str:
    lines = [
        f"{shorten(hit.subject, 36):36} {hit.score:>9} {hit.bits:>8.1f} "
        f"{explain.evalue_text(hit.search, hit.score, hit.subject):>10}"
        for hit in found[:_MOST_LISTED]
    ]
    heading = "\n\n{:36} {:>9} {:>8} {:>10}".format("Hits", *_COLUMNS.values())
    rest = ["The rest are under Export."] * (len(found) > _MOST_LISTED)
    return "\n".join([heading, *lines, *rest]) if found else ""


def _ranking(result: BlastResult, first: int, chosen: int) -> Panel:
    search, shown = result.search, result.alignments[first : first + _ROWS]
    m, rows = len(search.query), np.arange(len(shown))
    passed = np.array([hit.evalue <= search.cutoff for hit in shown])
    start, end = np.sort([on_query(hit) for hit in shown]).T
    cells = [
        [str(hit.score) for hit in shown],
        [f"{hit.bits:.1f}" for hit in shown],
        [explain.evalue_text(search, hit.score, hit.subject) for hit in shown],
    ]
    x, right, ink = m * np.array([1.2, 1.37, 1.62]), m * 2.0, np.where(passed, palette.INK, palette.MUTED)
    marks = [
        rects(0, chosen - first - 0.5, right, chosen - first + 0.5, color=palette.tint(palette.SKY, 0.2)),
        rects(
            start - 1,
            rows - 0.22,
            end,
            rows + 0.22,
            color=np.where(passed, palette.GREEN, palette.MUTED),
            key=keys("raw", first + rows),
        ),
        text([m / 2], -1, ["position in the query"], bold=True),
        text(x, -1, list(_COLUMNS.values()), align="right", bold=True),
        *(
            text(place, rows, labels, align="right", size=15, color=ink, key=keys(column, first + rows))
            for place, labels, column in zip(x, cells, _COLUMNS, strict=True)
        ),
        text(m * 1.68, rows, np.where(passed, "reported", "above cut-off"), align="left", color=ink),
    ]
    names = {
        float(row): shorten(hit.subject, 24) + " (−)" * (hit.strand == "-") for row, hit in enumerate(shown)
    }
    ticks = {float(place): str(place) for place in np.linspace(1, m, 5).round().astype(int)}
    part = f" {first + 1:,} to {first + len(shown):,} of {len(result.alignments):,}"
    return Panel(
        "Gapped alignments" + part * (len(shown) < len(result.alignments)),
        marks,
        Axis(domain=(0, right), ticks=ticks, grid=False),
        Axis(domain=(len(shown) - 0.4, -1.6), ticks=names, grid=False),
        width=680,
        height=min(34 * (len(shown) + 1), 285),
        subtitle=f"E-value cut-off {number(search.cutoff)}",
        table=lambda _: hit_table(shown),
    )
