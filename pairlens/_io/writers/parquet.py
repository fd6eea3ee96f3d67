"""Writes Parquet."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pairlens._io.cells import as_text
from pairlens._io.writers.column_types import Column, ColumnType
from pairlens._io.writers.spool import Spool

_ROW_GROUP_BYTES = 32 << 20
_TYPES = {
    "float32": pa.float32(),
    "int": pa.int64(),
    "float": pa.float64(),
    "bool": pa.bool_(),
    "date": pa.date32(),
    "datetime": pa.timestamp("us"),
    "time": pa.time64("us"),
}


def write_parquet(spool: Spool, path: Path, metadata: Mapping[str, Any]) -> None:
    """Write every row. A metadata value that is not a string is stored as JSON."""
    schema = pa.schema(
        [(name, _arrow_type(column)) for name, column in spool.columns.items()],
        metadata={key: as_text(value) for key, value in metadata.items()},
    )
    with path.open("wb") as file, pq.ParquetWriter(file, schema) as writer:
        group: list[pa.RecordBatch] = []
        size = 0
        for chunk in spool.chunks():
            arrays = [_array(chunk[field.name], field.type) for field in schema]
            group.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
            size += group[-1].nbytes
            if size > _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _arrow_type(column: ColumnType) -> pa.DataType:
    if column.arrow is None or column.kind == "float32":
        return _TYPES.get(column.kind, pa.string())
    if pa.types.is_dictionary(column.arrow):
        # Each row group of the input had its own dictionary; together they may need more codes.
        return pa.dictionary(pa.int32(), column.arrow.value_type, column.arrow.ordered)
    return column.arrow


def _array(cells: Column, arrow_type: pa.DataType) -> pa.Array:
    # Timestamps with nanoseconds were read as strings.
    is_spelled = pa.types.is_timestamp(arrow_type) and any(isinstance(x, str) for x in cells)
    if arrow_type == pa.string() or is_spelled:
        texts = [None if cell is None else as_text(cell) for cell in cells]
        return pa.array(texts, pa.string()).cast(arrow_type)
    return pa.array(cells, arrow_type)
