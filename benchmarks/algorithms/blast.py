"""BLAST beside blastp. `python -m benchmarks.algorithms.blast` measures how far their hits agree."""

import random
import subprocess
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bioviz as bv
from benchmarks.harness import Case

Hits = dict[tuple[str, str], tuple[int, float]]  # (query, subject) -> best raw score and its E-value
SIGNIFICANT = 1e-5


def proteins() -> dict[str, str]:
    """Under plain names, which BLAST+ leaves as they are."""
    sequences = [*bv.load_example("globins").values(), *bv.load_example("swissprot_sample").values()]
    return {f"p{number}": sequence for number, sequence in enumerate(sequences)}


def fasta(sequences: Mapping[str, str]) -> str:
    return "".join(f">{name}\n{sequence}\n" for name, sequence in sequences.items())


def make_database(sequences: Mapping[str, str], path: Path, kind: str = "prot") -> Path:
    command = ["makeblastdb", "-dbtype", kind, "-title", "sample", "-out", str(path)]
    subprocess.run(command, input=fasta(sequences), text=True, check=True, capture_output=True)
    return path


def blast_plus(program: list[str], queries: Mapping[str, str], database: Path) -> Hits:
    command = [*program, "-db", str(database), "-outfmt", "6 qseqid sseqid score evalue"]
    table = subprocess.run(command, input=fasta(queries), text=True, check=True, capture_output=True).stdout
    hits: Hits = {}
    for query, subject, score, evalue in map(str.split, table.splitlines()):
        hits.setdefault((query, subject), (int(score), float(evalue)))
    return {pair: hit for pair, hit in hits.items() if hit[1] <= SIGNIFICANT}


def blastp(queries: Mapping[str, str], database: Path, *options: str) -> Hits:
    return blast_plus(["blastp", "-comp_based_stats", "0", *options], queries, database)


def ours(queries: Mapping[str, str], database: Mapping[str, str], **options: object) -> Hits:
    return {
        (name, hit.subject): (hit.score, hit.evalue)
        for name, query in queries.items()
        for hit in bv.blast(query, database, **options).hits
    }


def agreement(found: Hits, reference: Hits) -> tuple[float, float]:
    """The share of the reference's hits that were found, and the share found with the same raw score."""
    shared = found.keys() & reference.keys()
    same = sum(found[pair][0] == reference[pair][0] for pair in shared)
    return len(shared) / len(reference), same / len(reference)


def cases() -> Iterator[Case]:
    bundled = proteins()
    query = {"HBB_HUMAN": bundled["p0"]}
    tenth = dict(list(bundled.items())[: len(bundled) // 10])
    tenfold = {f"{name}_{copy}": sequence for copy in range(10) for name, sequence in bundled.items()}
    with TemporaryDirectory() as folder:
        for database, target in ((tenth, None), (bundled, 1.0), (tenfold, None)):
            path = make_database(database, Path(folder) / str(len(database)))
            yield Case(
                "BLAST, β-globin",
                f"{sum(map(len, database.values())):,} letters",
                partial(ours, query, database),
                {"blastp": partial(blastp, query, path)},
                lambda found, reference: min(agreement(found, reference)) >= 0.95,
                target,
            )


def report_agreement(queries: int = 300, seed: int = 2) -> None:
    database = proteins()
    chosen = {name: database[name] for name in random.Random(seed).sample(list(database), queries)}
    with TemporaryDirectory() as folder:
        reference = blastp(chosen, make_database(database, Path(folder) / "proteins"))
    found = ours(chosen, database)
    reference = {pair: hit for pair, hit in reference.items() if pair[0] != pair[1]}
    recall, same = agreement(found, reference)
    print(f"{queries} random queries; blastp has {len(reference):,} hits at E ≤ 1e-5, self-hits left out")
    print(f"found: {recall:.1%}; with the same raw score: {same:.1%}")


if __name__ == "__main__":
    report_agreement()
