"""Does a larger k help? The same reads, pseudoaligned at several k."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bioviz.algorithms.pseudoalignment.index import Index, build_index, checked_transcripts
from bioviz.algorithms.pseudoalignment.kmers import LARGEST_K
from bioviz.algorithms.pseudoalignment.mapping import Outcome, map_reads
from bioviz.algorithms.pseudoalignment.result import Pseudoalignment
from bioviz.core import checks, progress
from bioviz.core.errors import InputError

COMPARED_READS = 2_000  # for each k and read length; more are sampled evenly
ENUMERATED_READS = 100_000
ENUMERATED_LETTERS = 20_000_000


def count_all_reads(transcripts: Mapping[str, str], length: int) -> int:
    return sum(max(len(sequence) - length + 1, 0) for sequence in transcripts.values())


def stride_for(count: int, most: int) -> int:
    return max(-(-count // max(most, 1)), 1)


def all_reads(transcripts: Mapping[str, str], length: int, most: int = ENUMERATED_READS) -> dict[str, str]:
    """An error-free read from every position, named by its origin. Beyond `most`, from every nth position."""
    transcripts = checked_transcripts(transcripts)
    length = checks.whole(length, "read_length", 1)
    most = min(checks.whole(most, "most", 1), ENUMERATED_LETTERS // length)
    stride = stride_for(count_all_reads(transcripts, length), most)
    reads, passed = {}, 0
    for name, sequence in transcripts.items():
        positions = max(len(sequence) - length + 1, 0)
        for start in range(-passed % stride, positions, stride):
            reads[f"{name}:{start + 1}"] = sequence[start : start + length]
        passed += positions
    return reads


@dataclass(frozen=True)
class Tally:
    reads: int
    unique: int  # compatible with exactly one transcript
    members: int  # the sizes of the mapped reads' sets, summed
    outcomes: dict[Outcome, int]


@dataclass(frozen=True)
class Comparison:
    all_possible: dict[tuple[int, int], Tally]  # by k and read length, where k fits in the read
    given: dict[int, Tally]  # the result's own reads, by k
    sampled: bool  # whether any tally stands for more reads than it counted
    refused: dict[int, str]  # why a k has no tally


def compare_k(result: Pseudoalignment, ks: Iterable[int], read_lengths: Iterable[int]) -> Comparison:
    """Pseudoalign, at each k, the result's reads and all possible reads of each length."""
    transcripts = result.index.transcripts
    ks = sorted({checks.whole(k, "k", 1, LARGEST_K) for k in ks})
    possible = {n: list(all_reads(transcripts, n, COMPARED_READS).values()) for n in sorted(read_lengths)}
    stride = stride_for(len(result.reads), COMPARED_READS)
    reads, mates = result.reads[::stride], result.mates and result.mates[::stride]
    all_possible: dict[tuple[int, int], Tally] = {}
    given, refused = {}, {}
    for done, k in enumerate(ks):
        progress.report("Comparing values of k", done, len(ks))
        try:
            index = build_index(transcripts, k, result.index.both_strands)
            given[k] = tally(index, reads, mates)
            all_possible |= {(k, n): tally(index, made) for n, made in possible.items() if made and k <= n}
        except InputError as error:
            refused[k] = str(error)
    sampled = stride > 1 or any(len(made) < count_all_reads(transcripts, n) for n, made in possible.items())
    return Comparison(all_possible, given, sampled, refused)


def tally(index: Index, reads: Sequence[str], mates: Sequence[str] | None = None) -> Tally:
    result = Pseudoalignment(index, reads, mates, None, *map_reads(index, reads, mates))
    members = sum(len(members) * count for members, count in result.class_counts.items())
    return Tally(len(reads), result.unique, members, result.outcomes)
