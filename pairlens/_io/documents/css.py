"""The few properties of CSS that change what a page says: they hide, strike, raise or add text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

Names = frozenset[str]  # of one element, as a selector writes them: "p", ".note", "#fees"

_STYLE = re.compile(r"(?is)<style\b([^>]{0,500})>(.*?)(?:</style|\Z)")
_COMMENT = re.compile(r"(?s)/\*.*?(?:\*/|\Z)")
_STEP = re.compile(r"\*|(?=.)(?:[a-z][a-z\d]*)?(?:[.#][\w-]+)*")
_GENERATED = re.compile(r"::?(before|after)$")
_NAME = re.compile(r"[.#][\w-]+")
_STRING = re.compile(r""""([^"]*)"|'([^']*)'""")
_ESCAPE = re.compile(r"\\([\da-fA-F]{1,5}) ?")
_HIDING = ("display", "visibility")
_USED = (*_HIDING, "text-decoration", "text-decoration-line", "vertical-align", "before", "after")


class _Rule(NamedTuple):
    """Of two rules that set one property, the one that sorts last wins."""

    specificity: tuple[int, int, int]  # its ids, classes and tags
    order: int
    steps: list[Names | None]  # the outermost element first; None stands for ">"
    declarations: dict[str, str]


def names_of(tag: str, attributes: Mapping[str, str]) -> Names:
    classes = [f".{name}" for name in attributes.get("class", "").split()]
    ids = [f"#{attributes['id']}"] if "id" in attributes else []
    return frozenset([tag, *classes, *ids])


def _declarations(text: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in text.lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}


def _generated_words(text: str) -> str:
    """What the property `content` spells out. Marks and icons are only decoration."""
    content = re.search(r"(?<![\w-])content\s*:([^;]*)", text)
    words = "".join(map("".join, _STRING.findall(content[1]))) if content else ""
    words = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), words)
    return words if any(map(str.isalnum, words)) and words.isprintable() else ""


def _rule(selector: str, text: str, order: int) -> _Rule | None:
    """None if the selector has more than tags, classes, ids, spaces and ">"."""
    declarations = _declarations(text)
    if generated := _GENERATED.search(selector):
        selector, declarations = selector[: generated.start()], {}
        declarations[generated[1]] = _generated_words(text)
    parts = selector.replace(">", " > ").split()
    if not parts or parts[-1] == ">" or not all(x == ">" or _STEP.fullmatch(x) for x in parts):
        return None
    steps = [None if x == ">" else frozenset(re.findall(r"[.#]?[\w-]+", x)) for x in parts]
    specificity = selector.count("#"), selector.count("."), sum(x[0].isalpha() for x in parts)
    used = {name: value for name, value in declarations.items() if name in _USED}
    return _Rule(specificity, order, steps, used)


def _selects(steps: Sequence[Names | None], path: Sequence[Names]) -> bool:
    """Whether a selector fits the last element of `path`, which starts with the outermost."""
    allowed: Sequence[int] = [len(path) - 1]  # the depths at which the next step may stand
    fitting: list[int] = []
    for step in reversed(steps):
        if step is None:
            allowed = [depth - 1 for depth in fitting if depth]
        elif fitting := [depth for depth in allowed if step <= path[depth]]:
            allowed = range(max(fitting))
        else:
            return False
    return True


def _blocks(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it stands outside `@media`."""
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", _COMMENT.sub("", sheet)):
        if brace == "{":
            depth, selectors = depth + 1, text.rpartition(";")[2]
        elif brace == "}":
            yield selectors, text, depth == 1
            depth, selectors = max(depth - 1, 0), ""


class Styles:
    """The rules of a page's own style sheets that select by tags, classes and ids.

    What several rules select may be shown again by a script or on another screen, as a `.tab` is by
    `.tab.open`. So a rule hides an element only by a class or an id that no other rule names.
    """

    def __init__(self, page: str) -> None:
        self._rules: dict[str, list[_Rule]] = defaultdict(list)  # by a name of their last step
        sheets = (sheet for options, sheet in _STYLE.findall(page) if "print" not in options)
        blocks = [*_blocks("".join(sheets))]
        uses = Counter(name for selectors, _, _ in blocks for name in _NAME.findall(selectors))
        for order, (selectors, text, is_always) in enumerate(blocks):
            for selector in selectors.split(",") if is_always else ():
                if (rule := _rule(selector.strip(), text, order)) is None:
                    continue
                last = rule.steps[-1] or frozenset()
                if {uses[name] for name in last if _NAME.fullmatch(name)} != {1}:
                    for name in _HIDING:
                        if rule.declarations.get(name) in ("none", "hidden"):
                            del rule.declarations[name]
                if rule.declarations:
                    self._rules[min(last, default="*")].append(rule)

    def of(self, path: Sequence[Names], own_style: str) -> dict[str, str]:
        """The properties of the last element of `path`. `before` and `after` hold added words."""
        rules = [rule for name in ("*", *path[-1]) for rule in self._rules.get(name, ())]
        properties: dict[str, str] = {}
        for rule in sorted(rules, key=lambda rule: (rule.specificity, rule.order)):
            if _selects(rule.steps, path):
                properties |= rule.declarations
        return properties | _declarations(own_style)
