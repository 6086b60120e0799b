"""PHYLIP alignments. The file does not say its dialect, so Biopython reads it in each."""

from collections.abc import Callable
from contextlib import suppress

from bioviz.core.errors import InputError
from bioviz.core.words import count
from bioviz.inputs.source import as_text

Rows = list[tuple[str, str]]
SplitName = Callable[[str], tuple[str, str]]

DOT = "\x01"  # stands in for a dot, which Biopython refuses


def name_by_space(line: str) -> tuple[str, str]:
    """Relaxed PHYLIP: the name ends at the first space."""
    name, *rest = line.split(None, 1) or [""]
    return name, "".join(rest)


def name_by_columns(line: str) -> tuple[str, str]:
    """Strict PHYLIP: the name fills ten columns, and may hold spaces."""
    return line[:10].strip(), line[10:]


def sequences(text: str, notes: list[str]) -> Rows:
    first, *lines = (line for line in text.replace("\t", " ").split("\n") if line.strip())
    taxa, sites = map(int, first.upper().strip("IS ").split())
    if copies := sum(line.split() == first.split() for line in lines):
        raise InputError(f"This PHYLIP file holds {copies + 1:,} alignments. Keep the one that you want.")
    orders = [order for order in "IS" if order in first.upper()] or ["I", "S"]
    body = "\n".join(lines).replace("\xa0", " ")
    readings = [
        rows
        for order in orders
        for split_name in (name_by_space, name_by_columns)
        if (rows := _read(body, taxa, sites, order, split_name))
    ]
    if not readings:
        raise InputError(
            f"The first line of this PHYLIP file promises {count(taxa, 'sequence')} of {count(sites, 'site')}"
            ", and the lines below do not hold that. Correct the first line, or the sequences."
        )
    # A wrong dialect takes names for sequence, and so finds more kinds of letter.
    variety = [len(set("".join(letters for _, letters in rows))) for rows in readings]
    best, *others = (rows for rows, kinds in zip(readings, variety, strict=True) if kinds == min(variety))
    if any([letters for _, letters in rows] != [letters for _, letters in best] for rows in others):
        raise InputError(
            "This PHYLIP file can be read as interleaved or as sequential. "
            "End its first line with I or with S to say which."
        )
    return best


def _read(body: str, taxa: int, sites: int, order: str, split_name: SplitName) -> Rows:
    """The rows, if this dialect gives each a name and the stated length, and leaves nothing over."""
    from Bio.AlignIO.PhylipIO import PhylipIterator, SequentialPhylipIterator

    def split_id(line: str) -> tuple[str, str]:
        name, letters = split_name(line)
        return name, letters.replace(" ", "")

    parser = PhylipIterator if order == "I" else SequentialPhylipIterator
    alignments = parser(as_text(f"{taxa} {sites}\n{body.replace('.', DOT)}".encode()))
    vars(alignments)["_split_id"] = split_id  # Biopython has no dialect that is both relaxed and sequential
    rows = []
    if taxa <= body.count("\n") + 1:
        with suppress(ValueError):
            rows = [(row.id.replace(DOT, "."), str(row.seq).replace(DOT, ".")) for row in next(alignments)]
    signs = sum(len(name.replace(" ", "")) + sites for name, _ in rows)
    is_whole = signs == len(body) - body.count(" ") - body.count("\n")
    return rows if is_whole and all(name and len(letters) == sites for name, letters in rows) else []
