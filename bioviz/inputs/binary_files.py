"""Files that no reader takes, known by their first bytes, and what to do with each."""

import re

from bioviz.core.errors import InputError

_HEAD = 65_536
_EXPORT = "Export its content as plain text, such as CSV or FASTA, from the program that made it."
_BASE_CALLS = "Export its base calls as FASTA or FASTQ."
_PANDAS = "Load it with pandas.{}, and save it with to_csv."
_UNPACK = "Unpack it, and give the file inside. Only gzip is unpacked here."
_COPY = "Copy its content into the box, or save it as plain text."
_READS = "Convert its reads with samtools fastq, or count them by gene with featureCounts."

# name: (sign, what to do)
BINARY = {
    "a BAM file": (rb"BAM\x01", _READS),
    "a CRAM file": (rb"CRAM[\x01-\x04]", _READS),
    "a BCF file": (rb"BCF\x02", "It lists variants. Use bcftools query for a table, or bcftools consensus."),
    "an SRA archive": (rb"NCBI\.sra", "Convert it to FASTQ first, as with fasterq-dump."),
    "an ABI trace": (rb"ABIF\0", _BASE_CALLS),
    "an SCF trace": (rb"\.scf\0", _BASE_CALLS),
    "an SFF file": (rb"\.sff\0", _BASE_CALLS),
    "a 2bit file": (rb"\x43\x27\x41\x1a|\x1a\x41\x27\x43", "Convert it to FASTA first, as with twoBitToFa."),
    "a SnapGene file": (rb"\t\0\0\0\x0eSnapGene", _EXPORT),
    "an HDF5 file (such as h5ad, loom or FAST5)": (
        rb"\x89HDF", "Export it as plain text. For h5ad, that is anndata.read_h5ad(path).to_df().to_csv(name).",
    ),
    "an R data file (RDS or RData)": (
        rb"[XB]\n\0\0\0|A\n[23]\n\d{6}\n|RD[XA]\d\n", "Load it in R, and save it as text, as with write.csv.",
    ),
    "a Parquet file": (rb"PAR1\x15", _PANDAS.format("read_parquet")),
    "a Feather or Arrow file": (rb"ARROW1\0|FEA1\0", _PANDAS.format("read_feather")),
    "a NumPy array": (rb"\x93NUMPY", "Load it with numpy.load, and save it with numpy.savetxt."),
    "a Python pickle": (rb"\x80[\x02-\x05]", _EXPORT),
    "a MATLAB file": (rb"MATLAB \d\.\d MAT-file", _EXPORT),
    "an SPSS file": (rb"\$FL[23]@", _EXPORT),
    "a Stata file": (rb"<stata_dta>", _EXPORT),
    "an SQLite database": (rb"SQLite format 3\0", _EXPORT),
    "a flow cytometry file (FCS)": (rb"FCS\d\.\d    ", _EXPORT),
    "an OpenDocument file": (rb"(?s)PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", _COPY),
    "a Word document": (rb"(?s)PK\x03\x04.*word/(?:_rels/)?document", _COPY),
    "an old or password-protected Excel or Word file": (rb"\xd0\xcf\x11\xe0", "Save it as xlsx or as plain text."),
    "a PDF document": (rb"%PDF-", _COPY),
    "an RTF document": (rb"\{\\rtf", _COPY),
    "a picture": (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "Type or paste its content as text."),
    "a compressed archive (bzip2, xz, 7z, RAR or Zstandard)": (
        rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", _UNPACK,
    ),
    "a tar archive": (rb"(?s).{257}ustar[\0 ]", _UNPACK),
}  # fmt: skip


def refuse_binary(data: bytes) -> None:
    for name, (sign, remedy) in BINARY.items():
        if re.match(sign, data[:_HEAD]):
            raise not_read(name, remedy)


def not_read(name: str, remedy: str) -> InputError:
    return InputError(f"This is {name}, which is not read here. {remedy}")
