"""Reads Parquet, a batch at a time."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pairlens._io.cells import as_text
from pairlens._io.readers.records import Content, Record
from pairlens._io.readers.source import Source
from pairlens._runtime.compression import reporting_damage


def read_parquet(source: Source) -> Content:
    """Read a Parquet file. Cells keep their types, and `types` has each column's Arrow type."""
    with reporting_damage(source.title):
        parquet = pq.ParquetFile(source.whole(), buffer_size=1 << 20, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        source.check_size(sum(group.total_byte_size for group in groups))
        schema, height = parquet.schema_arrow, parquet.metadata.num_rows
        records = (Record(n, list(row)) for n, row in enumerate(_rows(parquet, source.title), 1))
        metadata = {as_text(key): as_text(value) for key, value in (schema.metadata or {}).items()}
        return Content(
            schema.names, records, "row", types=schema.types, row_count=height, metadata=metadata
        )


def _rows(parquet: pq.ParquetFile, name: str) -> Iterator[tuple[Any, ...]]:
    with reporting_damage(name):
        for batch in parquet.iter_batches(1_024, use_threads=False):
            yield from zip(*map(_cells, batch.columns), strict=True)


def _cells(column: pa.Array) -> list[Any]:
    if pa.types.is_float32(column.type):
        # By way of its digits, so that 3.8 stays 3.8 and does not become 3.799999952316284.
        return column.cast(pa.string()).cast(pa.float64()).to_pylist()
    if "[ns" not in str(column.type):
        return column.to_pylist()
    try:
        return column.cast(_without_nanoseconds(column.type, is_exact=True)).to_pylist()
    except pa.ArrowInvalid:
        is_moment = pa.types.is_timestamp(column.type)
        kind = pa.string() if is_moment else _without_nanoseconds(column.type, is_exact=False)
        return column.cast(kind).to_pylist()


def _without_nanoseconds(kind: pa.DataType, *, is_exact: bool) -> pa.DataType:
    """Python's times end at microseconds. Where those are not exact, nanoseconds are counted."""
    fields = [kind.field(i) for i in range(kind.num_fields)]
    fields = [x.with_type(_without_nanoseconds(x.type, is_exact=is_exact)) for x in fields]
    if pa.types.is_map(kind):
        return pa.map_(*fields[0].type)
    if fields:
        return pa.struct(fields) if pa.types.is_struct(kind) else pa.large_list(fields[0])
    if getattr(kind, "unit", None) != "ns":
        return kind
    if is_exact and pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz)
    return pa.type_for_alias(str(kind).replace("[ns", "[us")) if is_exact else pa.int64()
