"""Put pairs to the person at the terminal, who answers each with one key."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from rich.console import Console
from rich.text import Text

from pairlens._reports.question import question_lines
from pairlens.pipelines._learning.answers import Answer, Questions
from pairlens.pipelines._learning.label_file import LabelFile

_ANSWERS = {"y": Answer.YES, "n": Answer.NO, "u": Answer.UNSURE, "?": Answer.UNSURE}
_UNDO = ("z", "\x7f", "\b")  # or Backspace
_FINISH = ("q", "\x04", "")  # or Ctrl-D, or a terminal that has closed
_PROMPT = "The same?  y yes   n no   u unsure   z undo   q finish  "


class Asker(Protocol):
    """What chooses the questions."""

    budget: int

    @property
    def file(self) -> LabelFile: ...
    def given(self) -> list[Answer]: ...
    def questions(self, count: int, *, skip_open: bool = False) -> Questions: ...
    def sides(self, id: str) -> Any: ...
    def has_settled(self) -> bool: ...


@contextmanager
def _keys() -> Iterator[Callable[[], str]]:
    """Yields a function that waits for one key.

    `typer.getchar` changes the terminal's mode for each key, which drops any that came in between.
    """
    if sys.platform == "win32":
        from typer import getchar

        yield getchar
        return
    import termios
    import tty

    def read() -> str:
        key = os.read(terminal, 1)
        if key == b"\x1b":  # an arrow or a function key, whose letters are no answers
            termios.tcflush(terminal, termios.TCIFLUSH)
        return key.decode("latin-1")

    terminal = sys.stdin.fileno()
    usual = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal)  # which drops what was typed before any pair was shown
        yield read
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, usual)


def _heading(asker: Asker, given: list[Answer]) -> Text:
    yes, no, unsure = map(given.count, (Answer.YES, Answer.NO, Answer.UNSURE))
    return Text.assemble(
        (f"Pair {len(given) + 1:,} of {asker.budget:,}", "bold"),
        f"   so far {yes:,} yes, {no:,} no, {unsure:,} unsure",
    )


def interview(asker: Asker) -> None:
    """Ask until the budget is spent, no pair is left, or the person finishes."""
    screen = Console(stderr=True, soft_wrap=True, highlight=False)
    answered: list[Questions] = []  # in this run, so that they can be undone
    again: Questions | None = None
    with _keys() as read_key:
        while len(given := asker.given()) < asker.budget:
            question, again = again or asker.questions(1), None
            if not question.ids:
                screen.print("\nNo other pair is worth asking about.")
                return
            (id,) = question.ids
            a, b = asker.sides(id)
            lines = question_lines(a, b, screen)
            if asker.has_settled():
                lines += [Text("\nMore labels have stopped helping. You can finish.", "green")]
            screen.print("", _heading(asker, given), "", *lines, "", _PROMPT, sep="\n", end="")
            known = (*_ANSWERS, *_FINISH, *(_UNDO if answered else ()))
            while (key := read_key().lower()) not in known:
                pass
            if key in _FINISH:
                screen.print("finish")
                return
            if key in _UNDO:
                again = answered.pop()
                asker.file.forget(again.ids[0])
                screen.print("undo")
            else:
                asker.file.record({id: _ANSWERS[key]}, at_random=question.at_random)
                answered.append(question)
                screen.print(_ANSWERS[key].name.lower())
