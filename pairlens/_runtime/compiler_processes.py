"""Compile kernels into the cache in other processes, which never outlive this one.

numba compiles under the GIL, so a thread would use no second core and would slow every call.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

from pairlens._runtime import kernel_cache
from pairlens._runtime.folders import PACKAGE, code_folder

_MOST_PROCESSES = 3  # beside this one; more would wait for the largest kernel


class Task(NamedTuple):
    kernel: Any
    signature: tuple[Any, ...]  # numba's type for each argument


def _work_through(tasks: list[Task]) -> None:
    """Load or compile every task. Processes that do so at once, related or not, share the work."""
    for timeout in (0, -1):  # first those that no other process is compiling, then wait for those
        for kernel, signature in tasks:
            with suppress(TimeoutError), kernel_cache.claim(kernel.function, timeout):
                kernel.load(signature)


class _Process:
    """It ends when its tasks are done, or when its input closes because we stop it or have died."""

    def __init__(self, tasks: list[Task]) -> None:
        """Raises OSError if there can be no such process."""
        has_python = sys.executable and not getattr(sys, "frozen", False)  # or it is the program
        if (folder := code_folder()) is None or not has_python:
            raise OSError("No other process can hand its machine code over.")
        self._process = subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import _serve; _serve()"],
            cwd=PACKAGE.parent,
            env=os.environ | {"NUMBA_CACHE_DIR": str(folder.parent)},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        assert self._process.stdin is not None
        self.input, self.wait = self._process.stdin, self._process.wait
        with suppress(OSError):  # what it leaves undone, this process compiles
            self.input.write(pickle.dumps(tasks))

    def stop(self) -> None:
        self.input.close()
        self.wait()


def _serve() -> None:
    """The program of a `_Process`."""

    def end(*_: object) -> None:
        with kernel_cache.writing:  # so that no file is left half written
            os._exit(0)

    def work(tasks: list[Task]) -> None:
        try:
            _work_through(tasks)
        finally:
            end()

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process answers Ctrl-C
    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=work, args=[pickle.load(sys.stdin.buffer)]).start()
    sys.stdin.buffer.read()
    end()


def compile_on_all_cores(tasks: list[Task]) -> None:
    """Returns when this process has loaded them all."""
    from joblib import cpu_count

    with ExitStack() as stack:
        with suppress(OSError):
            for _ in range(min(cpu_count() - 1, len(tasks) - 1, _MOST_PROCESSES)):
                stack.callback(_Process(tasks).stop)
        _work_through(tasks)


class Background:
    """A thread that has another process compile some tasks, and then loads the results."""

    def __init__(self, find_tasks: Callable[[], list[Task]], on_failure: Callable[[], None]):
        self._find_tasks, self._on_failure = find_tasks, on_failure
        self._thread: threading.Thread | None = None
        self._process: _Process | None = None
        self._is_stopped = False
        self._starting = threading.Lock()
        #: Held while the thread is inside numba, whose locks a forked child would never get.
        self._busy = threading.Lock()
        atexit.register(self._stop)

    def start(self) -> None:
        """Does nothing if the thread is still at work."""
        with self._starting:
            if self._thread is None or not self._thread.is_alive():
                self._thread = threading.Thread(target=self._run, name="pairlens", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        try:
            with self._busy:
                tasks = self._find_tasks()
                with suppress(OSError):  # then this thread compiles them
                    if not self._is_stopped:
                        self._process = _Process(tasks)
            if process := self._process:
                process.wait()
                process.stop()
            for kernel, signature in tasks:
                with self._busy:
                    if not self._is_stopped:
                        kernel.load(signature)
        except Exception:
            self._on_failure()

    def _stop(self) -> None:
        self._is_stopped = True
        with self._busy:
            if self._process:
                self._process.stop()

    def pause(self) -> None:
        """Before a fork."""
        self._busy.acquire()

    def resume(self) -> None:
        """After a fork, in the parent."""
        self._busy.release()

    def forget(self) -> None:
        """After a fork, in the child. The thread and the process are its parent's."""
        if self._process:
            self._process.input.close()
        self._thread = self._process = None
        self._starting, self._busy = threading.Lock(), threading.Lock()
