"""Keep each kernel's machine code under a hash of the sources that went into it.

numba's own cache goes by the modification time of a function's file. That misses a change to a
function that it calls in another file, and it loses the cache when a container image rounds the
times. So a module's kernels get a folder named by a hash of that module and of all that it imports.
"""

import hashlib
import re
import shutil
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from pairlens._runtime.folders import PACKAGE, code_folder, code_folders

writing = threading.Lock()  # held while a file of the cache is written
_IMPORT = re.compile(r"^from (pairlens[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
#: These decide when code is compiled and where it is kept, but not what it is.
_NOT_COMPILED = {
    PACKAGE / "_runtime" / f"{name}.py"
    for name in ("compiling", "compiler_processes", "kernel_cache", "folders")
}


def _source_file(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((p for p in (path.with_suffix(".py"), path / "__init__.py") if p.is_file()), None)


@cache
def _read(source: Path) -> tuple[bytes, list[Path]]:
    """The digest of a file, and the files of ours that it imports."""
    content, modules = source.read_bytes(), []
    for module, names in _IMPORT.findall(content.decode()):
        modules.append(module)
        if PACKAGE.joinpath(*module.split(".")[1:]).is_dir():  # the names may be its modules
            modules += [f"{module}.{name}" for name in re.findall(r"\w+", names)]
    return hashlib.sha256(content).digest(), list(filter(None, map(_source_file, modules)))


@cache
def sources_hash(source: Path) -> str:
    """A digest of a file and of all that it imports from pairlens, directly or not."""
    waiting, digests = [source], {}
    while waiting:
        if (file := waiting.pop()) not in digests:
            digests[file], imported = _read(file)
            waiting += imported
    compiled = sorted(digest for file, digest in digests.items() if file not in _NOT_COMPILED)
    return hashlib.sha256(b"".join(compiled)).hexdigest()[:16]


def note_sources(function: Callable[..., Any]) -> None:
    """Hash its sources as it is imported.

    An upgrade or an edit may change them while the process runs, and old code must not be kept
    under the new hash.
    """
    sources_hash(Path(function.__code__.co_filename))


def _folder(root: Path, function: Callable[..., Any]) -> Path:
    """The folder within `root` for the machine code of this function's module."""
    return root / f"{function.__module__}-{sources_hash(Path(function.__code__.co_filename))}"


def holds(function: Callable[..., Any]) -> bool:
    """Whether the cache has this function, for some types of argument and some processor."""
    index = f"*.{function.__qualname__}-*.nbi"  # as numba names it
    return any(any(_folder(root, function).glob(index)) for root in code_folders().readable)


def claim(function: Callable[..., Any], timeout: float) -> AbstractContextManager[object]:
    """A lock between processes, on compiling this function. It may raise TimeoutError."""
    from filelock import FileLock

    if (root := code_folder()) is None:
        return nullcontext()
    return FileLock(root / f"{function.__module__}.{function.__qualname__}.lock", timeout)


def _numba_cache(folder: Path, function: Callable[..., Any]) -> Any:
    """numba's own cache for the function, but in this folder and without modification times."""
    from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator

    class Locator(UserProvidedCacheLocator):
        @classmethod
        def from_function(cls, function: Callable[..., Any], file: str) -> Any:
            return cls(function, file)

        def get_cache_path(self) -> str:
            return str(folder)

        def get_source_stamp(self) -> str:
            return folder.name

    class Implementation(CompileResultCacheImpl):
        _locator_classes = (Locator,)

    class Cache(FunctionCache):
        _impl_class = Implementation

    return Cache(function)


class _Cache:
    """What a dispatcher of numba asks before it compiles, and tells afterwards."""

    def __init__(self, function: Callable[..., Any], on_miss: Callable[[], None]) -> None:
        self._function, self._on_miss = function, on_miss

    @property
    def cache_path(self) -> Path | None:
        """For the dispatcher's `stats`."""
        return code_folder()

    def load_overload(self, signature: Any, context: Any) -> Any:
        for root in code_folders().readable:
            stored = _numba_cache(_folder(root, self._function), self._function)
            if (compiled := stored.load_overload(signature, context)) is not None:
                return compiled
        self._on_miss()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        from filelock import FileLock

        if (root := code_folder()) is None:
            return
        folder = _folder(root, self._function)
        # numba numbers a function's files, so two processes at once would overwrite each other's.
        with writing, FileLock(root / "writing.lock"):
            # Other places may be shared with other installations, which still need their versions.
            if PACKAGE in folder.parents:
                for outdated in set(root.glob(f"{self._function.__module__}-*")) - {folder}:
                    shutil.rmtree(outdated, ignore_errors=True)
            _numba_cache(folder, self._function).save_overload(signature, compiled)


def attach(dispatcher: Any, on_miss: Callable[[], None]) -> None:
    """Make one of numba's functions use this cache. It calls `on_miss` before it compiles."""
    dispatcher._cache = _Cache(dispatcher.py_func, on_miss)
