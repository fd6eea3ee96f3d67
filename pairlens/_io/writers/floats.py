"""Spells blocks of float32 columns with the shortest digits that read back equal."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from pairlens._io.writers.column_types import Chunk, is_float32


def column_runs(chunk: Chunk) -> Iterator[tuple[bool, list[str]]]:
    """Group neighbouring columns by whether `float_rows` can spell them."""

    def is_finite_float32(name: str) -> bool:
        return is_float32(chunk[name]) and bool(np.isfinite(chunk[name]).all())

    return ((is_block, list(names)) for is_block, names in groupby(chunk, is_finite_float32))


def float_rows(chunk: Chunk, names: list[str], delimiter: str) -> list[str]:
    """One string for each row: its values in these columns, joined by the delimiter."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv

    values = np.concatenate([chunk[name] for name in names])
    # pa.array would import pandas, if that is installed.
    array = pa.Array.from_buffers(pa.float32(), len(values), [None, pa.py_buffer(values)])
    digits = array.cast(pa.large_string())
    # "1.0" rather than "1", or a reader that judges by the first rows expects integers.
    is_whole = pc.ascii_is_decimal(pc.ascii_ltrim(digits, "-"))
    digits = pc.if_else(is_whole, pc.binary_replace_slice(digits, 99, 99, ".0"), digits)

    height = len(values) // len(names)
    table = pa.Table.from_arrays(
        [digits.slice(i * height, height) for i in range(len(names))], names=names
    )
    sink = pa.BufferOutputStream()
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=delimiter, quoting_style="none"
    )
    pyarrow.csv.write_csv(table, sink, options)
    return str(sink.getvalue(), "ascii").splitlines()
