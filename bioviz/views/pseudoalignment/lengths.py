"""Effective lengths, and the tables that go on to EM."""

import numpy as np
import pandas as pd

from bioviz.algorithms.pseudoalignment import Pseudoalignment
from bioviz.core.errors import InputError
from bioviz.views.kit import (
    Axis,
    Explanation,
    Figure,
    Legend,
    Panel,
    categories,
    count,
    key,
    keys,
    listing,
    number,
    palette,
    parse,
    rects,
    shorten,
    text,
)  # fmt: skip
from bioviz.views.pseudoalignment.sets import Sets

_MOST_BARS = 16


def lengths(result: Pseudoalignment, *, fragment_length: float | None = None, decimals: int = 4) -> Figure:
    table = result.effective_lengths(fragment_length)
    fragment = number(result.fragment_length if fragment_length is None else fragment_length, decimals)
    shown = table[:_MOST_BARS]
    y, bar = np.arange(len(shown)), keys("length", np.arange(len(shown)))
    height = float(np.clip(40 * len(shown), 120, 295))
    labels = [
        f"{number(effective, min(decimals, 1))} of {number(whole)}" + " (shorter than the fragment)" * short
        for whole, effective, short in shown.itertuples(index=False)
    ]
    marks = [
        rects(0, y - 0.38, shown["length"], y + 0.38, color=palette.FAINT, key=bar),
        rects(0, y - 0.38, shown["effective_length"], y + 0.38, key=bar),
        text(shown["length"], y, labels, align="left", dx=5, size=13, key=bar),
    ]

    def explain(selection: str, _: int) -> Explanation:
        row = table.iloc[parse(selection)[1]]
        name, value = f"Effective length of {row.name}", row["effective_length"]
        if row["short"]:
            note = f"It is shorter than the fragment ({fragment}), so length − fragment + 1 would be below 1."
            return Explanation(name, "its own length, and at least 1", "", value, note=note)
        worked = f"{row['length']:,} − {fragment} + 1"
        return Explanation(
            name, "length − fragment + 1", worked, value, note="The places where a fragment can start."
        )

    if fragment_length is not None:
        origin = "as set"
    elif measured := len(result.measured_fragments):
        origin = f"the mean over {count(measured, 'pair')} with both ends in just one transcript"
    else:
        origin = "the mean length of a read"
    short = table.index[table["short"]]
    flagged = (
        f" Shorter than that, and so given their own length: {listing(shorten(name, 40) for name in short)}."
        if len(short)
        else ""
    )
    panel = Panel(
        f"Effective lengths for fragments of {fragment} nt",
        marks,
        Axis("Length (nt)", domain=(0, max(shown["length"].max(), 1) * 1.25), integer=True),
        categories(list(shown.index), reverse=True),
        width=560,
        height=height,
        legend=Legend(["Effective", "Whole"], colors=[palette.BLUE, palette.FAINT], shapes="square"),
        table=lambda _: table,
    )
    return Figure(
        [panel],
        explain=explain,
        focus=key("length", 0),
        summary=f"The fragment length is {fragment} nt, {origin}.{flagged}",
        notes=[f"The first {len(shown)} of {len(table):,} are drawn."] if len(shown) < len(table) else [],
    )


def em_tables(result: Pseudoalignment, fragment_length: float | None = None) -> dict[str, str]:
    """The classes with their counts, and the effective lengths, as the EM lesson reads them."""
    if not result.mapped:
        raise InputError("No read is mapped, so there is nothing to send.")
    sets, table = Sets(result), result.compatibility()
    # EM reads these two words as headings of its own.
    renamed = {word: f"{word} (transcript)" for word in ("class", "count")}
    labels = [sets.label(members) for members in result.class_counts]
    table.index = pd.Index(
        [f"class {row}" if "…" in c else c for row, c in enumerate(labels, 1)], name="class"
    )
    table = table.rename(columns=renamed).assign(count=list(result.class_counts.values()))
    effective = result.effective_lengths(fragment_length)["effective_length"].rename(index=renamed)
    return {
        "compatibility": table.to_csv(sep="\t", lineterminator="\n"),
        "lengths": effective.to_csv(
            sep="\t", lineterminator="\n", index_label="isoform", header=["length"], float_format="%.10g"
        ),
    }
