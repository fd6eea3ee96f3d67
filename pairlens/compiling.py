"""The one way in which a function is compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


class _Announcer(event.Listener):
    """Says once why the first run is slow. numba sends no event for code that it has cached."""

    message = "Compiling for this machine. It takes under a minute, on the first run only."

    def on_start(self, compilation: Any) -> None:
        if self.message and compilation.data["dispatcher"].__module__.startswith("pairlens."):
            logging.getLogger("pairlens").warning("pairlens: %s", self.message)
            self.message = ""

    def on_end(self, compilation: Any) -> None:
        pass


_announcer = _Announcer()
event.register("numba:compile", _announcer)


def _compile(function: Function, **options: bool) -> Function:
    compiler = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}
    try:
        return numba.njit(cache=True, **compiler)(function)
    except RuntimeError:  # no folder is writable
        _announcer.message = (
            "Compiling for this machine, which takes under a minute. To do it only once, "
            "set NUMBA_CACHE_DIR to a folder that can be written."
        )
        return numba.njit(**compiler)(function)


def kernel(function: Function) -> Function:
    """Compile `function` on first use. It releases the GIL, so threads scale.

    It must not return a named tuple to Python: numba crashes if Ctrl-C arrives while it makes one.
    """
    return _compile(function, _nrt=True)


def step(function: Function) -> Function:
    """As `kernel`, for a function that makes and returns no array.

    It is inlined, and counts no references: passing a tuple of arrays costs more than its work.
    """
    return _compile(function, _nrt=False, forceinline=True)
