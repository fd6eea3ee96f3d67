"""How a paragraph's text holds what is more than words, in the same way for every format."""

import re

LINK = re.compile(
    r"""!?\[ (?P<words>(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,500}) \]
          \( (?P<target>(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}) (?:\ [^()]{0,200})? \)
      | <? (?P<address>\b(?:https?://|ftp://|www\.|mailto:) [^\s<>]* [^\s<>.,;:!?)\]]) >?""",
    re.VERBOSE,
)
STRUCK = re.compile(r"~~(?:[^~]|~(?!~))+~~")

_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
#: The value of each Roman numeral in lower case, up to 99.
ROMAN_NUMBERS = {_ROMAN_TENS[n // 10] + _ROMAN_UNITS[n % 10]: n for n in range(1, 100)}
