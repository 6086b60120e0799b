"""Named sequences from FASTA, FASTQ, GenBank, Clustal, PHYLIP, NEXUS or bare text."""

import re
import string
from collections.abc import Iterable, Mapping

from bioviz.core.errors import InputError
from bioviz.inputs import sequence_formats
from bioviz.inputs.notes import counted, listed, made_unique, quoted
from bioviz.inputs.source import Source, as_text, read_bytes

AMBIGUOUS_BASES = b"NRYKMSWBDHVX?"
GAPS = b"-.~*"
NOT_A_LETTER = re.compile(r"[^A-Za-z?*.~\n-]")
BLANKS = dict.fromkeys(map(ord, " \t\r\f\v\xa0\u2009\u200b\u202f\ufeff"))
DIGITS = dict.fromkeys(map(ord, string.digits))


class Sequences(dict[str, str]):
    """Name -> upper-case sequence. `notes` says what was done; `descriptions` has the rest of each title."""

    def __init__(
        self,
        records: Mapping[str, str] | Iterable[tuple[str, str]] = (),
        notes: Iterable[str] = (),
        descriptions: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(records)
        self.notes = list(notes)
        self.descriptions = dict(descriptions or {})

    def copy(self) -> "Sequences":
        return Sequences(self, self.notes, self.descriptions)


def read_sequences(source: Source) -> Sequences:
    """Read a path, bytes or an open file. The content decides the format, and it may be gzipped."""
    notes: list[str] = []
    with as_text(read_bytes(source)) as text:
        kind = sequence_formats.recognise(text, notes)
        titles, raw = sequence_formats.parse(text, kind, notes)
    names = titles
    if kind not in ("PHYLIP", "NEXUS") and _has_spaces("".join(titles)):  # there, names may hold spaces
        names = ["".join(title.split(None, 1)[:1]) for title in titles]
    if not all(names):
        notes.append(f"{counted(names.count(''), 'record')} had no name, and got one by position.")
        names = [name or f"sequence_{place}" for place, name in enumerate(names, 1)]
    letters = _cleaned(raw, names, notes)
    found = Sequences(zip(names, letters, strict=True))
    if len(found) < len(names):
        found = Sequences(zip(made_unique(names, "name", notes), letters, strict=True))
    if kind in ("FASTA", "GenBank"):
        rests = ("".join(title.split(None, 1)[1:]) for title in titles)
        found.descriptions = {name: rest for name, rest in zip(found, rests, strict=True) if rest}
    found.notes = notes
    return found


def _has_spaces(text: str) -> bool:
    return any(space in text for space in " \t\xa0")


def _cleaned(raw: list[str], names: list[str], notes: list[str]) -> list[str]:
    """All the records are treated as one text, which is far quicker for millions of reads."""
    joined = "\n".join(raw) if len(raw) > 1 else "".join(raw).replace("\n", "")
    unusual = joined.encode().translate(None, b"ACGT\n")
    text = joined
    if unusual.translate(None, string.ascii_uppercase.encode() + GAPS):
        text = _letters_only(joined, names, notes)
        unusual = text.encode().translate(None, b"ACGT\n")
    total = len(text) - max(len(raw) - 1, 0) - sum(unusual.count(gap) for gap in GAPS)
    if total == 0:
        raise InputError("No sequence was found. Give FASTA, FASTQ, GenBank, an alignment, or bare letters.")
    ambiguous = unusual.translate(None, b"U" + GAPS)
    if _are_nucleotides(ambiguous, total):
        if uracils := unusual.count(b"U"):
            notes.append(f"This is RNA: U was read as T, in {counted(uracils, 'place')}.")
            text = text.replace("U", "T")
        if ambiguous:
            kinds = ", ".join(chr(code) for code in AMBIGUOUS_BASES if code in ambiguous)
            notes.append(f"Kept {counted(len(ambiguous), 'ambiguous base')} ({kinds}) as written.")
    letters = raw if len(raw) > 1 and text is joined else text.split("\n")
    if not all(letters):
        empty = [name for name, sequence in zip(names, letters, strict=True) if not sequence]
        notes.append(f"Kept {counted(len(empty), 'empty record')}: {listed(empty)}.")
    return letters


def _letters_only(joined: str, names: list[str], notes: list[str]) -> str:
    spaceless = joined.translate(BLANKS)
    text = spaceless.translate(DIGITS)
    if len(text) < len(spaceless):
        notes.append(f"Left out {counted(len(spaceless) - len(text), 'digit')}, taken for position numbers.")
    if stray := NOT_A_LETTER.search(text):
        at = stray.start()
        name, position = names[text.count("\n", 0, at)], at - text.rfind("\n", 0, at)
        raise InputError(
            f"{quoted(name)} has {stray.group()!r} at position {position:,}. "
            "A sequence holds letters, with - for a gap and * for a stop."
        )
    return text.upper()


def _are_nucleotides(others: bytes, total: int) -> bool:
    """Every ambiguity code is also an amino acid, so a protein is told by having many of them."""
    return not others.translate(None, AMBIGUOUS_BASES) and len(others) - others.count(b"N") <= total / 4
