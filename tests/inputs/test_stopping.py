"""A reader can be stopped only where it reports, so each must report all through a large file."""

import gc
import gzip
import io
import time

import numpy as np
import openpyxl
import pytest

import bioviz as bv
from bioviz.core import progress

LETTERS = "ACGTTGCAAC" * 6


class Stop(Exception):
    pass


def table(rows=3000, columns=200):
    values = np.random.default_rng(0).random((rows, columns)).round(3).astype(str)
    return "\n".join(f"g{row}," + ",".join(cells) for row, cells in enumerate(values)).encode()


def matrix(taxa=700):
    rows = (f"t{i} " + " ".join(str(abs(i - j)) for j in range(taxa)) for i in range(taxa))
    return "\n".join([str(taxa), *rows]).encode()


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in range(3000):
        book.active.append([f"g{row}", *range(row, row + 9)])
    book.save(file)
    return file.getvalue()


def fasta():
    return "".join(f">r{n} a read\n{LETTERS}\n" for n in range(200_000)).encode()


def fastq():
    return gzip.compress("".join(f"@r{n}\n{LETTERS}\n+r{n}\n{LETTERS}\n" for n in range(200_000)).encode(), 1)


def clustal():
    return ("CLUSTAL\n\n" + ("".join(f"t{n} {LETTERS}\n" for n in range(2000)) + "\n") * 60).encode()


FILES = [
    (bv.read_table, table),
    (bv.read_table, workbook),
    (bv.read_distances, matrix),
    (bv.read_sequences, fasta),
    (bv.read_sequences, fastq),
    (bv.read_sequences, clustal),
]


@pytest.fixture
def no_collector():
    """Its pauses grow with all that other tests have left in memory."""
    gc.disable()
    yield
    gc.enable()


@pytest.mark.usefixtures("no_collector")
@pytest.mark.parametrize(("read", "make"), FILES)
def test_a_reader_reports_throughout_and_stops_when_told(read, make):
    def stop(*_):
        if time.thread_time() > halfway:
            raise Stop

    data, times = make(), []
    read(data)  # imports and compiles
    with progress.listening(lambda *_: times.append(time.thread_time())):
        start = time.thread_time()
        read(data)
        whole = time.thread_time() - start
    assert np.diff([start, *times, start + whole]).max() < whole / 2

    halfway = time.thread_time() + whole / 5
    with progress.listening(stop), pytest.raises(Stop):  # and not an InputError that blames the file
        read(data)


@pytest.mark.parametrize("end", ["a AC\n", "a AC\nb A\n", "b AC\na AC\n", "a AC\nb\n", "a AC x\nb AC\n"])
def test_a_broken_clustal_block_is_named(end):
    with pytest.raises(bv.InputError, match="block 2"):
        bv.read_sequences(f"CLUSTAL\n\na ACGT 4\nb AC-T 3\n  ** *\n\n{end}".encode())
