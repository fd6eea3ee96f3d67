"""How a paragraph's text holds what is more than words, in the same way for every format."""

import hashlib
import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

LINK = re.compile(
    r"""!?\[ (?P<words>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500}) \]
          \( (?P<target>(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}) (?:\ [^()]{0,200})? \)
      | <? (?P<address>\b(?:https?://|ftp://|www\.|mailto:) [^\s<>]* [^\s<>.,;:!?)\]]) >?""",
    re.VERBOSE,
)
STRUCK = re.compile(r"~~(?:[^~]|~(?!~))+~~")
TICK_BOX = re.compile("[☐☑☒]")
OBJECT = re.compile(r"\[an? [a-z ]{3,30} [0-9a-f]{8}\]")  # as `unread` writes it
FORMULA_START, FORMULA_END = "⟦", "⟧"
FORMULA = re.compile("⟦[^⟦⟧]*⟧")
SCRIPT = re.compile(r"[⁰¹²³⁴-⁾ⁿⁱ₀-₎]+")
WHITE = re.compile(r"\[in white: [^\[\]]*\]")
#: A note stands where its mark is.
NOTE = re.compile(r"\[(?:foot|end)note: (?:[^\[\]]|\[[^\[\]]*\])*\]")

RAISED, LOWERED = "^", "_"
_SCRIPTS = {
    RAISED: dict(zip("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ", strict=True)),
    LOWERED: dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True)),
}
_SAME_WHEN_RAISED = re.compile(r"[®™©°*†‡'’.,;:⁰¹²³⁴-⁾]+")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_TARGET_ESCAPES = str.maketrans({"(": "%28", ")": "%29"})

_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
#: The value of each Roman numeral in lower case, up to 99.
ROMAN_NUMBERS = {_ROMAN_TENS[n // 10] + _ROMAN_UNITS[n % 10]: n for n in range(1, 100)}


def unread(kind: str, content: bytes) -> str:
    """A part that has no words, named so that other bytes give another name.

    >>> unread("an image", b"abc")
    '[an image ba7816bf]'
    """
    return f"[{kind} {hashlib.sha256(content).hexdigest()[:8]}]"


def tick_box(is_ticked: bool) -> str:
    return "☒" if is_ticked else "☐"


def scripted(text: str, script: str) -> str:
    """Raised or lowered: in the characters that Unicode has for that, or else in brackets.

    >>> scripted("-3", RAISED), scripted("max", LOWERED)
    ('⁻³', '_(max)')
    """
    characters = _SCRIPTS[script]
    if all(character in characters for character in text):
        return "".join(characters[character] for character in text)
    if script == RAISED and _SAME_WHEN_RAISED.fullmatch(text):
        return text
    return "™" if (script, text) == (RAISED, "TM") else f"{script}({text})"


class Run(NamedTuple):
    """Some text, with the formatting that changes what it says."""

    text: str
    script: str = ""  # RAISED or LOWERED
    is_struck: bool = False
    link: str = ""  # its target
    is_white: bool = False  # on white paper, as far as can be told


def _enclosed(before: str, text: str, after: str, inner: str | None = None) -> str:
    """The spaces at the ends of `text` stay outside. `inner` replaces the rest of it."""
    words = text.strip()
    if not words:
        return text
    start = text.index(words)
    return text[:start] + before + (inner or words) + after + text[start + len(words) :]


def _with_scripts(runs: Iterable[Run]) -> str:
    parts = [""]
    for script, alike in groupby(runs, lambda run: run.script):
        text = "".join(run.text for run in alike)
        is_ordinal = text.strip().lower() in _ORDINAL_ENDINGS and parts[-1][-1:].isdigit()
        if script and not (is_ordinal and script == RAISED):
            text = _enclosed("", text, "", scripted(text.strip(), script))
        parts.append(text)
    return "".join(parts)


def written(runs: Iterable[Run]) -> str:
    """As one text, which does not depend on where the format happened to cut the runs.

    >>> written([Run("10"), Run("6", RAISED), Run(" not ", is_struck=True), Run("here", link="/a")])
    '10⁶ ~~not~~ [here](/a)'
    """
    parts = []
    filled = (run for run in runs if run.text)
    for (is_struck, target, is_white), alike in groupby(filled, lambda run: run[2:]):
        text = _with_scripts(alike)
        if is_white:  # something dark may lie behind it after all, so it is not left out
            text = _enclosed("[in white: ", text, "]")
        if target and not is_struck and text.strip() != target:
            text = _enclosed("[", text, f"]({_link_target(target)})")
        parts.append(_enclosed("~~", text, "~~") if is_struck else text)
    return "".join(parts)


def _link_target(target: str) -> str:
    target = "%20".join(target.split())
    return target if LINK.fullmatch(f"[]({target})") else target.translate(_TARGET_ESCAPES)


def spelt(number: int, style: str) -> str:
    """A list's counter, in a style that is named as in Word.

    >>> spelt(4, "upperRoman"), spelt(27, "lowerLetter"), spelt(22, "ordinal")
    ('IV', 'aa', '22nd')
    """
    if style.endswith("Letter") and 0 < number < 100:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 100:
        text = _ROMAN_TENS[number // 10] + _ROMAN_UNITS[number % 10]
    elif style == "ordinal":
        is_irregular = 0 < number % 10 < 4 and number % 100 // 10 != 1
        text = f"{number}{_ORDINAL_ENDINGS[number % 10 - 1 if is_irregular else -1]}"
    else:
        text = {"decimalZero": f"{number:02}", "none": ""}.get(style, str(number))
    return text.upper() if style.startswith("upper") else text
