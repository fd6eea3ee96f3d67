"""Read what is not prose: paths, addresses, options and identifiers, and telephone numbers."""

import re

from pairlens._lexicon.frequency import frequency

_BRAND = 3e-7  # the frequency from which a word with an inner capital is no identifier
_LITERAL = re.compile(
    r"""(?P<host> (?:https?://|ftp://|www\.) [^\s/<>"]*[^\s/<>".,;:!?)\]'] )
        (?: /[^\s<>"]*[^\s<>".,;:!?)\]'] | / )?
    | [\w.+-]{1,64} (?P<domain> @ [A-Za-z0-9-]{1,63} (?:\.[A-Za-z0-9-]{1,63}){1,6} )
    | (?<![^\s(\["'`=]) (?:
          (?:~|\.\.?)? / [\w.*-]*[\w*] (?:/[\w.*-]*[\w*])* /?       # a path from a root
        | [A-Za-z]:\\ [^\s"'`]*[\w\\]
        | [\w.-]{1,64} (?:[/\\][\w.-]{1,64}){1,20} \.[A-Za-z]\w{0,4}\b   # a path to a file
        | (?:--?|\+) [A-Za-z] (?:[\w-]*\w)?                        # an option
        | [.$@#] [A-Za-z] (?:[\w.-]*\w)?                            # .env  $HOME  @name  #tag
        | \w{0,64}? [^\W_]_+[^\W_] (?:[\w.]*\w)? | _+[A-Za-z]\w*    # snake_case
        | (?P<camel> [a-z]{2,32} (?:[A-Z][A-Za-z]*)+ \b )
    )""",
    re.VERBOSE,
)
_PHONE_NUMBER = re.compile(
    r"""(?: \+\d{1,3} [ .-]? (?:\(\d{1,4}\)|\d{1,4}) (?:[ .-]?\d{2,4}){2,4}
    | (?:\(\d{3}\)[ ]?|\d{3}[ .-]) \d{3}[ .-]\d{4}
    | 0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4}
    ) (?![.,-]?\d)""",
    re.VERBOSE | re.ASCII,
)


def read_literal(text: str, start: int) -> tuple[int, str] | None:
    """The end of the literal that starts here, and its spelling. A host has no case.

    >>> read_literal("ls -R", 3), read_literal("Ana@Example.org", 0)
    ((5, '-R'), (15, 'Ana@example.org'))
    """
    if not (found := _LITERAL.match(text, start)):
        return None
    if found["camel"] and frequency(found[0].lower()) > _BRAND:  # a brand, such as "macOS"
        return None
    host = found["host"] or found["domain"] or ""
    return found.end(), found[0].replace(host, host.lower(), 1)


def read_phone_number(text: str, start: int) -> tuple[int, str] | None:
    """The end of the telephone number that starts here, and its digits.

    >>> read_phone_number("(202) 555-0143", 0)
    (14, '2025550143')
    """
    if not (found := _PHONE_NUMBER.match(text, start)):
        return None
    digits = re.sub(r"[^+\d]", "", found[0])
    return (found.end(), digits) if len(digits) >= 10 else None
