"""One writer at a time for each output, and the removal of what a killed writer left behind.

While `out.csv` is written, its folder holds `.pairlens-DIGEST.lock` and `.pairlens-DIGEST.new.csv`.
The digest is that of the name. The system frees the lock of a process that is killed.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def _hidden_stem(target: Path) -> str:
    return ".pairlens-" + hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]


def unfinished_name(target: Path, suffix: str) -> str:
    """The hidden name that a file has until it is whole. Only the lock's holder may use it."""
    return f"{_hidden_stem(target)}.new{suffix}"


@contextmanager
def _holding(lock_file: Path, wait: bool) -> Iterator[None]:
    from filelock import FileLock

    lock = FileLock(lock_file, is_singleton=True)  # so that its holder may take it again
    with lock.acquire(timeout=-1 if wait else 0):
        try:
            yield
        finally:
            if lock.lock_counter == 1:
                with suppress(OSError):  # Windows removes it on release
                    lock_file.unlink()


def _remove_abandoned(folder: Path) -> None:
    """Remove the unfinished files whose writers are dead."""
    from filelock import FileLock

    for unfinished in folder.glob(".pairlens-*.new*"):
        lock_file = folder / f"{unfinished.name.partition('.new')[0]}.lock"
        is_ours = FileLock(lock_file, is_singleton=True).is_locked
        if not is_ours:
            with suppress(OSError), _holding(lock_file, wait=False):  # a timeout is an OSError
                unfinished.unlink()


@contextmanager
def lock_on(target: Path, *, wait: bool) -> Iterator[None]:
    """Hold the lock of a file. Without `wait`, raises TimeoutError if another writer has it."""
    _remove_abandoned(target.parent)
    with _holding(target.with_name(f"{_hidden_stem(target)}.lock"), wait):
        yield
