"""Holds chunks on disk until the last one has settled each column's type."""

import pickle
from collections.abc import Iterator, Mapping
from typing import IO, Any

from pairlens._io.writers.column_types import Chunk, ColumnType


class Spool:
    """Chunks in a nameless temporary file, which only this process writes and reads."""

    def __init__(self, file: IO[bytes], declared: Mapping[str, Any]) -> None:
        self._file = file
        self._declared = declared
        self._chunk_count = 0
        self.columns: dict[str, ColumnType] = {}
        self.row_count = 0

    def add(self, chunk: Chunk) -> None:
        """Keep one chunk."""
        for name, column in chunk.items():
            if name not in self.columns:
                self.columns[name] = ColumnType(self._declared.get(name))
            self.columns[name].observe(column)
        if height := len(next(iter(chunk.values()), [])):
            pickle.dump(chunk, self._file, pickle.HIGHEST_PROTOCOL)
            self._chunk_count += 1
            self.row_count += height

    def chunks(self, names: list[str] | None = None) -> Iterator[Chunk]:
        """Replay these columns, or all, in their settled types. Only float32 stays an array."""
        self._file.seek(0)
        wanted = {name: self.columns[name] for name in (self.columns if names is None else names)}
        for _ in range(self._chunk_count):
            chunk = pickle.load(self._file)
            yield {
                name: chunk[name] if column.kind == "float32" else column.convert(chunk[name])
                for name, column in wanted.items()
            }
