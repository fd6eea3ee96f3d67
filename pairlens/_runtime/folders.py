"""The folders for what is made or downloaded once: compiled code, vectors and data."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parent.parent


def cache_folder() -> Path:
    """The one that PAIRLENS_CACHE names, or else the user's own."""
    return Path(os.environ.get("PAIRLENS_CACHE") or user_cache_path("pairlens"))


def _private_folder() -> Path:
    """In the temporary folder. The cache is code, so no other user may be able to write there."""
    user = os.getuid() if hasattr(os, "getuid") else 0  # on Windows each user has their own
    folder = Path(tempfile.gettempdir(), f"pairlens-{user}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    is_shared = os.name != "nt" and status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    if status.st_uid != user or is_shared or not stat.S_ISDIR(status.st_mode):
        raise PermissionError(f"{folder} is not private")
    return folder


def _places() -> Iterator[Path]:
    if named := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(named).absolute()
    yield PACKAGE / "__pycache__"
    yield cache_folder()
    with suppress(OSError):
        yield _private_folder()


class CodeFolders(NamedTuple):
    """Where compiled code is kept."""

    #: The writable folder, after any that can only be read, as an image's is for another user.
    readable: list[Path]
    writable: Path | None


@cache
def code_folders() -> CodeFolders:
    from importlib.metadata import version

    name = f"compiled-{sys.implementation.cache_tag}-numba-{version('numba')}"
    readable: list[Path] = []
    for folder in (place / name for place in _places()):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return CodeFolders([*readable, folder], folder)
        except OSError:
            if os.access(folder, os.R_OK | os.X_OK):
                readable.append(folder)
    return CodeFolders(readable, None)


def code_folder() -> Path | None:
    """Where new compiled code goes; None if no place can be written."""
    return code_folders().writable
