"""Pair files in, tables out."""

from pairlens.io.labels import LabelReader, parse_labels
from pairlens.io.lists import TextList, read_list
from pairlens.io.output import TableWriter, write_table
from pairlens.io.pairs import PairFile, PairRows, Pairs, open_pairs, read_pairs
from pairlens.io.paths import atomic_path, check_output, write_text
from pairlens.io.table import ReadOptions, Rows, Table, open_table, read_table

__all__ = [
    "LabelReader",
    "PairFile",
    "PairRows",
    "Pairs",
    "ReadOptions",
    "Rows",
    "Table",
    "TableWriter",
    "TextList",
    "atomic_path",
    "check_output",
    "open_pairs",
    "open_table",
    "parse_labels",
    "read_list",
    "read_pairs",
    "read_table",
    "write_table",
    "write_text",
]
