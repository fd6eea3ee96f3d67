"""Word's fields: an instruction that is not shown, and then its result (ECMA-376, 17.16)."""

import re
from dataclasses import dataclass
from typing import Any

from pairlens._io.documents.notation import Run, tick_box
from pairlens._io.documents.symbols import symbol
from pairlens._io.documents.word.tags import W, child, is_on, setting

_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_PAGE_NUMBERS = ("PAGE", "NUMPAGES", "SECTIONPAGES", "PAGEREF")
# Word makes these bookmarks itself, and names them anew whenever the contents are updated.
_OWN_BOOKMARK = re.compile(r"_(?:Toc|Ref|Hlk)\d+")


def link_target(address: str, bookmark: str | None) -> str:
    if not bookmark or (not address and _OWN_BOOKMARK.fullmatch(bookmark)):
        return address
    return f"{address}#{bookmark}"


@dataclass
class Field:
    """`form` is the `w:ffData` of a form field, or None."""

    instruction: str = ""
    form: Any = None
    is_at_result: bool = False
    has_result: bool = False

    def _arguments(self) -> list[str]:
        return [quoted or bare for quoted, bare in _ARGUMENT.findall(self.instruction)] or [""]

    def _switch(self, name: str) -> str | None:
        arguments = self._arguments()
        return arguments[arguments.index(name) + 1] if name in arguments[:-1] else None

    @property
    def is_transparent(self) -> bool:
        """Whether the text that now follows is shown. A page number is layout."""
        is_page_number = self._arguments()[0].upper() in _PAGE_NUMBERS
        return self.is_at_result and not is_page_number and self._choice() is None

    def shown(self, run: Run) -> Run | None:
        """What a reader gets of a run inside the field."""
        name, *arguments = self._arguments()
        if not self.is_at_result:
            self.instruction += run.text  # the result of a field inside the instruction
        if not self.is_transparent:
            return None
        self.has_result = True
        if name.upper() == "HYPERLINK" and arguments:
            address = "" if arguments[0].startswith("\\") else arguments[0]
            return run._replace(link=link_target(address, self._switch("\\l")))
        return run

    def _choice(self) -> str | None:
        """The state of a tick box or a drop-down, which have no result of their own."""
        if (box := child(self.form, "checkBox")) is not None:
            return tick_box(is_on(setting(box, "checked") or setting(box, "default")))
        if (menu := child(self.form, "ddList")) is not None:
            entries = [entry.get(f"{W}val", "") for entry in menu.findall(f"{W}listEntry")]
            chosen = int(setting(menu, "result") or setting(menu, "default") or 0)
            return entries[chosen] if chosen < len(entries) else ""
        return None

    def ending(self) -> str:
        """What Word draws itself for a field that stores no result."""
        name, *arguments = self._arguments()
        if (choice := self._choice()) is not None:
            return choice
        if self.has_result or not arguments:
            return ""
        if name.upper() == "SYMBOL" and re.fullmatch(r"\d{1,5}|0x[\da-fA-F]{1,4}", arguments[0]):
            code = int(arguments[0], 16 if "x" in arguments[0] else 10)
            return symbol(self._switch("\\f") or "", code)
        if name.upper() in ("MACROBUTTON", "GOTOBUTTON"):
            return " ".join(arguments[1:])
        if name.upper() in ("EQ", "INCLUDEPICTURE", "INCLUDETEXT"):
            return f"{{{self.instruction.strip()}}}"
        return ""
