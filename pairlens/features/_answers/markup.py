"""Remove the marks that chat systems write around an answer: Markdown, footnotes and LaTeX."""

import re
from unicodedata import normalize

from pairlens._text.cleaning import clean

_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"  # up to three levels deep
# A line that ends without punctuation ends a sentence, unless the next starts in lower case.
_LINE_END = re.compile(r"(?<=[^\s.!?:,;=])[ \t\r]*\n(?=\s{0,20}[^\sa-z=+])")
_POWER_OF_TEN = re.compile(r"(?:(?<=[x×*]10)|(?<=[x×*] 10))⁻?[⁰¹²³⁴-⁹]+")
_TIDYING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"\\(?:boxed|fbox){_BRACED}", r"; final answer: \1 ;"),
        (r"####(?= ?[-$\d])|<answer>", "; final answer: "),
        (r"\\(?:text|textbf|mathrm|mathbf|mbox|operatorname)\{([^{}]*)\}", r" \1"),
        (r"\\(?:left|right|displaystyle)\b|\\[!()\[\]]|</answer>", ""),
        (r"\^\{?\\circ\}?", "°"),
        (r"\$\$|(?<!\\)\$([^$]{1,200})(?<![\s\\(-])\$(?!\d)", r" \1"),  # but not "$5 or $6"
        (r"\\([%$])", r"\1"),
        (r"\{,\}", ","),
        (r"\\[,;: ]", " "),
        (r"(?<=\d) : (?=\d)", ":"),
        (r"(?<=/s)[²2]\b", "^2"),
        (
            r"(?i)\b(?:(?:I have|there is|there's) )?(?:no|without a|beyond) doubt\b(?: that)?",
            "surely",
        ),
        (r"(?<![\w)])\*\*|\*\*(?![\d(])|(?<=[a-z]{3})\*\*|__|`", " "),  # but not "x**2"
        (r"(?<!\S)\*(?=\w)|(?<=\w)\*(?![\w(*])", ""),
        (r"(?<!sqrt)\[\^?\d{1,3}\^?\](?=[ .,\[]|$)(?<!^\[\d\])", " "),
        (r"(?:(?<=[A-Za-z]{3})|(?<=\b(?:1\d|20)\d\d))[¹²³⁰⁴-⁹]+(?=[ .,]|$)", ""),
        # Where marks were stripped before we saw the text, words and footnotes stick together.
        (r"(?<=[A-Za-z][a-z]{2})(?=\d{1,3}\b)|(?<=[a-z]{2})(?=[A-Z][a-z]{2}|\d{4})", " "),
        (r"(?<=\d{4})(?=[a-z]{2,}\b)(?!th|st|nd|rd)", " "),
        (r"(?<=[A-Za-z]{2})(?<![Nn]on)-(?=[A-Za-z]{2})|(?<=\w\d)-(?=[a-z]{4})", " "),
        (r"(?<=[A-Za-z]{2}) ?/ ?(?=[A-Z][a-z]{2})", " or "),
        (r" +(?=[ ,])", ""),
    )
]


def tidied(text: str) -> str:
    r"""The cleaned text without those marks.

    >>> tidied("It was sung by**Eddie Vedder**[1] in 1991.")
    'It was sung by Eddie Vedder in 1991.'
    >>> tidied(r"$12\text{ km}$")
    '12 km'
    """
    text = clean(_LINE_END.sub(". ", text) if "\n" in text else text)
    text = _POWER_OF_TEN.sub(lambda found: "^" + clean(normalize("NFKC", found[0])), text)
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    return text.strip(" ;")
