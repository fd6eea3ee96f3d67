"""Chooses the encoding of a text file, and notices when a guessed code page garbles its letters."""

import re
from collections import Counter

from pairlens._runtime.errors import InputError

_CONTEXT_BYTES = 300  # before the first byte that is not ASCII; much more would drown it
_LEAST_EVIDENCE = 2  # letters that two code pages read differently; one may be chance
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0xC0, 0x180))))
#: What a text has only when it is read in the wrong code page.
GARBLED = re.compile(
    r"[\x80-\x9f]"  # control codes, where Windows has its quotes and dashes
    r"|(?:([\xa1-\u024f])(?!\1)){5}"  # another alphabet as accents: "Ïåòðîâ"
    rf"|[a-z]{{2}}[{_CAPITALS}](?![A-Z])|\bI[{_CAPITALS}](?:m|d|ll|ve)\b"  # "donÕt"
    r"|(?:[A-Z]{2}|\b(?i:it|s?he|that|there|what|let))ís\b|[aeosd]nít\b"  # "itís"
    r"|[A-Za-z][¡¢£¤¥¦§¨¬¯±²³¶¸¹¼½¾¿\u2500-\u259f]+[a-zà-ÿ]"  # a sign for a letter: "Ma³gorzata"
)


def _is_mostly_utf8(sample: bytes) -> bool:
    """A stray byte must spoil only its own row, and not make a code page of the whole file."""
    text = sample.decode("utf-8", "surrogateescape")
    stray = len(re.findall("[\udc80-\udcff]", text))
    return b"\0" not in sample and len(re.findall("[^\0-\x7f]", text)) >= 2 * stray


def detect_encoding(data: bytes, title: str) -> str:
    """The encoding of a stretch of a file that holds its first bytes that are not plain ASCII."""
    first = re.search(rb"[\0\x80-\xff]", data)
    assert first is not None
    start = data.rfind(b"\n", 0, max(first.start() - _CONTEXT_BYTES, 0)) + 1
    if _is_mostly_utf8(sample := data[start:]):
        return "utf-8"
    if not (encoding := _ask_chardet(sample)):
        raise InputError(
            f"{title} is not plain text, nor a table that can be read. Use CSV, TSV, "
            "JSON, Parquet or xlsx; if it is text, name its encoding with --encoding."
        )
    return encoding


def rival_encoding(data: bytes, code_page: str) -> str | None:
    """What the lines that are not ASCII look like on their own, if that gives other letters.

    Much English drowns a few foreign names, and the whole then passes for Western European.
    """
    lines = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
    rival = _ask_chardet(lines) or code_page
    chosen, other = (Counter(lines.decode(name, "ignore")) for name in (code_page, rival))
    return rival if (chosen - other).total() >= _LEAST_EVIDENCE else None


def _ask_chardet(sample: bytes) -> str | None:
    import chardet

    encoding = chardet.detect(sample, prefer_superset=True, compat_names=False)["encoding"]
    # Only its euro sign tells Latin-9 from the far more usual code page of Windows.
    return "cp1252" if encoding == "iso8859-15" and b"\xa4" not in sample else encoding
