"""A file that announces its format is read as that format, or is refused by name."""

import bz2
import csv
import gzip
import io
import json
import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from scipy.io import arff, mmwrite
from scipy.sparse import coo_array

import bioviz as bv
from bioviz.algorithms.classification import default_label
from bioviz.core import progress
from bioviz.inputs.tables import numeric_rows, transposed
from tests.inputs.test_damage import damaged
from tests.inputs.test_tables import notes, workbook


def tabbed(text):
    return text.replace("|", "\t").replace("/", "\n") + "\n"


# Each holds the same two genes in the same two samples.
GENES = {
    "GCT 1.2": tabbed("#1.2/2|2/Name|Description|s1|s2/11|7157|1|20/12|672|3|45"),
    "GCT 1.3": tabbed(
        "#1.3/2|2|2|2/id|symbol|rank|s1|s2/dose|na|na|5|10/tissue|na|na|liver|lung/11|TP53|1|1|20/12|BRCA1|2|3|45"
    ),
    "GEO": tabbed(
        '!Series_title|"A, b; c"//!Sample_title|"a"|"b"/!Sample_channel_count|"1"|"1"/'
        '!Sample_characteristics_ch1|"tissue: liver"|"tissue: lung"/!series_matrix_table_begin/'
        '"ID_REF"|"s1"|"s2"/11|1|20/12|3|45/!series_matrix_table_end'
    ),
    "featureCounts": tabbed(
        '# Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "x.gtf"/'
        "Geneid|Chr|Start|End|Strand|Length|gene_name|s1|s2/11|1|100|199|+|100|TP53|1|20/12|2|5;90|9;99|-;-|15|BRCA1|3|45"
    ),
    "featureCounts, cut": tabbed("Geneid|Length|s1|s2/11|100|1|20/12|15|3|45"),
    "HTSeq": tabbed("gene|s1|s2/11|1|20/12|3|45/__no_feature|900|800/__ambiguous|5|6"),
    "HTSeq, sorted": tabbed("|s1|s2/__ambiguous|5|6/__no_feature|900|800/11|1|20/12|3|45"),
    "HTSeq, early": tabbed("gene|s1|s2/11|1|20/12|3|45/no_feature|900|800/ambiguous|5|6"),
    "STAR, merged": tabbed("gene_id|gene_name|s1|s2/N_unmapped||9|8/N_noFeature||7|6/11|TP53|1|20/12|BRCA1|3|45"),
    "Cluster 3.0, PCL": tabbed(
        "YORF|NAME|GWEIGHT|GORDER|s1|s2/EWEIGHT||||1|1/EORDER||||2|1/11|a|1|2|1|20/12|b|1|1|3|45"
    ),
    "Cluster 3.0, CDT": tabbed(
        "GID|UID|NAME|GWEIGHT|s1|s2/AID||||ARRY0X|ARRY1X/EWEIGHT||||1|1/GENE1X|11|5|1|1|20/GENE0X|12|6|1|3|45"
    ),
    "Cluster 3.0, one weight": tabbed("UNIQID|s1|s2/EWEIGHT|1|1/11|1|20/12|3|45"),
}  # fmt: skip
ARFF = """% Days out
@RELATION 'days out'
@attribute 'the sky' {sun, 'light rain', grêle, none}
@attribute start numeric % of the walk
@attribute legs {2,4}
@attribute remark string
@attribute walk {0,1}

@data
sun, 1.5, 2, 'fine, really', 1
'light rain',?,4,"it's wet",0 % at last
grêle,3,?,7,0, {5}
{0 none, 1 2.5, 3 x, 4 1}
"""
ORANGE = tabbed(
    "survived|sex|age|w|ticket|junk/0 1|d|c|c|c|c/class|||weight|meta|i/0|male|30|1|17|5/1|?|4.5|2|18|6"
)
MATRIX_MARKET = "%%MatrixMarket matrix coordinate integer general\n%\n4 2 3\n1 1 5\n2 2 7\n4 1 9\n"
MARKDOWN = "## Counts\n\n| gene | s1 | s2 |\n|:--|--:|:-:|\n| **a\\|b** | 1 | 20 |\n| c | 3 | **45** |\n\nTwo genes.\n"
ROSALIND = "2 3\n1.0 2.0 3.0\n4.0 5.0 6.5\n7.0 8.0 9.5\n"


def read(text, **options):
    return bv.read_table(text.encode(), **options)


def as_csv(text, separator=","):
    """As a spreadsheet saves it, with every row padded."""
    rows, file = list(csv.reader(text.splitlines(), delimiter="\t")), io.StringIO()
    width = max(map(len, rows))
    csv.writer(file, delimiter=separator).writerows(row + [""] * (width - len(row)) for row in rows)
    return file.getvalue().encode()


SAVED = {
    "as written": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CSV": as_csv,
    "semicolons": lambda text: as_csv(text, ";"),
    "xlsx": lambda text: workbook(*csv.reader(text.splitlines(), delimiter="\t")),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", GENES)
def test_only_the_measurements_are_data(kind, saved):
    table = bv.read_table(SAVED[saved](GENES[kind]))
    assert numeric_rows(table).values.to_dict("index") == {
        "11": {"s1": 1, "s2": 20},
        "12": {"s1": 3, "s2": 45},
    }
    assert kind.split(",")[0].split()[0] in notes(table)
    assert numeric_rows(transposed(table)).values.to_dict("list") == {"11": [1, 20], "12": [3, 45]}


def test_descriptions_stay_as_text_and_are_no_features():
    assert read(GENES["GCT 1.2"])["Description"].tolist() == ["7157", "672"]
    table = read(GENES["featureCounts"])
    assert table.columns.tolist() == ["Chr", "Strand", "gene_name", "s1", "s2"]
    assert bv.prepare_table(table, "s2", test_share=0).train.features.columns.tolist() == ["s1"]


def test_the_samples_annotation_labels_a_transposed_table():
    for kind in ("GCT 1.3", "GEO"):
        assert transposed(read(GENES[kind]))["tissue"].to_dict() == {"s1": "liver", "s2": "lung"}
    text = tabbed("#1.3/2|3|0|2/id|a|b|c/kind|AML|ALL|ALL/batch|1|2|3/g1|1.5|2.5|3/g2|4.5|5|6")
    train = bv.prepare_table(transposed(read(text)), test_share=0).train
    assert (train.labels.tolist(), train.features.columns.tolist()) == (["AML", "ALL", "ALL"], ["g1", "g2"])


def test_counts_without_a_header():
    htseq = read(tabbed("7157|TP53|4/672|BRCA1|0/__no_feature||90"))
    assert numeric_rows(htseq).values.iloc[:, 0].to_dict() == {"7157": 4, "672": 0}
    star = read(
        tabbed("N_unmapped|9|9|9/N_multimapping|5|5|5/N_noFeature|1|7|2/N_ambiguous|3|0|1/g1|13|0|12")
    )
    assert star.to_dict("index") == {"g1": {"unstranded": 13, "first strand": 0, "second strand": 12}}


def test_arff():
    table = read(ARFF)
    assert table.astype(object).where(table.notna(), None).to_dict("list") == {
        "the sky": ["sun", "light rain", "grêle", "none"],
        "start": [1.5, None, 3, 2.5],
        "legs": ["2", "4", None, "2"],
        "remark": ["fine, really", "it's wet", "7", "x"],
        "walk": ["1", "0", "0", "1"],
    }
    assert numeric_rows(table).values.columns.tolist() == ["start"]
    train = bv.prepare_table(read(ARFF.replace("?", "4")), test_share=0).train
    assert (train.labels.name, train.features.columns.tolist()) == ("walk", ["the sky", "start", "legs"])


def test_a_quoted_arff_value_may_be_padded():
    assert read("@relation r\n@attribute x {' a', b}\n@data\n' a'\nb")["x"].tolist() == [" a", "b"]


def test_arff_equals_scipy_where_scipy_reads_it():
    text = "@relation r\n@attribute class {a,b}\n@attribute x real\n@attribute y integer\n@data\na,1e-3,2\nb,-.5,7\n"
    table, (records, _) = read(text), arff.loadarff(io.StringIO(text))
    assert table[["x", "y"]].to_numpy().tolist() == [list(row) for row in records[["x", "y"]].tolist()]
    assert default_label(table) == "class"


@pytest.mark.parametrize(
    "text", [ORANGE, tabbed("cD#survived|D#sex|age|w#w|mC#ticket|i#junk/0|male|30|1|17|5/1|?|4.5|2|18|6")]
)
def test_orange(text):
    table = read(text)
    assert table.columns.tolist() == ["survived", "sex", "age", "ticket"]
    assert (default_label(table), table["sex"].isna().tolist()) == ("survived", [False, True])
    assert numeric_rows(table).values.to_dict("list") == {"age": [30, 4.5]}


@pytest.mark.parametrize(
    "header", ["d|d/|class", "d|d/|", "discrete|discrete", "|/|class", "male female|no yes/|class"]
)
def test_oranges_header_rows_are_no_classes(header):
    table = read(tabbed(f"sex|survived/{header}/male|no/female|yes/male|no"))
    assert table.to_dict("list") == {"sex": ["male", "female", "male"], "survived": ["no", "yes", "no"]}


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        (ORANGE, "Passengers\n\n" + ORANGE),
        (MATRIX_MARKET, MATRIX_MARKET.replace(" ", "\xa0")),
        (GENES["Cluster 3.0, PCL"], GENES["Cluster 3.0, PCL"].replace("GWEIGHT", "gweight")),
    ],
)
def test_a_format_survives_small_changes(text, changed):
    pd.testing.assert_frame_equal(read(changed), read(text))


def test_summary_rows_go_wherever_the_names_stand():
    assert read(",gene,s\n0,11,4\n1,12,5\n2,__no_feature,9").to_dict() == {"s": {"11": 4, "12": 5}}
    assert read("s,t,gene\n4,1,11\n9,9,__no_feature").to_dict("list") == {"s": [4], "t": [1], "gene": ["11"]}


def test_a_numeric_class_is_no_coordinate():
    table = read(tabbed("price|x|y/c|c|c/class||/9.5|1|2/8.5|3|4"))
    assert (default_label(table), numeric_rows(table).values.columns.tolist()) == ("price", ["x", "y"])


@pytest.mark.parametrize("store", [np.array, coo_array])
@pytest.mark.parametrize("values", [[[5, 0], [0, 7], [0, 0]], [[1.234, -2e-9], [-2e-9, 0]]])
def test_what_scipy_writes_as_matrix_market_is_read_back(store, values):
    file = io.BytesIO()
    mmwrite(file, store(np.array(values)))
    assert bv.read_table(file.getvalue(), decimal=",").to_numpy().tolist() == values


@pytest.mark.parametrize(
    "text", [MARKDOWN, MARKDOWN + "\n| x |\n|---|\n| 1 |\n", "gene|s1|s2\n-|-|-\na\\|b|1|20\nc|3|45"]
)
def test_markdown(text):
    assert read(text).to_dict("index") == {"a|b": {"s1": 1, "s2": 20}, "c": {"s1": 3, "s2": 45}}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (ROSALIND, [[1, 2, 3], [4, 5, 6.5], [7, 8, 9.5]]),
        ("2 2\n1.0 2.0\n4.0 5.5", [[1, 2], [4, 5.5]]),
        ("2 2\n2.7\n1.0 2.0\n4.0 5.5", [[1, 2], [4, 5.5]]),
        ("1 2\n2.3 4.5\n--------\n1.0 2.0\n4.0 5.5", [[1, 2], [4, 5.5]]),
        ("3\n0 5 9\n5 0 10\n9 10 0", [[0, 5, 9], [5, 0, 10], [9, 10, 0]]),
        ("2\n0\t5\n5\t0", [[0, 5], [5, 0]]),
    ],
)
def test_a_size_line_is_no_point(text, rows):
    assert read(text).to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("2 2\n1 5\n3.5 4", (3, 2)),
        ("1\n2\n3", (3, 1)),
        ("p1,p2\nc,t\nc,c\nt,t", (3, 2)),
        ("city,food\nNew York,hot dog\nSan Jose,fish taco\nNew York,pie", (3, 2)),
        ("S#1,S#2\n1,2", (1, 2)),
        ("call,x\nambiguous,1\nsure,2\nsure,3\nsure,4", (4, 2)),
        ("geneid,length,gc\na,100,0.5", (1, 2)),
        ("[Na],[K]\n1,2", (1, 2)),
    ],
)
def test_plain_tables_are_not_taken_for_a_format(text, shape):
    table = read(text)
    assert table.shape == shape and "Read as" not in notes(table)


def test_options_overrule_a_format():
    assert read(GENES["GEO"], row_names=False)["ID_REF"].tolist() == ["11", "12"]
    assert read(GENES["GEO"], header=False).index.tolist() == ["ID_REF", "11", "12"]
    assert read(MATRIX_MARKET, header=True).columns.tolist() == ["5", "0"]
    assert read(MATRIX_MARKET, row_names=True).shape == (4, 1)
    assert read(GENES["GCT 1.2"].replace("45", "4,500"), decimal=",")["s2"].tolist() == [20, 4.5]
    assert read("2 2\n1.0 2.0\n4.0 5.5", header=False).shape == (3, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GENES["GCT 1.2"].rpartition("12\t")[0], "GCT.*states 2 rows, but it has 1"),
        (GENES["GCT 1.2"].replace("2\t2", "2\t3"), "GCT.*states 3 samples"),
        (GENES["GCT 1.2"].replace("45", "4..5"), "GCT.*“s2” must hold numbers, and row 2 holds “4..5”"),
        ("#1.3\n", "GCT"),
        (GENES["GEO"].rpartition("!")[0], "GEO.*cut short"),
        (GENES["GEO"].replace("11\t1\t20\n12\t3\t45\n", ""), "GEO.*supplementary"),
        (GENES["featureCounts"][:-4], "featureCounts.*Line 4 has 8 cells"),
        (GENES["featureCounts"][:40], "featureCounts.*header"),
        (GENES["STAR, merged"][:-4], "STAR.*Line 5"),
        (GENES["HTSeq, sorted"].replace("\t20", ""), "HTSeq.*Line 4"),
        ("__no_feature\t5\n", "HTSeq.*no rows"),
        (GENES["Cluster 3.0, CDT"][:-4], "Cluster 3.0.*Line 5"),
        (ARFF.partition("@data")[0], "ARFF.*no @data"),
        (ARFF.replace("sun, 1.5", "snu, 1.5"), "ARFF.*“snu”"),
        (ARFF.replace("numeric", "numbre"), "ARFF.*numbre"),
        (ARFF[:-3], "ARFF.*Line 13"),
        (ORANGE.replace("meta", "mtea"), "Orange.*“mtea”"),
        (ORANGE[:-4], "Orange.*Line 5"),
        (MATRIX_MARKET[:-6], "Matrix Market.*cut short"),
        (MATRIX_MARKET.replace("4 2 3", "40000 20000 3"), "Matrix Market.*limit"),
        (MATRIX_MARKET.replace("integer", "complex"), "Matrix Market.*complex"),
        (MARKDOWN.replace("| 20 ", ""), "Markdown.*Line 5"),
        ("|--|\n|--|", "Markdown.*no rows"),
        (ROSALIND[:-5], "Rosalind.*Line 4"),
        ("3\n0 5 9\n5 0 10", "Rosalind.*states 3 rows"),
    ],
)
def test_damage_is_refused_by_the_formats_name(text, cause):
    with pytest.raises(bv.InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"\x89HDF\r\n\x1a\n\0\0", "h5ad"),
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "RDS"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (bz2.compress(b"a,b\n1,2"), "bzip2"),
        (pickle.dumps([1, 2]), "pickle"),
        (json.dumps([{"a": 1, "b": 2}], indent=1).encode(), "JSON"),
        (pd.DataFrame({"a": [1]}).to_json().encode(), "JSON"),
        (pd.DataFrame({"a": [1]}).to_html().encode(), "HTML"),
        (b"##fileformat=VCFv4.2\n#CHROM\tPOS\n1\t5\n", "VCF"),
        (b'#!genome-build x\n1\thavana\tgene\t11\t14\t.\t+\t.\tgene_id "g";\n', "GTF"),
        (b"^SERIES = GSE1\n!Series_title = x\n", "SOFT"),
        (b"@r1\nACGT\n+\nIIII\n", "FASTQ"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(data, name):
    with pytest.raises(bv.InputError, match=f"This is .*{name}"):
        bv.read_table(data)


@pytest.mark.parametrize(
    "text", [*GENES.values(), ARFF, ORANGE, MATRIX_MARKET, MARKDOWN, ROSALIND], ids=lambda _: ""
)
def test_any_damage_gives_a_table_or_a_message(text, seed=0):
    cuts = [text[:end].encode() for end in range(0, len(text), 3)]
    tables = []
    for data in [*cuts, *list(damaged([text], seed))[:150]]:
        with suppress(bv.InputError):
            tables.append(bv.read_table(data))
            numeric_rows(tables[-1])
            transposed(tables[-1])
    assert tables and all(table.size and table.columns.is_unique for table in tables)


def test_a_human_count_table_is_read_with_progress():
    rows = "".join(f"ENSG{n}\t1\t{n}\t{n + 9}\t+\t10\t{n % 7}\t2\n" for n in range(64_000))
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        table = read("Geneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\n" + rows)
    assert numeric_rows(table).values.shape == (64_000, 2) and len(reports) > 20
