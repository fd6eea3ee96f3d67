"""The few properties of CSS that change what a page says: those that hide, strike or raise text."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

_STYLE = re.compile(r"(?is)<style\b([^>]{0,500})>(.*?)(?:</style|\Z)")
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*(?:[.#][\w-]+)?")
_NAME = re.compile(r"[.#][\w-]+")
_HIDING = ("display", "visibility")


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}


class Styles:
    """The rules of a page's own style sheets that select by a tag, a class or an id.

    A name that several rules select may be shown again by one that is not understood here, such as
    `.tab.open`, so it hides nothing.
    """

    def __init__(self, page: str) -> None:
        self._rules: dict[str, list[tuple[int, dict[str, str]]]] = defaultdict(list)
        sheets = (sheet for options, sheet in _STYLE.findall(page) if "print" not in options)
        uses: Counter[str] = Counter()
        rules, depth, selectors = [], 0, ""
        for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", _COMMENT.sub("", "".join(sheets))):
            if brace == "{":
                depth, selectors = depth + 1, text.rpartition(";")[2]
                uses.update(_NAME.findall(selectors))
            elif brace == "}":
                if depth == 1:  # and so not inside `@media`
                    rules += [(selector.strip(), text) for selector in selectors.split(",")]
                depth, selectors = max(depth - 1, 0), ""
        for order, (selector, text) in enumerate(rules):
            if selector and _SIMPLE_SELECTOR.fullmatch(selector):
                declarations = _declarations(text)
                if [uses[name] for name in _NAME.findall(selector)] != [1]:
                    declarations = {
                        name: value
                        for name, value in declarations.items()
                        if name not in _HIDING or value not in ("none", "hidden")
                    }
                self._rules[selector].append((order, declarations))

    def of(self, tag: str, attributes: Mapping[str, str]) -> dict[str, str]:
        """The properties that are set on one element."""
        classes = [f".{name}" for name in attributes.get("class", "").split()]
        ids = [f"#{attributes['id']}"] if "id" in attributes else []
        properties: dict[str, str] = {}
        for names in ([""], classes, ids):  # from the least specific
            for prefix in ("", tag):
                rules = [rule for name in names for rule in self._rules.get(prefix + name, ())]
                for _, declarations in sorted(rules, key=lambda rule: rule[0]):
                    properties |= declarations
        return properties | _declarations(attributes.get("style", ""))
