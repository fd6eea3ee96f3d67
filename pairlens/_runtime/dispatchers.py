"""How numba is asked to compile a function. A change here changes all machine code."""

from collections.abc import Callable
from typing import Any

_SHARED = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
KERNEL = {**_SHARED, "_nrt": True}
STEP = {**_SHARED, "_nrt": False, "forceinline": True}


def for_python(function: Callable[..., Any], options: dict[str, object]) -> Any:
    """The dispatcher for calls from Python."""
    import numba

    return numba.njit(**options)(function)


def for_kernels(function: Callable[..., Any], options: dict[str, object]) -> Any:
    """For calls from other kernels. The wrapper for Python is a quarter of the compiling."""
    from numba.core.types.misc import unliteral

    dispatcher = for_python(function, {**options, "no_cpython_wrapper": True})
    template = dispatcher.get_call_template

    def without_constants(given: Any, named: Any) -> Any:
        return template([unliteral(kind) for kind in given], named)

    # numba would compile it again for each constant that a caller passes.
    dispatcher.get_call_template = without_constants
    return dispatcher
