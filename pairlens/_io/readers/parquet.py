"""Reads Parquet, a batch at a time."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from pairlens._io.limits import check_unpacked_size, check_width
from pairlens._io.names import unique_names
from pairlens._io.readers.damage import reporting_damage
from pairlens._io.readers.records import Content, Record

_BATCH_ROWS = 1_024
_ERRORS = (pa.ArrowException, OSError, ValueError, OverflowError)


def read_parquet(file: IO[bytes], name: str) -> Content:
    """Read a Parquet file. Cells keep their types, and `types` has each column's Arrow type."""
    with reporting_damage(name, "Parquet", _ERRORS):
        size = file.seek(0, 2)
        parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_unpacked_size(name, size, sum(group.total_byte_size for group in groups))
        schema = parquet.schema_arrow
        check_width(name, len(schema))
        columns = unique_names(schema.names)
        return Content(
            columns,
            _records(parquet, name),
            "row",
            types=dict(zip(columns, schema.types, strict=True)),
            row_count=parquet.metadata.num_rows,
        )


def _records(parquet: pq.ParquetFile, name: str) -> Iterator[Record]:
    number = 0
    with reporting_damage(name, "Parquet", _ERRORS):
        for batch in parquet.iter_batches(_BATCH_ROWS, use_threads=False):
            for cells in zip(*map(_cells, batch.columns), strict=True):
                number += 1
                yield Record(number, list(cells))


def _cells(column: pa.Array) -> list[Any]:
    if pa.types.is_float32(column.type):
        # By way of its digits, so that 3.8 stays 3.8 and does not become 3.799999952316284.
        column = column.cast(pa.string()).cast(pa.float64())
    elif pa.types.is_timestamp(column.type) and column.type.unit == "ns":
        try:
            column = column.cast(pa.timestamp("us", column.type.tz))
        except pa.ArrowInvalid:  # Python's datetime has no nanoseconds.
            column = column.cast(pa.string())
    cells: list[Any] = column.to_pylist()
    return cells
