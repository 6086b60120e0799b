"""From a FASTA and a FASTQ file to estimated counts, beside `kallisto index` and `kallisto quant`."""

import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import bioviz as bv
from benchmarks.harness import Case
from bioviz.inputs.simulated.pseudoalignment import simulated_isoforms, simulated_reads

K = 31
READ_LENGTH = 50


def write_files(folder: Path, transcripts: dict[str, str], count: int) -> None:
    reads = simulated_reads(transcripts, count, READ_LENGTH, error_rate=0.002, both_strands=True)
    quality = "I" * READ_LENGTH
    with (folder / "transcripts.fasta").open("w") as file:
        file.writelines(f">{name}\n{sequence}\n" for name, sequence in transcripts.items())
    with (folder / "reads.fastq").open("w") as file:
        file.writelines(f"@read{number}\n{read}\n+\n{quality}\n" for number, read in enumerate(reads))


def ours(folder: Path) -> np.ndarray:
    transcripts = bv.read_sequences(folder / "transcripts.fasta")
    result = bv.pseudoalign(transcripts, bv.read_sequences(folder / "reads.fastq"), K, both_strands=True)
    lengths = result.effective_lengths(READ_LENGTH, 1)["effective_length"]
    counts = list(result.class_counts.values())
    abundance = bv.estimate_abundance(result.compatibility(), lengths, counts=counts)
    return np.asarray(abundance.read_share) * result.mapped


def run(folder: Path, command: str) -> None:
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)


def kallisto_quant(folder: Path) -> np.ndarray:
    single_end = f"--single --single-overhang -l {READ_LENGTH} -s 1"
    run(folder, f"kallisto quant -t 1 -i index -o out --plaintext {single_end} reads.fastq")
    return pd.read_csv(folder / "out/abundance.tsv", sep="\t")["est_counts"].to_numpy()


def kallisto(folder: Path) -> np.ndarray:
    run(folder, f"kallisto index -k {K} -i index transcripts.fasta")
    return kallisto_quant(folder)


def agrees(our_counts: np.ndarray, their_counts: np.ndarray) -> bool:
    """Within 1% of all reads: kallisto jumps over k-mers, and stops EM by another rule."""
    return bool(np.abs(our_counts - their_counts).sum() < 0.01 * their_counts.sum())


def cases() -> Iterator[Case]:
    hox = dict(bv.load_example("hox_transcripts"))
    isoforms = simulated_isoforms(genes=100, isoforms=3, exons=8, exon_length=250)
    for name, transcripts, count, target in [
        ("HOX", hox, 100_000, None),
        ("HOX", hox, 1_000_000, 0.5),
        ("HOX", hox, 2_000_000, None),  # the limit
        ("300 simulated isoforms", isoforms, 1_000_000, None),
    ]:
        with tempfile.TemporaryDirectory() as path:
            write_files(folder := Path(path), transcripts, count)
            yield Case(
                work="pseudoalignment and EM, from files",
                size=f"{count:,} simulated reads of {READ_LENGTH} nt, {name}",
                ours=partial(ours, folder),
                peers={"kallisto": partial(kallisto, folder)},
                agrees=agrees,
                target=target,
                also={"kallisto with its index ready": partial(kallisto_quant, folder)},
            )
