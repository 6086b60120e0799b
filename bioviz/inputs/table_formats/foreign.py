"""Files that announce that they are not tables which can be read here, and what to do with each."""

import re

from bioviz.core.errors import InputError
from bioviz.inputs.table_formats.base import File

_EXPORT = "Export the table from the program that made it, as CSV."
_PANDAS = "Load it with pandas.{}, and save it with to_csv."
_UNPACK = "Unpack it first. Only gzip is read as it is."
_COPY = "Copy the table into a spreadsheet, check it, and save it as CSV."
_SEQUENCES = "Open it in a lesson that takes sequences."
_COUNT = "Count the reads of each gene, as featureCounts does, and give that table."

# What a file starts with, what it is, and the remedy.
BINARY = [
    (rb"\x89HDF\r\n", "an HDF5 file (such as h5ad, loom or GCTX)",
     "Export the matrix as CSV. For h5ad, that is anndata.read_h5ad(path).to_df().to_csv(name)."),
    (rb"[XB]\n\0\0\0|A\n[23]\n\d{6}\n|RD[XA][23]\n", "an R data file (RDS or RData)",
     "Load it in R, and save the table with write.csv."),
    (rb"PAR1\x15", "a Parquet file", _PANDAS.format("read_parquet")),
    (rb"ARROW1\0|FEA1\0", "a Feather or Arrow file", _PANDAS.format("read_feather")),
    (rb"\x93NUMPY", "a NumPy array", "Load it with numpy.load, and save it with numpy.savetxt."),
    (rb"\x80[\x02-\x05]", "a Python pickle", _EXPORT),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", _EXPORT),
    (rb"\$FL[23]@", "an SPSS file", _EXPORT),
    (rb"<stata_dta>", "a Stata file", _EXPORT),
    (rb"SQLite format 3\0", "an SQLite database", _EXPORT),
    (rb"FCS\d\.\d    ", "a flow cytometry file (FCS)", _EXPORT),
    (rb"(?s)PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", "Save it as xlsx or CSV."),
    (rb"%PDF-", "a PDF document", _COPY),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", "Type or paste the table's cells."),
    (rb"BAM\x01|CRAM[\x02-\x04]", "a file of aligned reads (BAM or CRAM)", _COUNT),
    (rb"BCF\x02", "a file of variants (BCF)", "Make a table of it with bcftools query."),
    (rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd", "packed with bzip2, xz or Zstandard", _UNPACK),
    (rb"(?s)7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]", "an archive (7z, RAR or tar)", _UNPACK),
]  # fmt: skip
TEXT = [
    (r"##fileformat=VCF|#CHROM\tPOS\tID\tREF\tALT", "a file of variants (VCF)",
     "Make a table of it with bcftools query."),
    (r"##gff-version|(#.*\n)*+([^\t\n]+\t){3}\d+\t\d+\t\S+\t[-+.?]\t[012.]\t(gene_id |\w+=)",
     "a genome annotation (GFF or GTF)", "It says where genes are. Give a table of their measurements."),
    (r"@(HD\tVN|SQ\tSN):", "a file of aligned reads (SAM)", _COUNT),
    (r"\^(DATABASE|SERIES|DATASET|PLATFORM|SAMPLE) ?=", "a GEO SOFT file",
     "Download the series matrix file from GEO instead."),
    (r"Status\t.*\nAssigned\t", "featureCounts' summary", "Give the file of counts that was written with it."),
    (r'\{\s*"[^"\n]*"\s*:|\[\s*([\[{]|"[^"\n]*"\s*,)', "JSON", _PANDAS.format("read_json")),
    (r"(?i)<(\?xml|!doctype|html|table)\b", "HTML or XML", _COPY),
    (r"\{\\rtf", "a rich text document (RTF)", "Save it as plain text."),
    (r"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull."),
    (r"@.*\n[A-Za-z]+\n\+", "a file of sequences (FASTQ)", _SEQUENCES),
    (r"LOCUS +\S+ +\d+ (bp|aa)|ID   \S+;", "a file of sequences (GenBank or EMBL)", _SEQUENCES),
    (r"(?i)#NEXUS|#MEGA\b|# STOCKHOLM|CLUSTAL.*alignment", "a NEXUS, MEGA, Stockholm or Clustal file",
     "Open it in the phylogeny lesson."),
]  # fmt: skip


def refuse_foreign(file: File) -> None:
    found = [said for start, *said in BINARY if re.match(start, file.data)]
    found = found or [said for start, *said in TEXT if re.match(start, file.head)]
    if found:
        name, remedy = found[0]
        raise InputError(f"This is {name}, and a table is needed here. {remedy}")
