"""A file or standard input as unpacked bytes, or as text."""

import codecs
import io
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from itertools import chain, islice
from typing import IO, Any

from pairlens._io.cells import has_surrogate
from pairlens._io.messages import quoted, warn
from pairlens._io.paths import PathLike, extension_of
from pairlens._io.readers.encoding import GARBLED, detect_encoding, rival_encoding
from pairlens._runtime.compression import ZIP_START, only_member, reporting_damage, unpacked
from pairlens._runtime.errors import FileAccessError, InputError, MissingFileError

MAX_LINE_CHARACTERS = 4_000_000
UNDECODABLE = "it has bytes that do not fit the file's encoding; name that with --encoding"

# English text packs about 4 to 1, and one row repeated about 300 to 1 under gzip.
_MAX_PACKING_RATIO, _FREE_UNPACKED_BYTES = 500, 32 << 20
_BLOCK_BYTES = 1 << 16
_OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    rb"(?s).{257}ustar[\x00 ][0 ][0\x00]": "a tar archive",
    rb"%PDF-": "a PDF",
}


def check_unpacked_size(title: str, size: int, packed: int, remedy: str) -> None:
    """Refuse an archive of `packed` bytes that holds far more than any real file would."""
    if size > max(_FREE_UNPACKED_BYTES, _MAX_PACKING_RATIO * packed):
        raise InputError(
            f"{title} unpacks to over {_MAX_PACKING_RATIO} times its size. "
            f"If you trust it, {remedy} first."
        )


class Source(io.RawIOBase):
    """An open file, or standard input for "-". Whatever it opens is closed by `stack`.

    Attributes
    ----------
    head : the first unpacked bytes, which `text` and `whole` give too.
    archive : the zip that an xlsx or npz file is.
    """

    def __init__(self, path: PathLike, stack: ExitStack) -> None:
        self.title = "standard input" if path == "-" else os.fspath(path)
        self.extension, self._stack, self._packed = extension_of(path), stack, 0
        if os.path.isdir(path):
            raise FileAccessError(f"{path} is a folder, not a table. Name its files by a pattern.")
        if path != "-" and not os.path.exists(path):
            raise MissingFileError(f"There is no file {path}.")
        self._size = os.path.getsize(path) if path != "-" and os.path.isfile(path) else 0
        self.archive: zipfile.ZipFile | None = None
        with reporting_damage(self.title):
            opened = nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb")  # noqa: SIM115
            self._file: Any = stack.enter_context(opened)
            self._unpack(io.BufferedReader(self))
            for _ in range(2):  # a workbook may lie in a zip, and is one itself
                if self.head.startswith(ZIP_START) and not self.archive:
                    self._open_zip(stack.enter_context(zipfile.ZipFile(self.whole())))
        for magic, kind in _OTHER_FORMATS.items():
            if re.match(magic, self.head):
                raise InputError(f"{self.title} is {kind}, not plain text. Save it as text or CSV.")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """xopen reads through here, so that the packed bytes are counted even in a pipe."""
        self._packed += (size := self._file.readinto(buffer))
        return size

    def _unpack(self, packed: IO[bytes]) -> None:
        stream = self._stack.enter_context(unpacked(packed))
        is_the_file = self._size and getattr(stream, "raw", None) is self
        self._whole: IO[bytes] | None = self._file if is_the_file else None
        blocks = self._read_blocks(stream.read)
        self.head = next(blocks, b"")
        self._blocks: Iterator[bytes] = chain([self.head], blocks)

    def _read_blocks(self, read: Callable[[int], bytes]) -> Iterator[bytes]:
        size = 0
        with reporting_damage(self.title):
            while block := read(_BLOCK_BYTES):
                self.check_size(size := size + len(block))
                yield block

    def _open_zip(self, archive: zipfile.ZipFile) -> None:
        self.check_size(sum(member.file_size for member in archive.infolist()))
        members = archive.namelist()
        if "xl/workbook.xml" in members or {extension_of(x) for x in members} == {".npy"}:
            self.archive = archive
        else:
            self.extension = extension_of(member := only_member(archive, self.title))
            self._unpack(archive.open(member))

    def check_size(self, size: int) -> None:
        """Refuse an archive that holds far more than any real table of its size."""
        check_unpacked_size(self.title, size, self._packed, "unpack it or save it as plain CSV")

    def fraction_read(self) -> float | None:
        """The share of the bytes read so far, or None for a pipe."""
        return min(self._file.tell() / self._size, 1.0) if self._size else None

    def whole(self) -> IO[bytes]:
        """The content as a file that can be read in any order, copied to disk if need be."""
        if self._whole is None:
            self._whole = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._whole.writelines(self._blocks)
        self._packed = self._size or self._packed
        self._whole.seek(0)
        return self._whole

    def text(self, encoding: str | None) -> Iterator[str]:
        """The text in blocks. Undecodable bytes stay as surrogates, so only their row is bad."""
        if encoding:
            yield from self._decoded(self._blocks, encoding)
            return
        # ASCII is the same in every encoding, so the choice waits for the first other byte.
        line = 1
        for block in self._blocks:
            if not block.isascii() or b"\0" in block:
                break
            line += block.count(b"\n")
            yield block.decode()
        else:
            return
        block += b"".join(islice(self._blocks, 2))
        encoding = detect_encoding(block, self.title)
        decoded = self._decoded(chain([block], self._blocks), encoding)
        if encoding.startswith("utf"):
            yield from decoded
        elif rival := rival_encoding(block, encoding):
            line += next(n for n, text in enumerate(block.splitlines()) if not text.isascii())
            raise InputError(
                f"{self.title}, line {line}: the file is not UTF-8, and may be {rival} or "
                f"{encoding}. Name its encoding, as in --encoding {rival}."
            )
        else:
            yield from self._checked(decoded, encoding, line)

    def _decoded(self, blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
        try:
            "".encode(encoding)  # fails unless it is an encoding of text
            decoded = codecs.iterdecode(blocks, encoding, "surrogateescape")
            yield from chain([next(decoded, "").removeprefix("\ufeff")], decoded)
        except (LookupError, UnicodeError) as error:
            raise InputError(
                f"Cannot read {self.title} as {encoding} ({error}). "
                "Name another --encoding, such as utf-8, utf-16 or cp1252."
            ) from error

    def _checked(self, blocks: Iterator[str], code_page: str, line: int) -> Iterator[str]:
        """The text in a guessed code page, from `line` on, as long as its letters make sense."""
        for number, block in enumerate(blocks):
            if found := GARBLED.search(block):
                line += block.count("\n", 0, found.start())
                shown = block[max(found.start() - 5, 0) : found.end() + 5]
                raise InputError(
                    f"{self.title}, line {line}: the file is not UTF-8, and as {code_page} it has "
                    f"{quoted(shown)}. Name its encoding with --encoding, such as cp1250 (Central "
                    "European), cp1251 (Cyrillic), cp1252 (Western), cp1253 (Greek) or mac-roman."
                )
            if not number:
                warn(f"{self.title} is not UTF-8 and was read as {code_page}. See --encoding.")
            line += block.count("\n")
            yield block


def split_lines(blocks: Iterator[str], name: str) -> Iterator[str]:
    """The lines with their ends, which are LF, CRLF or CR. One over the limit is refused."""
    rest, number = "", 1
    for block in blocks:
        *lines, rest = io.StringIO(rest + block, newline="").readlines() or [""]
        yield from lines
        number += len(lines)
        if len(rest) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}, line {number}: the line has over {MAX_LINE_CHARACTERS:,} characters. "
                "Put each row on a line of its own."
            )
    yield from filter(None, [rest])


def text_blocks(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """The text of a plain-text file, a block at a time, with LF for every line end."""
    newlines, line = io.IncrementalNewlineDecoder(None, translate=True), 1
    with ExitStack() as stack:
        source = Source(path, stack)
        for block in map(newlines.decode, source.text(encoding)):
            if has_surrogate(block):
                line += list(map(has_surrogate, block.split("\n"))).index(True)
                raise InputError(f"{source.title}, line {line}: {UNDECODABLE}.")
            line += block.count("\n")
            yield block
    yield newlines.decode("", final=True)


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """A whole plain-text file, or standard input for "-", with LF for every line end."""
    return "".join(text_blocks(path, encoding))
