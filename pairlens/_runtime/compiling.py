"""The one way in which a function is compiled, and when.

Compiling takes far longer than one pair does in plain Python. So while no compiled code is cached,
a small job runs the same source uncompiled. A large job, or many small ones, compiles on all cores.
"""

import logging
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache, cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from pairlens._runtime.folders import PACKAGE, code_folder
from pairlens._runtime.kernel_cache import keep_in, kernel_folder

Function = TypeVar("Function", bound=Callable[..., Any])
_PATIENCE = 5.0  # seconds of uncompiled work, after which a process compiles
_MOST_HELPERS = 3  # processes beside this one; more would wait for the largest kernel


class _State(threading.local):
    """Of one thread."""

    is_inside = False  # an uncompiled kernel is running, so those that it calls are uncompiled too
    calls: "dict[_Kernel, tuple[Any, ...]] | None" = None  # during a rehearsal


_thread, _lock = _State(), threading.RLock()
_uncompiled_seconds = 0.0


def _has_cache() -> bool:
    return (folder := code_folder()) is not None and any(folder.glob("*/*.nbi"))


@cache
def _compiles() -> threading.Event:
    """Set once this process uses compiled code."""
    event = threading.Event()
    if _has_cache():
        event.set()
    return event


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class Announcer(event.Listener):
        """Says once why the run is slow. numba sends no event for code that it has cached."""

        def on_start(self, compilation: Any) -> None:
            if compilation.data["dispatcher"].__module__.startswith("pairlens."):
                _announce()

        def on_end(self, compilation: Any) -> None:
            pass

    event.register("numba:compile", Announcer())
    return numba


@cache
def _announce() -> None:
    once = "It is kept for later runs."
    if code_folder() is None:
        once = "To do it only once, set NUMBA_CACHE_DIR to a folder that can be written."
    logging.getLogger("pairlens").warning("pairlens: Compiling for this machine. %s", once)


class _Kernel:
    """A function that Python and other kernels can call, compiled or not."""

    def __init__(self, function: Callable[..., Any], options: dict[str, bool]) -> None:
        self._function, self.uncompiled = function, function
        self._options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
        update_wrapper(self, function)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    @cached_property
    def compiled(self) -> Any:
        """For calls from Python. It is cached, with all that it calls."""
        dispatcher = _numba().njit(**self._options)(self._function)
        if root := code_folder():
            keep_in(kernel_folder(root, self._function), dispatcher)
        return dispatcher

    @cached_property
    def _inner(self) -> Any:
        """For calls from other kernels. The wrapper for Python is a quarter of the compiling."""
        dispatcher = _numba().njit(no_cpython_wrapper=True, **self._options)(self._function)
        template, unliteral = dispatcher.get_call_template, _numba().types.unliteral
        # numba would compile it again for each constant that a caller passes.
        dispatcher.get_call_template = lambda given, named: template([*map(unliteral, given)], named)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        return self._inner._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        global _uncompiled_seconds
        if _thread.is_inside:
            return self.uncompiled(*arguments)
        if _thread.calls is not None:
            _thread.calls[self] = arguments
        elif _compiles().is_set() or _uncompiled_seconds > 3 * _PATIENCE:  # if no one prepares
            return self.compiled(*arguments)
        start, _thread.is_inside = time.perf_counter(), True
        try:
            with np.errstate(all="ignore"):  # as in compiled code, where hashes wrap around
                return self.uncompiled(*arguments)
        finally:
            _thread.is_inside = False
            _uncompiled_seconds += time.perf_counter() - start


def kernel(function: Function) -> Function:
    """Compile `function` when it is worth it. Compiled, it releases the GIL, so threads scale.

    It must not return a named tuple to Python: numba crashes if Ctrl-C arrives while it makes one.
    """
    return cast(Function, _Kernel(function, {"_nrt": True}))


def step(function: Function) -> Function:
    """As `kernel`, for a function that makes and returns no array.

    It is inlined, and counts no references: passing a tuple of arrays costs more than its work.
    """
    return cast(Function, _Kernel(function, {"_nrt": False, "forceinline": True}))


def uncompiled_form(original: Any) -> Callable[[Function], Function]:
    """Marks the NumPy form of a kernel whose loops are too slow in Python even for a small job."""

    def register(function: Function) -> Function:
        original.uncompiled = function
        return function

    return register


def prepare(rehearsal: Callable[[], object], *, is_large: bool) -> None:
    """Before some work: switch to compiled code, if the work is large or if much has gone before.

    `rehearsal` is a tiny job that calls the same kernels. It shows which ones to compile.
    """
    is_due = (
        is_large or _uncompiled_seconds > _PATIENCE or (not _compiles().is_set() and _has_cache())
    )
    if is_due and not _compiles().is_set() and _thread.calls is None:
        with _lock:
            if not _compiles().is_set() and not _has_cache():
                compile_all(rehearsal)
            _compiles().set()


def compile_all(rehearsal: Callable[[], object]) -> None:
    """Compile the kernels that `rehearsal` calls into the cache, on several cores."""
    from joblib import cpu_count

    count = min(cpu_count() - 1, _MOST_HELPERS) if code_folder() and sys.executable else 0
    with tempfile.TemporaryDirectory() as claims, ExitStack() as stack:
        command = [sys.executable, "-c", f"import {__name__} as c; c._help({claims!r})"]
        pipes: Any = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL, "bufsize": 0}
        helpers = [
            stack.enter_context(subprocess.Popen(command, cwd=PACKAGE.parent, **pipes))
            for _ in range(count)
        ]
        try:
            _thread.calls = calls = dict[_Kernel, tuple[Any, ...]]()
            try:
                rehearsal()
            finally:
                _thread.calls = None
            work = [(own, tuple(map(_numba().typeof, given))) for own, given in calls.items()][::-1]
            for helper in helpers:
                with suppress(OSError):  # what a helper leaves undone is compiled on first use
                    helper.stdin.write(pickle.dumps(work))  # type: ignore[union-attr]
            _compile_unclaimed(work, claims)
        except BaseException:
            for helper in helpers:
                helper.kill()
            raise


def _help(claims: str) -> None:
    _numba().njit(lambda: 0)()  # numba loads itself while the rehearsal runs
    _compile_unclaimed(pickle.load(sys.stdin.buffer), claims)


def _compile_unclaimed(work: list[tuple[_Kernel, tuple[Any, ...]]], claims: str) -> None:
    for number, (own, signature) in enumerate(work):
        with suppress(FileExistsError):
            os.mkdir(os.path.join(claims, str(number)))
            own.compiled.compile(signature)
