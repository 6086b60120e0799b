"""Recognising a sequence format by its content, and parsing it into titles and raw sequences."""

import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from typing import TextIO

from bioviz.core import limits
from bioviz.core.errors import InputError
from bioviz.core.strings import Strings, joined, packed
from bioviz.core.words import count
from bioviz.inputs.fastq import four_line_reads
from bioviz.inputs.notes import quoted

Record = tuple[str, ...]  # title, sequence, and whatever else the parser gives

HEAD = 65_536  # characters in which a format must show itself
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


def parse(text: TextIO, kind: str, notes: list[str]) -> tuple[Strings, Strings]:
    """The titles and the sequences, as written."""
    blocks, reads = [], 0
    for block in four_line_reads(text) if kind == "FASTQ" else ():  # quicker than the general parser
        blocks.append(block)
        limits.READS.check(reads := reads + len(block[0]))
    titles, sequences = [], []
    try:
        for record in islice(_records(text, kind, notes), limits.READS.most + 1):
            titles.append(record[0])
            sequences.append(record[1])
    except InputError:
        raise
    except Exception as error:  # on a damaged file, Biopython's parsers raise errors of every class
        cause = quoted(error, 160) if str(error) else "its layout is broken"
        raise InputError(f"This begins as a {kind} file, but cannot be read as one: {cause}.") from None
    limits.READS.check(reads + len(titles))
    blocks.append((packed(titles), packed(sequences)))
    return joined([block[0] for block in blocks]), joined([block[1] for block in blocks])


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

    for record in SeqIO.parse(StringIO(text.replace("\xa0", " ")), "genbank"):
        if not record.seq.defined:
            raise InputError(f"The GenBank record {quoted(record.id)} has no sequence. Download it in full.")
        yield f"{record.id} {record.description}", str(record.seq)


def _clustal(text: str) -> Iterator[Record]:
    from Bio import Align  # AlignIO's parser never returns from a file that is cut short

    # The conservation marks are not needed, and pasting spoils their spaces.
    lines = (line.strip() if line.strip(" \t*:.") else "" for line in text.split("\n")[1:])
    alignment = Align.read(StringIO("\n".join(["CLUSTAL", *lines, "\n"])), "clustal")
    return ((record.id, row) for record, row in zip(alignment.sequences, alignment, strict=True))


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
        for row, (name, start) in enumerate(map(split_name, lines[:taxa]))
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
