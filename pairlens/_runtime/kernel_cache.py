"""Keep each kernel's machine code under a hash of the sources that went into it.

numba's own cache goes by the modification time of a function's file. That misses a change to a
function that it calls in another file, and it loses the cache when a container image rounds the
times. So a module's kernels get a folder named by a hash of that module and of all that it imports.
"""

import hashlib
import re
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from pairlens._runtime.folders import PACKAGE

_IMPORT = re.compile(r"^from (pairlens[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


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
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()[:16]


def kernel_folder(root: Path, function: Callable[..., Any]) -> Path:
    """The folder within `root` for the machine code of this function's module."""
    return root / f"{function.__module__}-{sources_hash(Path(function.__code__.co_filename))}"


def keep_in(folder: Path, dispatcher: Any) -> None:
    """Make one of numba's functions read and write its cache in `folder`."""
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

    dispatcher._cache = Cache(dispatcher.py_func)
    # Other places may be shared with other installations, which still need their versions.
    if PACKAGE in folder.parents and not folder.exists():
        for outdated in folder.parent.glob(f"{dispatcher.py_func.__module__}-*"):
            if outdated != folder:
                shutil.rmtree(outdated, ignore_errors=True)
