"""Label cells become scores or classes."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from pairlens._io.cells import as_number, as_text, tidy
from pairlens._io.messages import listed, quoted, warn
from pairlens._runtime.checks import LARGEST_SCORE
from pairlens._runtime.errors import InputError

Label = int | float | str | None
Classes = str | Sequence[str] | None

# What SNLI, R, NumPy, pandas, databases, spreadsheets and people write for a missing value.
_UNLABELLED = re.compile(
    r"[-–—]*|NA|\\N|(?i:nan|null|<na>|#?n/a|n\.a\.|#(div/0|value|ref|name|num|null|spill|calc)[!?])"
)
_NO_SCORE = re.compile(r"(?i)[?.]+|na|none|nil|missing|unknown|tbd")  # each could be a class
_UNSURE = ("unsure", "not sure", "?")  # no label, unless --classes names it
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_NEGATIVE_POSITIVE = (("no", "yes"), ("false", "true"), ("n", "y"))


def as_label(cell: Any) -> Label:
    """A number, a tidy class name, or None for an unlabelled row."""
    if _UNLABELLED.fullmatch(text := tidy(as_text(cell))):
        return None
    return text if (number := as_number(text)) is None else number


class LabelReader:
    """Reads a label column chunk by chunk. All its labels are numbers, or all are words.

    A class keeps the spelling that is most common in the first chunk that has it. `classes` are
    names for the labels 0, 1, 2 and so on. If one of them is -1, they are the labels themselves.
    """

    def __init__(self, name: str, *, unit: str = "line", classes: Classes = None) -> None:
        self._place = f"{name}, {unit}"
        given = classes.split(",") if isinstance(classes, str) else classes
        self._classes = [] if given is None else [tidy(str(name)) for name in given]
        self._spellings = {name.casefold(): name for name in self._classes if name}
        if given is not None and not len(self._spellings) == len(self._classes) > 1:
            raise InputError(f"--classes takes two or more different names, not {classes!r}.")
        self._thousands: str | None = None  # the mark; "" for none, and None until one is seen
        self._counts: Counter[bool] = Counter()  # of words, and of numbers
        self._first: dict[bool, tuple[int, Label]] = {}

    def read(self, cells: Sequence[Any], lines: Sequence[int]) -> list[Label]:
        """The labels of one chunk, with None for unlabelled rows."""
        labels = list(map(as_label, self._without_thousands(cells, lines)))
        unsure = [word for word in _UNSURE if word not in self._spellings]
        labels = [None if str(x).casefold() in unsure else x for x in labels]
        if self._counts[False] or any(isinstance(x, int | float) for x in labels):
            labels = [None if isinstance(x, str) and _NO_SCORE.fullmatch(x) else x for x in labels]
        labels = [self._checked(*row) for row in zip(lines, labels, strict=True)]
        if len(self._first) > 1:
            is_word = self._counts[True] <= self._counts[False]
            problem = "is not a number, as others are" if is_word else "is a number among words"
            raise self._error(*self._first[is_word], problem)
        self._learn_spellings([label for label in labels if isinstance(label, str)])
        return [self._spellings[x.casefold()] if isinstance(x, str) else x for x in labels]

    def _error(self, line: int, label: Label, problem: str) -> InputError:
        return InputError(
            f"{self._place} {line}: the label {quoted(str(label))} {problem}. "
            "Correct it, or leave it empty to mark the row as unlabelled."
        )

    def _checked(self, line: int, label: Label) -> Label:
        are_names = bool(self._classes) and "-1" not in self._classes
        if label is None or (are_names and label == -1):
            return None
        if self._classes and not are_names and label in map(as_label, self._classes):
            pass
        elif are_names and label in range(len(self._classes)):
            label = self._classes[int(label)]
        elif self._classes and str(label).casefold() not in self._spellings:
            raise self._error(line, label, f"is none of the --classes {listed(self._classes)}")
        elif not isinstance(label, str) and abs(label) > LARGEST_SCORE:
            raise self._error(line, label, f"is beyond the limit of ±{LARGEST_SCORE:g}")
        self._counts[isinstance(label, str)] += 1
        self._first.setdefault(isinstance(label, str), (line, label))
        return label

    def _without_thousands(self, cells: Sequence[Any], lines: Sequence[int]) -> list[Any]:
        """The first chunk with a label such as 1,200 settles, by its others, what that means."""
        texts = [cell.strip() if isinstance(cell, str) else "" for cell in cells]
        grouped = {i: match[1] for i, x in enumerate(texts) if (match := _GROUPED.fullmatch(x))}
        if grouped and self._thousands is None:
            row, mark = next(iter(grouped.items()))
            others = [x for i, x in enumerate(texts) if i not in grouped and as_number(x)]
            is_sure = any(as_number(texts[i]) is None for i in grouped)  # 1,200,000 or 1,200.5
            is_large = any(abs(as_number(x) or 0) > 100 for x in others)
            is_doubtful = not is_sure and mark not in "".join(others) and (is_large or mark == ",")
            self._thousands = mark * (is_sure or (is_doubtful and is_large and mark == ","))
            place = f"{self._place} {lines[row]}: the label {texts[row]}"
            remedy = "save the labels with a decimal point and no thousands separator."
            whole = texts[row].replace(mark, "")
            if is_doubtful and not self._thousands:
                raise InputError(
                    f"{place} may be {whole} or {as_number(texts[row])}. To settle it, {remedy}"
                )
            if is_doubtful:
                warn(f"{place} is read as {whole}, as others are large. If it is not, {remedy}")
        plain = {i: texts[i].replace(x, "") for i, x in grouped.items() if x == self._thousands}
        return [plain.get(i, cell) for i, cell in enumerate(cells)]

    def _learn_spellings(self, words: list[str]) -> None:
        common = reversed(Counter(words).most_common())
        new = {x.casefold(): x for x, _ in common if x.casefold() not in self._spellings}
        # The positive class is the one that sorts last, and "Yes" sorts before "no".
        for negative, positive in _NEGATIVE_POSITIVE:
            if negative in new and positive in new and new[positive] < new[negative]:
                new.update({negative: negative, positive: positive})
        self._spellings.update(new)


def parse_labels(
    cells: Sequence[Any], lines: Sequence[int], name: str, **options: Any
) -> np.ndarray:
    """Read a whole label column. `name` and the options are those of `LabelReader`.

    Returns int64 when every row has a whole number written without a fraction, float64 with
    NaN for unlabelled rows for other numbers, and else objects: str, or None when unlabelled.

    >>> parse_labels(["3,5", " 4 ", "-"], [2, 3, 4], "pairs.csv").tolist()
    [3.5, 4.0, nan]
    """
    labels = LabelReader(name, **options).read(cells, lines)
    if options.get("classes") is None:
        _refuse_rare_minus_one(labels, name)
    return label_array(labels)


def _refuse_rare_minus_one(labels: Sequence[Label], name: str) -> None:
    """Beside 0, 1 and 2, data sets write -1 for a row without a label. It may also be a label."""
    distinct = set(labels) - {None}
    usual = range(len(distinct) - 1)
    if len(usual) > 1 and distinct == {-1, *usual} and labels.count(-1) < len(labels) / 5:
        numbers = ",".join(map(str, usual))
        raise InputError(
            f"{name}: the rare label -1 may mean that a row has no label. If it does, use "
            f"--classes {numbers}, or names in that order. If it is a label, use "
            f"--classes=-1,{numbers}."
        )


def label_array(labels: Sequence[Label]) -> np.ndarray:
    """The labels in the one type that fits them all."""
    kinds = set(map(type, labels))
    return np.array(labels, object if str in kinds else np.int64 if kinds == {int} else np.float64)
