"""Recognising a sequence format by its content, and parsing it into titles and raw sequences."""

import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO, TextIOWrapper
from itertools import chain, islice
from typing import TextIO

from bioviz.core import limits
from bioviz.core.errors import InputError
from bioviz.core.pacing import stoppable, tracked
from bioviz.core.strings import Strings, joined, packed
from bioviz.core.words import count
from bioviz.inputs.fastq import four_line_reads
from bioviz.inputs.notes import quoted
from bioviz.inputs.source import TrackedBytes

Record = tuple[str, ...]  # title, sequence, and whatever else the parser gives

HEAD = 65_536  # characters in which a format must show itself
RECORDS_PER_BLOCK = 500
SIGNS = {
    "NEXUS": r"#NEXUS",
    "Clustal": r"(?:CLUSTAL|MUSCLE|PROBCONS|MSAPROBS|Kalign)\b",
    "GenBank": r"LOCUS\s",
    "FASTA": r">",
    "FASTQ": r"@",
    "PHYLIP": r"\A\s*[1-9]\d*[ \t]+\d+[ \tIS]*\n",
}
SIGN = re.compile("|".join(rf"^[ \t]*(?P<{name}>{sign})" for name, sign in SIGNS.items()), re.I | re.M)
# Numbers that count positions: at either end of a line, or a ruler on a line of its own.
POSITIONS = re.compile(r"^[\d \t]++$|^[ \t]*+\d++|(?<=[ \t])\d++[ \t]*+$", re.M)


def recognise(text: TextIO, notes: list[str]) -> str:
    """Name the format, and leave the stream where it begins."""
    head = text.read(HEAD)
    text.seek(0)
    sign = SIGN.search(head)
    if sign is None:
        return "bare"
    if above := text.read(sign.start(str(sign.lastgroup))).strip():
        notes.append(f"The text above the first record was left out: {quoted(above)}.")
    return str(sign.lastgroup)


@stoppable()
def parse(text: TextIO, kind: str, notes: list[str]) -> tuple[Strings, Strings]:
    """The titles and the sequences, as written."""
    quick = four_line_reads(text) if kind == "FASTQ" else ()  # the general parser takes what this leaves
    blocks, reads = [], 0
    for block in chain(quick, _blocks(text, kind, notes)):
        blocks.append(block)
        limits.READS.check(reads := reads + len(block[0]))
    return joined([block[0] for block in blocks]), joined([block[1] for block in blocks])


def _blocks(text: TextIO, kind: str, notes: list[str]) -> Iterator[tuple[Strings, Strings]]:
    try:
        records = iter(_records(text, kind, notes))
        while block := list(islice(records, RECORDS_PER_BLOCK)):
            yield packed(record[0] for record in block), packed(record[1] for record in block)
    except InputError:
        raise
    except Exception as error:  # on a damaged file, Biopython's parsers raise errors of every class
        cause = quoted(error, 160) if str(error) else "its layout is broken"
        raise InputError(f"This begins as a {kind} file, but cannot be read as one: {cause}.") from None


def _records(text: TextIO, kind: str, notes: list[str]) -> Iterable[Record]:
    if kind == "FASTQ":
        from Bio.SeqIO.QualityIO import FastqGeneralIterator

        return FastqGeneralIterator(text)
    if kind == "FASTA":
        from Bio.SeqIO.FastaIO import SimpleFastaParser

        return SimpleFastaParser(_without_comments(text, notes))
    whole = text.read(limits.PARSED_BYTES.most + 1)
    limits.PARSED_BYTES.check(len(whole))
    if kind == "bare":
        return _bare(whole, notes)
    return {"GenBank": _genbank, "Clustal": _clustal, "NEXUS": _nexus, "PHYLIP": _phylip}[kind](whole)


def _without_comments(text: TextIO, notes: list[str]) -> Iterator[str]:
    comments = 0
    for line in map(str.lstrip, text):
        if line.startswith((";", "#")):
            comments += 1
        elif line:
            yield line
    if comments:
        notes.append(f"Left out {count(comments, 'comment line')}.")


def _bare(text: str, notes: list[str]) -> list[Record]:
    letters, numbers = POSITIONS.subn("", text)
    if digit := re.search(r"\d", letters):
        line = letters.count("\n", 0, digit.start())
        raise InputError(
            f"Line {line + 1} is not part of a sequence: {quoted(text.split(chr(10))[line])}. "
            "To name sequences, put a line such as >name above each."
        )
    if numbers:
        notes.append("Position numbers were left out.")
    if (lines := len(re.findall(r"\S.*", letters))) > 1:
        notes.append(f"No line starts with >, so the {lines:,} lines were joined into one sequence.")
    return [("sequence", letters.replace("\n", ""))]


def _genbank(text: str) -> Iterator[Record]:
    from Bio import SeqIO

    stream = TextIOWrapper(TrackedBytes(text.replace("\xa0", " ").encode()), "utf-8")
    for record in SeqIO.parse(stream, "genbank"):
        if not record.seq.defined:
            raise InputError(f"The GenBank record {quoted(record.id)} has no sequence. Download it in full.")
        yield f"{record.id} {record.description}", str(record.seq)


def _clustal(text: str) -> list[Record]:
    """Biopython's parsers take minutes for a large alignment, or never return from one that is cut short."""
    blocks: list[list[list[str]]] = [[]]
    for line in tracked(text.split("\n")[1:], "Reading the blocks", 10_000):
        if line.strip(" \t*:."):
            blocks[-1].append(line.split())
        elif blocks[-1]:  # a blank line, or the conservation marks, end a block
            blocks.append([])
    blocks = [block for block in blocks if block]
    names = [row[0] for row in blocks[0]]
    for number, block in enumerate(tracked(blocks, "Checking the blocks", 10), 1):
        # A row is a name, its letters, and perhaps their count so far.
        is_whole = all(len(row) == 2 or (len(row) == 3 and row[2].isdigit()) for row in block)
        if not is_whole or [row[0] for row in block] != names or len({len(row[1]) for row in block}) > 1:
            raise ValueError(f"block {number} must have every name, each before equally many letters")
    return [
        (name, "".join(block[place][1] for block in blocks))
        for place, name in enumerate(tracked(names, "Joining the rows", 50))
    ]


def _nexus(text: str) -> Iterator[Record]:
    from Bio.Nexus.Nexus import Nexus

    nexus = Nexus(StringIO(text))
    if not nexus.matrix:
        raise InputError("This NEXUS file has no DATA or CHARACTERS block with a matrix of sequences.")
    return ((name, str(sequence)) for name, sequence in nexus.matrix.items())


def _phylip(text: str) -> list[Record]:
    """The file does not say its dialect: take the first in which every sequence has the stated length."""
    first, *lines = (line for line in text.split("\n") if line.strip())
    taxa, sites = map(int, first.split()[:2])
    for split_name in (name_by_space, name_by_columns):
        for arrange in (_interleaved, _sequential):
            records = arrange(lines, taxa, sites, split_name) if 0 < taxa <= len(lines) else []
            if records and len(records) == taxa and all(len(letters) == sites for _, letters in records):
                return records
    raise InputError(
        f"The first line of this PHYLIP file promises {count(taxa, 'sequence')} of {count(sites, 'site')}"
        ", and the lines below do not hold that. Correct the first line, or the sequences."
    )


SplitName = Callable[[str], tuple[str, str]]


def name_by_space(line: str) -> tuple[str, str]:
    """Relaxed PHYLIP: the name ends at the first space."""
    name, *rest = line.split(None, 1)
    return name, "".join(rest)


def name_by_columns(line: str) -> tuple[str, str]:
    """Strict PHYLIP: the name fills ten columns, and may hold spaces."""
    return line[:10].strip(), line[10:]


def _interleaved(lines: list[str], taxa: int, sites: int, split_name: SplitName) -> list[Record]:
    return [
        (name, "".join(chain.from_iterable(part.split() for part in [start, *lines[taxa + row :: taxa]])))
        for row, (name, start) in enumerate(map(split_name, tracked(lines[:taxa], "Joining the blocks", 50)))
    ]


def _sequential(lines: list[str], taxa: int, sites: int, split_name: SplitName) -> list[Record]:
    records: list[Record] = []
    remaining = iter(lines)
    for name, start in map(split_name, remaining):
        letters = "".join(start.split())
        while len(letters) < sites and (line := next(remaining, "")):
            letters += "".join(line.split())
        records.append((name, letters))
    return records
