"""The one way to run work in parallel: an ordered map over threads, processes or a cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    BrokenExecutor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar, cast

from pairlens._runtime.compiling import prepare
from pairlens._runtime.errors import FileAccessError, InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


def worker_count(n_jobs: int | None) -> int:
    """As in scikit-learn: None is one worker, -1 one for each core, -2 one fewer."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(
            f"n_jobs must be a number of workers, or -1 for all cores, not {n_jobs!r}."
        )
    if n_jobs > 0:
        return n_jobs
    from joblib import cpu_count

    return max(1, cpu_count() + 1 + n_jobs)


@contextmanager
def workers(
    function: Callable[[Item], Result],
    n_jobs: int | None,
    *,
    fork_after: Item | None = None,
    scheduler: Any = None,
) -> Iterator[Callable[[Iterable[Item]], Iterator[Result]]]:
    """Yields a `map` of `function` that keeps the order, and reads only a few items ahead.

    The workers are threads, or those of the Dask `scheduler`. With `fork_after` they are forked
    processes, where that is safe. That item is run first, so they share the tables that it loads.
    """
    count = worker_count(n_jobs)
    with ExitStack() as stack:
        if scheduler is not None:
            from pairlens._runtime.cluster import on_cluster

            submit, count = stack.enter_context(on_cluster(function, scheduler))
        elif count == 1:
            yield partial(map, function)
            return
        elif fork_after is not None and _can_fork(partial(function, fork_after)):
            pool = ProcessPoolExecutor(
                count, multiprocessing.get_context("fork"), _start, (function,)
            )
            stack.callback(pool.shutdown, cancel_futures=True)
            submit = partial(cast(Any, pool).submit, _run)
            submit(fork_after).result()  # forks now, before a progress bar starts its thread
        else:
            threads = ThreadPoolExecutor(count)
            stack.callback(threads.shutdown, cancel_futures=True)
            submit = partial(cast(Any, threads).submit, function)
        try:
            yield lambda items: _in_order(map(submit, items), 2 * count)
        except BrokenExecutor as error:
            raise FileAccessError(
                "A worker was killed. If for memory, use fewer --jobs."
            ) from error


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> Iterator[Result]:
    """`map` on threads."""
    if worker_count(n_jobs) == 1:
        return map(function, items)
    return _map_on_threads(function, items, n_jobs)


def _map_on_threads(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None
) -> Iterator[Result]:
    with workers(function, n_jobs) as run:
        yield from run(items)


def _in_order(futures: Iterable[Future[Result]], ahead: int) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    for future in futures:
        pending.append(future)
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _can_fork(warm_up: Callable[[], object]) -> bool:
    """Only where no other thread can hold a lock, even one that `warm_up` starts."""
    is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    if sys.platform != "linux" or not is_alone:
        return False
    prepare(warm_up, is_large=True)  # or each worker would compile for itself
    warm_up()
    try:
        if _native_threads():
            _rehearse_fork()
        return not _native_threads()
    except OSError:  # there is no /proc to ask, or no room for a process
        return False


def _native_threads() -> int:
    """The other threads of this process, which Python knows nothing of if a library began them."""
    names = []
    for task in Path("/proc/self/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            names.append((task / "comm").read_bytes())
    # pyarrow's allocator has one, and takes its locks around a fork.
    return sum(not name.startswith(b"jemalloc") for name in names) - 1


def _rehearse_fork() -> None:
    """A library that is ready for forks, as NumPy's OpenBLAS is, ends its threads at each one.

    Those of OpenMP, ONNX Runtime and tokenizers stay, and a child would wait for them for ever.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        if not (child := os.fork()):
            os._exit(0)
    os.waitpid(child, 0)


_function: Callable[[Any], Any]  # in a forked worker


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    gc.freeze()  # a collection would copy every shared page
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _run(item: Any) -> Any:
    return _function(item)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
