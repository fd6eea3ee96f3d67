"""The one way in which a function is compiled, and when.

Compiling takes far longer than one pair does in plain Python. So a small job never waits for it: a
kernel that is not in the cache runs uncompiled, from the same source. Once that has taken a while,
another process compiles those kernels while the small jobs go on. A large job compiles first.
"""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numpy as np

from pairlens._runtime import dispatchers, kernel_cache
from pairlens._runtime.compiler_processes import Background, Task, compile_on_all_cores
from pairlens._runtime.folders import code_folder

Function = TypeVar("Function", bound=Callable[..., Any])
# In seconds of processor time, spent on uncompiled kernels:
_PATIENCE = 2.0  # by the process, after which it compiles in the background
_LONGEST_SMALL_JOB = 15.0  # by one job, after which it is a large one after all


class _ThreadState(threading.local):
    is_inside = False  # an uncompiled kernel is running, so those that it calls are uncompiled too
    is_rehearsing = False
    job_seconds = 0.0  # uncompiled, since the last `prepare`


class _ProcessState:
    def __init__(self) -> None:
        self.waits = False  # for the compiler, as it does from its first large job on
        self.uncompiled_seconds = 0.0
        #: The kernels that ran uncompiled, each with the arguments of one such call.
        self.wanted: dict[_Kernel, tuple[Any, ...]] = {}
        self.preparing = threading.RLock()


class _NotCached(Exception):
    """Stops numba before it compiles for a job that should not wait."""


_thread, _process = _ThreadState(), _ProcessState()


@cache
def _announce() -> None:
    once = "It is kept for later runs."
    if code_folder() is None:
        once = "To do it only once, set NUMBA_CACHE_DIR to a folder that can be written."
    logging.getLogger("pairlens").warning("pairlens: Compiling for this machine. %s", once)


class _Kernel:
    """A function that Python and other kernels can call, compiled or not."""

    def __init__(self, function: Callable[..., Any], options: dict[str, object]) -> None:
        self.function, self.uncompiled = function, function
        self._options = options
        update_wrapper(self, function)
        kernel_cache.note_sources(function)

    def __reduce__(self) -> str:
        return self.function.__qualname__

    @cached_property
    def is_ready(self) -> bool:
        """Whether its compiled form is worth trying. Finding that out does not import numba."""
        return kernel_cache.holds(self.function)

    @cached_property
    def compiled(self) -> Any:
        """For calls from Python. It is cached, with all that it calls."""
        dispatcher = dispatchers.for_python(self.function, self._options)
        kernel_cache.attach(dispatcher, self._before_compiling)
        return dispatcher

    @cached_property
    def _inner(self) -> Any:
        return dispatchers.for_kernels(self.function, self._options)

    @property
    def _numba_type_(self) -> Any:
        return self._inner._numba_type_

    def _may_run_uncompiled(self) -> bool:
        if not self.function.__module__.startswith("pairlens."):
            return False  # a script's kernel is there to do much work
        if _thread.is_rehearsing:
            return True
        return not _process.waits and _thread.job_seconds < _LONGEST_SMALL_JOB

    def _before_compiling(self) -> None:
        if self._may_run_uncompiled():
            raise _NotCached
        _announce()

    def __call__(self, *arguments: Any) -> Any:
        if _thread.is_inside:
            return self.uncompiled(*arguments)
        if self.is_ready or not self._may_run_uncompiled():
            try:
                return self.compiled(*arguments)
            except _NotCached:  # for these types of argument, or for this processor
                self.is_ready = False
        _process.wanted.setdefault(self, arguments)
        return self._run_uncompiled(arguments)

    def _run_uncompiled(self, arguments: tuple[Any, ...]) -> Any:
        start, _thread.is_inside = time.thread_time(), True
        try:
            with np.errstate(all="ignore"):  # as in compiled code, where hashes wrap around
                return self.uncompiled(*arguments)
        finally:
            seconds, _thread.is_inside = time.thread_time() - start, False
            _thread.job_seconds += seconds
            _process.uncompiled_seconds += seconds

    def load(self, signature: tuple[Any, ...]) -> None:
        """Take the machine code for these types from the cache, or else compile it now."""
        usual, _thread.job_seconds = _thread.job_seconds, _LONGEST_SMALL_JOB
        try:
            self.compiled.compile(signature)
        finally:
            _thread.job_seconds = usual
        self.is_ready = True
        _process.wanted.pop(self, None)


def kernel(function: Function) -> Function:
    """Compile `function` when it is worth it. Compiled, it releases the GIL, so threads scale.

    It must not return a named tuple to Python: numba crashes if Ctrl-C arrives while it makes one.
    """
    return cast(Function, _Kernel(function, dispatchers.KERNEL))


def step(function: Function) -> Function:
    """As `kernel`, for a function that makes and returns no array.

    It is inlined, and counts no references: passing a tuple of arrays costs more than its work.
    """
    return cast(Function, _Kernel(function, dispatchers.STEP))


def uncompiled_form(original: Any) -> Callable[[Function], Function]:
    """Marks the NumPy form of a kernel whose loops are too slow in Python even for a small job."""

    def register(function: Function) -> Function:
        original.uncompiled = function
        return function

    return register


def prepare(rehearsal: Callable[[], object], *, is_large: bool) -> None:
    """Before some work: compile now if it is large, or in the background if much has gone before.

    `rehearsal` is a tiny job that calls the same kernels. It shows which ones to compile.
    """
    if _process.waits or _thread.is_rehearsing:
        return
    _thread.job_seconds = 0.0
    if is_large:
        with _process.preparing:
            if not _process.waits:
                compile_all(rehearsal)
                _process.waits = True
    elif _process.wanted and _process.uncompiled_seconds > _PATIENCE:
        _announce()
        _background.start()


def compile_all(rehearsal: Callable[[], object]) -> None:
    """Load the kernels that `rehearsal` calls. Those that the cache lacks are compiled into it."""
    while True:  # a kernel that takes two sets of types needs a second round
        _thread.is_rehearsing = True
        try:
            rehearsal()
        finally:
            _thread.is_rehearsing = False
        if not (tasks := _wanted_tasks()):
            return
        _announce()
        compile_on_all_cores(tasks)


def _wanted_tasks() -> list[Task]:
    """The latest first, because the large kernels come late in a job."""
    if not (calls := _process.wanted.copy()):
        return []
    from numba import typeof

    return [Task(called, tuple(map(typeof, given))) for called, given in reversed(calls.items())]


def _give_up_on_the_background() -> None:
    """The next call then compiles for itself, and its caller sees what went wrong."""
    _process.waits = True


_background = Background(_wanted_tasks, _give_up_on_the_background)

with suppress(AttributeError):  # Windows has no fork
    os.register_at_fork(
        before=_background.pause,
        after_in_parent=_background.resume,
        after_in_child=_background.forget,
    )
