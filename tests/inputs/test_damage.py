"""Damaged and generated input gives a sound result or an InputError, and oversized input is refused."""

import gzip
import io
import random
import re
import tracemalloc
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bioviz as bv
from bioviz.core import limits
from bioviz.inputs.tables import numeric_rows, transposed
from tests.inputs.test_sequences import FORMATS, GENBANK
from tests.inputs.test_tables import SPELLINGS, workbook

ROUNDS = 600
PIECES = [*"\n\n\t,; \"'#>@+-./01A\0é", "NA", "1e999", "9" * 30, "1/3", "1,000", "gene"]
DISTANCES = [
    "3\nA\nB 2\nC 4 6",
    "3\nA 0 2\n 4\nB 2 0 6\nC 4 6 0",
    ",A,B,C\nA,0,2,4\nB,2,0,6\nC,4,6,0",
    "A\nB 2",
    "  b c\na 2 4\nb 6",
    "1 2\n2 5\n3 4 6",
    "#mega\n!Format DataType=Distance;\n#A\n#B\n#C\n2\n4 6",
    "#NEXUS\nbegin distances; dimensions ntax=2; matrix A 0 B 2 0; end;",
]
WORKBOOK = workbook(["", "A", "B"], ["A", 0, 2], ["B", 2, 0])


def damaged(samples, seed):
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        generated = "".join(rng.choices(PIECES, k=rng.randrange(12)))
        text = rng.choice(samples).encode()
        data = bytearray(
            rng.choice([text] * 6 + [generated.encode(), gzip.compress(text, mtime=0), WORKBOOK])
        )
        for _ in range(rng.randrange(4)):
            at = rng.randrange(len(data) + 1)
            piece = rng.choice([b"", rng.randbytes(1), *(piece.encode() for piece in PIECES)])
            data[at : at + rng.choice([0, 0, 1, 1, 5, 10_000])] = piece
        yield bytes(data)


def results(reader, samples, seed):
    found = []
    for data in damaged(samples, seed):
        with suppress(bv.InputError):
            found.append(reader(data))
    assert ROUNDS / 10 < len(found) < ROUNDS
    return found


@pytest.mark.filterwarnings("ignore::Bio.BiopythonWarning")
def test_damaged_sequences(seed=0):
    for sequences in results(bv.read_sequences, [*FORMATS.values(), GENBANK, "1 acgu 4"], seed):
        assert all(sequences)
        assert re.fullmatch(r"[0-9A-Z?*.~-]+", "".join(sequences.values()))


def test_damaged_tables(seed=0):
    for table in results(bv.read_table, [*SPELLINGS.values(), "1 2\n3 1/4", "a b\nx y"], seed):
        assert table.size
        assert table.columns.is_unique
        with suppress(bv.InputError):
            assert np.isfinite(numeric_rows(table).values.to_numpy()).all()
            assert np.isfinite(numeric_rows(transposed(table)).values.to_numpy()).all()


def test_damaged_distances(seed=0):
    for table in results(bv.read_distances, DISTANCES, seed):
        matrix = table.to_numpy()
        assert table.index.is_unique
        assert np.array_equal(matrix, matrix.T)
        assert np.isfinite(matrix).all()
        assert matrix.min() == 0 == matrix.trace()


@pytest.mark.parametrize("seed", range(40))
def test_what_pandas_writes_is_read_back(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(1, 6, 2)
    table = pd.DataFrame(rng.normal(size=(rows, columns)) * 10.0 ** rng.integers(-8, 8))
    table = table.rename(index="gene {}".format, columns="t{}".format)
    separator = rng.choice([*"\t,; "])
    written = table.to_csv(sep=separator, decimal=rng.choice([*".,"]), index_label="gene")
    assert np.array_equal(bv.read_table(written.encode()), table)


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("reader", ["read_sequences", "read_table", "read_distances"])
def test_a_gzip_of_20_gigabytes_is_refused_at_the_limit(reader, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(10_000_000, "bytes", "a file"))
    bomb = gzip.compress(b"A" * 10_000_000) * 2000
    tracemalloc.start()
    with pytest.raises(bv.InputError, match="limit for a file"):
        getattr(bv, reader)(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000_000


@pytest.mark.parametrize(
    ("name", "content", "unit"),
    [("xl/sharedStrings.xml", b" ", "bytes"), ("xl/worksheets/sheet1.xml", b"<c/>", "cells")],
)
def test_a_workbook_that_unpacks_past_a_limit_is_refused(name, content, unit):
    with pytest.raises(bv.InputError, match=f"limit .* {unit}"):
        bv.read_table(zipped(name, content * (51_000_000 // len(content))))


def test_table_limits():
    assert len(bv.read_table(b"x\n" + b"1\n" * limits.TABLE_ROWS.most)) == limits.TABLE_ROWS.most
    for data, unit in [
        (b"1\n" * 100_001, "rows"),
        (b"1," * 200_000, "columns"),
        (b"\n" * 13_000_000, "lines"),
    ]:
        with pytest.raises(bv.InputError, match=f"limit .* {unit}"):
            bv.read_table(data)


def test_too_many_reads(monkeypatch):
    monkeypatch.setattr(limits, "READS", limits.Limit(2, "sequences", "a file of reads"))
    assert len(bv.read_sequences(b"@r\nA\n+\nI\n" * 2)) == 2
    with pytest.raises(bv.InputError, match="limit"):
        bv.read_sequences(b"@r\nA\n+\nI\n" * 3)


def test_the_manual_lists_every_limit():
    manual = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text(encoding="utf-8")
    stated = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    rows = [f"| {limit.scope} | {limit.most:,} {limit.unit} |" for limit in stated]
    assert [row for row in rows if row not in manual] == []
