"""Fetch a data set from its publisher, check it, and put it in place whole or not at all."""

import gzip
import hashlib
import http.client
import io
import sys
import tarfile
import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

Files = dict[str, bytes]


@dataclass(frozen=True)
class Source:
    """A data set as its publisher gives it out.

    Either `content` is known, or each download's checksum. `arrange` turns the downloaded files,
    with those inside archives under their full paths, into the files of our folder.
    """

    credit: str
    licence: str
    downloads: Mapping[str, str]  # address -> "algorithm:checksum", or ""
    arrange: Callable[[Files], Files]
    content: str = ""  # the `content_digest` of what `arrange` returns
    wanted: Sequence[str] = field(default=("*",))  # patterns for the files inside archives
    differs: str = ""  # how it differs from the copy behind the documented figures


def content_digest(files: Files) -> str:
    """Of the lines, whatever their order, spacing, line ends and compression."""
    digest = hashlib.sha256()
    for name in sorted(files):
        data = gzip.decompress(files[name]) if name.endswith(".gz") else files[name]
        lines = (
            b" ".join(line.split()) for line in data.removeprefix(b"\xef\xbb\xbf").splitlines()
        )
        digest.update(b"\n".join([name.encode(), *sorted(filter(None, lines)), b""]))
    return digest.hexdigest()[:32]


def _download(address: str, checksum: str, by_hand: Path) -> bytes:
    """A file that the user has put at `by_hand` stands for the download, and is checked alike."""
    if by_hand.is_file():
        data = by_hand.read_bytes()
    else:
        with urllib.request.urlopen(address, timeout=60) as response:
            data = response.read()
    algorithm, _, expected = checksum.partition(":")
    if checksum and hashlib.new(algorithm, data).hexdigest() != expected:
        raise ValueError("its checksum is not the known one")
    return data


def _unpacked(address: str, data: bytes, wanted: Iterable[str]) -> Files:
    """In memory, so that no path in an archive is ever written to."""

    def is_wanted(name: str) -> bool:
        return "__MACOSX" not in name and any(map(PurePosixPath(name).match, wanted))

    if address.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            return {name: zipped.read(name) for name in filter(is_wanted, zipped.namelist())}
    if address.endswith(".tar.gz"):
        with tarfile.open(fileobj=io.BytesIO(data)) as tarred:
            files = ((m.name, tarred.extractfile(m)) for m in tarred if m.isfile())
            return {name: file.read() for name, file in files if file and is_wanted(name)}
    return {address.rpartition("/")[2]: data}


def fetch(source: Source, folder: Path) -> None:
    """Make `folder`, or exit with a message and leave nothing behind."""
    notice = f"{source.credit}\nLicence: {source.licence}\n{source.differs}".strip()
    print(f"Downloading {notice}", file=sys.stderr)
    files: Files = {}
    places = {x: folder.parent / "downloads" / x.rpartition("/")[2] for x in source.downloads}
    address = ""
    try:
        for address, checksum in source.downloads.items():
            data = _download(address, checksum, places[address])
            files |= _unpacked(address, data, source.wanted)
        arranged = source.arrange(files)
        if source.content and content_digest(arranged) != source.content:
            raise ValueError("its content is not the known one")
    except (
        OSError,
        ValueError,
        LookupError,
        EOFError,
        http.client.HTTPException,
        zipfile.BadZipFile,
        tarfile.TarError,
        zlib.error,
    ) as error:
        raise SystemExit(
            f"Cannot get {folder.name} from {address}: {error}. Try again, or get that file by "
            f"hand and save it as {places[address]}. Or put the files that docs/reproducing.md "
            f"lists into {folder}."
        ) from None
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as work:
        whole = Path(work, folder.name)
        whole.mkdir()
        for name, data in {**arranged, "SOURCE.txt": f"{notice}\n".encode()}.items():
            (whole / name).write_bytes(data)
        whole.rename(folder)
