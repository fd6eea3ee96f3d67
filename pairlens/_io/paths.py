"""What a path names, and outputs that are checked before the work and replaced only after it."""

import glob
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pairlens._io.locks import lock_on, unfinished_name
from pairlens._runtime.compression import SUFFIXES
from pairlens._runtime.errors import FileAccessError, InputError, PairlensError

PathLike = str | os.PathLike[str]

TEXT_FORMATS = (".csv", ".tsv", ".jsonl", ".ndjson")
BINARY_FORMATS = (".parquet", ".xlsx", ".npz")


def extension_of(path: PathLike) -> str:
    """In lower case, apart from that of a compression."""
    stem, extension = os.path.splitext(os.fspath(path).lower())
    return os.path.splitext(stem)[1] if extension in SUFFIXES else extension


def is_named_as_table(path: PathLike) -> bool:
    """Whether a file, or the first of some shards, has the extension of a table."""
    return extension_of(shards_of(path)[0]) in (*TEXT_FORMATS, *BINARY_FORMATS, ".tab", ".json")


def shards_of(path: PathLike) -> list[str]:
    """The files of a folder or a glob pattern, with part-2 before part-10; or else just `path`.

    Hidden and empty files, a README and markers such as Spark's `_SUCCESS` are no shards.
    """
    name = os.fspath(path)
    if os.path.isdir(name):
        found = glob.glob(os.path.join(glob.escape(name), "*"))
    else:
        found = [] if os.path.exists(name) else glob.glob(name, recursive=True)
    found = [x for x in found if not os.path.basename(x).lower().startswith(("_", "~$", "readme"))]
    found = [x for x in found if not os.path.isfile(x) or os.path.getsize(x)]
    return sorted(found, key=lambda x: re.sub(r"\d+", lambda n: n[0].zfill(20), x)) or [name]


def table_format(path: PathLike) -> str:
    """The extension of an output, apart from that of its compression."""
    extension = extension_of(path)
    if extension not in TEXT_FORMATS and not os.fspath(path).lower().endswith(BINARY_FORMATS):
        raise InputError(
            f"Cannot tell the format of {path} from its extension. Use .csv, .tsv or .jsonl "
            "(.gz, .bz2, .xz or .zst may follow), .parquet, .xlsx or .npz."
        )
    return extension


def check_output(
    path: PathLike | None, inputs: Iterable[PathLike | None] = (), *, table: bool = False
) -> None:
    """Refuse an output that is a folder or an input, or that cannot be written.

    With `table`, also refuse an unknown extension. None and "-", standard output, pass.
    """
    if path is None or path == "-":
        return
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)) or not os.fspath(path):
        raise FileAccessError(f"The output '{path}' is a folder. Name a file in it.")
    if any(_is_same_file(path, file) for x in filter(None, inputs) for file in shards_of(x)):
        raise InputError(f"The output {path} is also an input. Choose another name.")
    if table:
        table_format(path)
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise FileAccessError(f"Cannot write {path}: it is read-only.")
    if not is_device(path):
        with writing(path):
            tempfile.TemporaryFile(dir=_target(path).parent).close()


@contextmanager
def locked(path: PathLike | None, *, wait: bool = False) -> Iterator[None]:
    """Refuse an output that another run is writing, or `wait` for it. The holder may lock again."""
    if path is None or path == "-" or is_device(path) or os.path.isdir(os.path.realpath(path)):
        yield
        return
    with ExitStack() as stack:
        with writing(path):
            try:
                stack.enter_context(lock_on(_target(path), wait=wait))
            except TimeoutError:
                raise FileAccessError(
                    f"Another run is writing {path}. Wait for it to end, or choose another output."
                ) from None
        yield


@contextmanager
def atomic_path(path: PathLike, work: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block succeeds.

    It lies beside `path`, and other writers wait their turn. Or it lies in the folder `work`,
    which must be on the same disk and the caller's alone.
    """
    with writing(path), locked(None if work else path, wait=True):
        if is_device(path):
            yield Path(path)
            return
        target, suffix = _target(path), Path(path).suffix.lower()  # libraries choose a format by it
        temporary = (work or target.parent) / unfinished_name(target, suffix)
        temporary.unlink(missing_ok=True)
        temporary.touch(exist_ok=False)
        try:
            with suppress(OSError):
                shutil.copymode(path, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_text(path: PathLike | None, text: str) -> str:
    """Write `text` to `path` as UTF-8, whole or not at all, if there is a path. Returns `text`."""
    if path is not None:
        with atomic_path(path) as temporary:
            temporary.write_bytes(text.encode())
    return text


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn a failure of the system into an error that names `path`."""
    try:
        yield
    except (PairlensError, BrokenPipeError):
        raise
    except OSError as error:
        raise FileAccessError(f"Cannot write {path}: {error.strerror or error}.") from error


def _target(path: PathLike) -> Path:
    """The file behind any links, if it can be made."""
    target = Path(os.path.realpath(path))
    if not target.parent.exists():
        raise FileAccessError(f"Cannot write {path}: there is no folder {target.parent}.")
    with suppress(FileNotFoundError):
        target.stat()  # Raises for a name that is too long.
    return target


def is_device(path: PathLike) -> bool:
    """Whether a path is a device or a pipe, which is written to and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _is_same_file(path: PathLike, source: PathLike) -> bool:
    try:
        status = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(source)
        return os.path.isfile(path) and os.path.samestat(os.stat(path), status)
    except (OSError, ValueError, AttributeError):
        return False
