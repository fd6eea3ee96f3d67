"""Pair files in, tables out."""

from pairlens.io.labels import LabelReader, parse_labels
from pairlens.io.lists import TextList, read_list
from pairlens.io.output import write_table
from pairlens.io.pairs import PairFile, open_pairs, read_pairs
from pairlens.io.paths import atomic_path, check_output, write_text
from pairlens.io.table import Rows, Table, open_table

__all__ = [
    "LabelReader",
    "PairFile",
    "Rows",
    "Table",
    "TextList",
    "atomic_path",
    "check_output",
    "open_pairs",
    "open_table",
    "parse_labels",
    "read_list",
    "read_pairs",
    "write_table",
    "write_text",
]
