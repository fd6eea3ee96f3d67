"""The apostrophe that keeps a spreadsheet from running a text as a formula."""

from pairlens._io.cells import as_number

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _needs_apostrophe(text: str) -> bool:
    # A text that only looks escaped gets one more apostrophe, so that escaping can be undone.
    bare = text.lstrip("'")
    if not bare.startswith(_FORMULA_STARTS) or bare == "-":
        return False
    return bare[0] not in "+-" or as_number(bare) is None


def escape_formula(text: str) -> str:
    """Put an apostrophe before a formula. Signed numbers and a lone dash are left alone."""
    return "'" + text if _needs_apostrophe(text) else text


def unescape_formula(text: str) -> str:
    """Undo `escape_formula`."""
    return text[1:] if text.startswith("'") and _needs_apostrophe(text) else text
