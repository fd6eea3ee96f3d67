"""Hands a spool's rows to the library that writes JSON Lines, Parquet, npz or xlsx."""

import json
import math
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import chain
from typing import IO, Any

import numpy as np

from pairlens._io.cells import Column, Columns, as_list, as_text, float32_digits, is_float32
from pairlens._io.messages import quoted
from pairlens._io.readers.npz import NPZ_METADATA
from pairlens._io.readers.records import MAX_COLUMNS
from pairlens._io.writers.spool import ColumnType, Spool
from pairlens._runtime.errors import InputError

MAX_SHEET_ROWS, _MAX_CELL_CHARACTERS = 1_048_575, 32_767
_ARROW = {"int": "int64", "float": "double", "date": "date32", "datetime": "timestamp[us]"}
_ARROW |= {"time": "time64[us]", "float32": "float32", "bool": "bool"}
_DATES = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss", "time": "hh:mm:ss"}
_JSON = json.JSONEncoder(ensure_ascii=False, default=as_text)


def check_fit(chunk: Columns, height: int, kind: str, name: str) -> None:
    """Refuse, in the chunk that ends at row `height`, what the format `kind` would lose."""
    remedy = "Write CSV or Parquet instead."
    if kind == ".xlsx" and (height > MAX_SHEET_ROWS or len(chunk) > MAX_COLUMNS):
        limit = f"{MAX_SHEET_ROWS:,} rows of {MAX_COLUMNS:,} columns"
        raise InputError(f"{name}: a sheet holds {limit}. {remedy}")
    for title, column in ((x, y) for x, y in chunk.items() if not is_float32(y)):
        if kind == ".npz" and title in ("features", "feature_names", NPZ_METADATA):
            raise InputError(f"{name}: npz cannot keep a column named {quoted(title)}. {remedy}")
        for row, cell in enumerate([title, *column] * (kind == ".xlsx"), height - len(column)):
            if len(as_text(cell).encode("utf-16-le")) > 2 * _MAX_CELL_CHARACTERS:  # as Excel counts
                limit = f"the {_MAX_CELL_CHARACTERS:,} characters that a cell holds"
                raise InputError(f"{name}: row {row} of {quoted(title)} is over {limit}. {remedy}")


def write_json_lines(spool: Spool, file: IO[bytes]) -> None:
    """Write an object for each row. NaN and infinity, which JSON lacks, become null."""
    keys = [f"{_JSON.encode(name)}: " for name in spool.columns]
    for chunk in spool.chunks():
        columns = [float32_digits(x, "null") if is_float32(x) else map(_as_json, x) for x in chunk]
        rows = (", ".join(map(str.__add__, keys, row)) for row in zip(*columns, strict=True))
        text = "".join(f"{{{row}}}\n" for row in rows)
        for end in "\x85\u2028\u2029":  # legal in strings, but some programs end a line there
            text = text.replace(end, json.dumps(end)[1:-1])
        file.write(text.encode())


def _as_json(cell: Any) -> str:
    text = str(cell) if isinstance(cell, Decimal) else _JSON.encode(cell)
    is_finite = "NaN" not in text and "Infinity" not in text
    return text if is_finite else _JSON.encode(json.loads(text, parse_constant=lambda _: None))


def write_parquet(spool: Spool, file: IO[bytes], metadata: Mapping[str, Any]) -> None:
    """Write every row. A metadata value that is not a string is stored as JSON."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def arrow_type(column: ColumnType) -> Any:
        if (own := column.arrow) is None or column.kind == "float32":
            return pa.type_for_alias(_ARROW.get(column.kind, "string"))
        # Each row group of the input had its own dictionary; together they may need more codes.
        is_coded = pa.types.is_dictionary(own)
        return pa.dictionary(pa.int32(), own.value_type, own.ordered) if is_coded else own

    def array(cells: Column, kind: Any) -> Any:
        # Timestamps with nanoseconds were read as strings.
        if kind == pa.string() or (pa.types.is_timestamp(kind) and str in map(type, cells)):
            return pa.array([None if x is None else as_text(x) for x in cells], "string").cast(kind)
        return pa.array(cells, kind)

    fields = [(name, arrow_type(column)) for name, column in spool.columns.items()]
    schema = pa.schema(fields, {key: as_text(value) for key, value in metadata.items()})
    with pq.ParquetWriter(file, schema) as writer:
        group, size = [], 0
        for number, chunk in enumerate(spool.chunks(), 1):
            group.append(pa.record_batch(list(map(array, chunk, schema.types)), schema=schema))
            if (size := size + group[-1].nbytes) > 32 << 20 or number == len(spool.heights):
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0


def write_npz(spool: Spool, file: IO[bytes], metadata: Mapping[str, Any]) -> None:
    """Write the float32 columns as the matrix `features`, with `feature_names`, and the others."""
    features = [name for name, column in spool.columns.items() if column.kind == "float32"]

    def write(name: str, dtype: str, shape: tuple[int, ...], blocks: Iterable[Any]) -> None:
        header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
        with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array_header_1_0(member, header)
            member.writelines(np.array(block, dtype).tobytes() for block in blocks)

    with zipfile.ZipFile(file, "w") as archive:
        for name, column in spool.columns.items():
            if name not in features:
                cells = (cell for (cells,) in spool.chunks([name]) for cell in cells)
                is_text = (dtype := _dtype(column)).startswith("U")
                write(name, dtype, (sum(spool.heights),), map(as_text, cells) if is_text else cells)
            if name == (features or list(spool.columns))[0]:
                blocks = map(np.column_stack, spool.chunks(features) if features else ())
                write("features", "f4", (sum(spool.heights), len(features)), blocks)
        width = max(map(len, features), default=1)
        write("feature_names", f"U{width}", (len(features),), features)
        if metadata:
            text = json.dumps({key: as_text(value) for key, value in metadata.items()})
            write(NPZ_METADATA, f"U{len(text)}", (), [text])


def _dtype(column: ColumnType) -> str:
    # A null needs NaN, and so a float, which holds 15 digits exactly.
    if column.kind in ("int", "bool") and not column.has_nulls:
        return "i8" if column.kind == "int" else "?"
    if column.kind == "float" or (column.kind == "int" and column.longest <= 15):
        return "f8"
    # A date among datetimes is spelled with its time, which takes up to 19 characters.
    return f"U{max(column.longest, 19 if column.kind == 'datetime' else 1)}"


def write_xlsx(spool: Spool, file: IO[bytes]) -> None:
    """Write one sheet. Texts are string cells, never formulas or links."""
    import xlsxwriter

    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        workbook = xlsxwriter.Workbook(file, options)
        formats = {kind: workbook.add_format({"num_format": x}) for kind, x in _DATES.items()}
        (sheet := workbook.add_worksheet()).freeze_panes(1, 0)
        rows = (row for chunk in spool.chunks() for row in zip(*map(as_list, chunk), strict=True))
        for row, cells in enumerate(chain([tuple(spool.columns)], rows)):
            for column, cell in enumerate(cells):
                _write_cell(sheet, (row, column), cell, formats.get(type(cell).__name__))
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise OSError(str(error)) from error


def _write_cell(sheet: Any, place: tuple[int, int], cell: Any, date_format: Any) -> None:
    if isinstance(cell, bool) or _is_exact_number(cell):
        sheet.write(*place, cell)
    elif date_format and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900:
        sheet.write_datetime(*place, cell, date_format)
    elif (text := as_text(cell)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text markup, and would not escape it.
        sheet.write_rich_string(*place, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(*place, text)


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, Decimal):
        return len(cell.normalize().as_tuple().digits) <= 15
    return (
        math.isfinite(cell)
        if isinstance(cell, float)
        else isinstance(cell, int) and abs(cell) < 10**15
    )
