"""Recognise and open compressed files."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from pairlens.errors import InputError

_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


@contextmanager
def open_unpacked(path: Path) -> Iterator[IO[bytes]]:
    """A file, or the content of a gzip, bz2 or xz file or of a zip that holds one."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(path.open("rb"))
            start = file.peek(6)
            if start.startswith(b"PK\3\4"):
                archive = stack.enter_context(zipfile.ZipFile(file))
                if len(names := archive.namelist()) != 1:
                    raise InputError(f"{path} holds {len(names)} files. Unpack it, and name one.")
                try:
                    member = stack.enter_context(archive.open(names[0]))
                except RuntimeError as error:  # encrypted, or packed by an unknown method
                    raise InputError(f"Cannot open {path} ({error}). Unpack it.") from None
                yield member
                return
            opener = next((o for magic, o in _OPENERS.items() if start.startswith(magic)), None)
            yield stack.enter_context(opener(file)) if opener else file
        except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile):
            raise InputError(
                f"{path} is cut short or damaged. Copy or download it again."
            ) from None
