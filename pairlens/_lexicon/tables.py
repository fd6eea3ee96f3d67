"""Read and write the tables that ship in the package."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from functools import cache, wraps
from pathlib import Path
from typing import TypeVar

import numpy as np

from pairlens._runtime.errors import MissingFileError

Table = TypeVar("Table")
DATA = Path(__file__).resolve().parent.parent / "data"


def once(load: Callable[[], Table]) -> Callable[[], Table]:
    """As `functools.cache`, but threads that start together load the table only once."""
    loaded: list[Table] = []
    lock = threading.Lock()

    @wraps(load)
    def get() -> Table:
        if not loaded:
            with lock:
                loaded.extend([] if loaded else [load()])
        return loaded[0]

    return get


def pack_strings(strings: Iterable[str]) -> np.ndarray:
    """Strings without line breaks as one array of bytes."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack_strings(packed: np.ndarray) -> list[str]:
    """The inverse of `pack_strings`."""
    return packed.tobytes().decode().split("\n")


def table_path(name: str) -> Path:
    """Where the shipped table `name` lies."""
    return DATA / f"{name}.npz"


def read_table(name: str) -> dict[str, np.ndarray]:
    """Every array of a shipped table."""
    try:
        with np.load(table_path(name)) as arrays:
            return dict(arrays)
    except FileNotFoundError:
        raise MissingFileError(f"{table_path(name)} is missing. Reinstall pairlens.") from None


def tables_hash() -> str:
    """One digest of all the shipped tables."""
    digests = [file_hash(path) for path in sorted(DATA.glob("*.npz"))]
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()[:16]


@cache
def file_hash(path: Path) -> str:
    """A short digest of a file that does not change while the process runs."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
