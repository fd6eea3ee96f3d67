"""A command's output: results on standard output; progress, notes and errors on standard error."""

import errno
import json
import logging
import os
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pairlens._reports.pages import Page, visible
from pairlens._runtime.errors import PairlensError, PairlensWarning
from pairlens._runtime.progress import Advance, listening

_log = logging.getLogger("pairlens")
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def say(message: object) -> None:
    """One line on standard error."""
    print(f"pairlens: {visible(message)}", file=sys.stderr)


def note(message: str) -> None:
    """A line that --quiet hides."""
    _log.info("%s", message)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage().removeprefix("pairlens: "))


def _discard_output() -> None:
    """After a failed write, Python would complain again as it flushed standard output on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print(text: str, end: str = "\n") -> None:
    """If the reader has what it wanted, as `head` soon does, the command keeps its exit status."""
    try:
        print(text, end=end, flush=True)
    except BrokenPipeError:
        _discard_output()
    except OSError:
        _discard_output()
        raise


@contextmanager
def checking_output() -> Iterator[None]:
    """Around the whole program: a full disk ends it with one line and status 2."""
    try:
        try:
            yield
        finally:
            _print("", end="")
    except OSError as error:
        if error.errno not in _CANNOT_WRITE:
            raise
        say(f"Cannot write {error.filename or 'the output'}: {error.strerror}.")
        sys.exit(2)


def print_json(content: Any) -> None:
    _print(json.dumps(content, indent=2, allow_nan=False))


def width() -> int:
    """The terminal's, or a generous one for a file."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 120


def show(content: Any) -> None:
    """Print a `Page`, or anything that Rich can draw."""
    from rich.console import Console

    from pairlens._reports.terminal import drawing

    console = Console(width=width())
    with console.capture() as captured:
        console.print(drawing(content) if isinstance(content, Page) else content)
    _print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def _bar(title: str, total: float | None) -> Iterator[Advance]:
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns(), progress.TimeElapsedColumn())
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=total)
        yield lambda amount: bar.advance(task, amount)


def _show_warning(message: Warning | str, *place: Any, **more: Any) -> None:
    say(f"warning: {message}")


@contextmanager
def running(*, quiet: bool) -> Iterator[None]:
    """Around each command: a user's mistake ends it with one line and status 2."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    notes = _Notes(logging.ERROR if quiet else logging.INFO)
    _log.addHandler(notes)
    _log.setLevel(logging.INFO)
    try:
        with (
            warnings.catch_warnings(),
            listening(_bar if sys.stderr.isatty() and not quiet else None),
        ):
            warnings.simplefilter("always", PairlensWarning)
            warnings.showwarning = _show_warning
            yield
            sys.stdout.flush()
    except PairlensError as error:
        say(error)
        with suppress(OSError):  # if standard output is what failed, that has now been said
            _print("", end="")
        sys.exit(2)
    except BrokenPipeError:
        _discard_output()
    except (KeyboardInterrupt, SystemError) as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):  # as which numba passes on a Ctrl-C
            cause = cause.__cause__
        if not isinstance(cause, KeyboardInterrupt):
            raise
        say("interrupted.")
        sys.exit(130)
    finally:
        _log.removeHandler(notes)
