"""A formula of Word on one line, so that its structure is compared too (ECMA-376, 22.1)."""

import unicodedata
from collections.abc import Callable
from typing import Any

from pairlens._io.documents.notation import LOWERED, RAISED, scripted
from pairlens._io.documents.word.tags import DELETED, M, is_on, name_of, setting, within


def _grouped(text: str) -> str:
    return text if text.isalnum() else f"({text})"


def formula(element: Any, text_of_run: Callable[[Any], str]) -> str:
    """Such as "(a+b)/2" or "∑₁ⁿ(x²)". An element that is not known gives its parts in order."""
    name = name_of(element)
    if element.tag in DELETED or name.endswith("Pr"):
        return ""
    if name == "r":
        return text_of_run(element)

    def parts(tag: str) -> list[str]:
        return [formula(inner, text_of_run) for inner in within(element, M + tag)]

    def part(tag: str) -> str:
        return "".join(formula(inner, text_of_run) for inner in element.iterchildren(M + tag))

    def option(tag: str, default: str = "") -> str:
        value = setting(element, f"{name}Pr/{tag}", M)
        return default if value is None else value

    def scripts() -> str:
        return scripted(part("sub"), LOWERED) + scripted(part("sup"), RAISED)

    match name:
        case "f":
            bar = "¦" if option("type") == "noBar" else "/"
            return _grouped(part("num")) + bar + _grouped(part("den"))
        case "sSub" | "sSup" | "sSubSup":
            base = part("e")
            is_bracket = len(element.findall(f"{M}e/{M}d")) == 1 and base.startswith("(")
            return (base if is_bracket else _grouped(base)) + scripts()
        case "sPre":
            return f" {scripts()}{_grouped(part('e'))}"
        case "rad":
            degree = "" if is_on(option("degHide")) else part("deg")
            return f"{scripted(degree, RAISED)}√({part('e')})"
        case "nary":
            return f"{option('chr', '∫')}{scripts()}({part('e')})"
        case "d":
            inside = option("sepChr", "|").join(parts("e"))
            return option("begChr", "(") + inside + option("endChr", ")")
        case "func":
            return f"{part('fName')}({part('e')})"
        case "limLow" | "limUpp":
            return part("e") + scripted(part("lim"), LOWERED if name == "limLow" else RAISED)
        case "acc" | "groupChr":
            # The accent is named, because a combining one would count as no difference.
            accent = option("chr", "\N{COMBINING CIRCUMFLEX ACCENT}")[:1] or " "
            name_of_accent = unicodedata.name(accent, "accent").removeprefix("COMBINING ")
            return f"{name_of_accent.lower()}({part('e')})"
        case "bar":
            return f"{'over' if option('pos') == 'top' else 'under'}line({part('e')})"
        case "m" | "eqArr":
            return f"[{'; '.join(parts('mr' if name == 'm' else 'e'))}]"
        case "mr":
            return ", ".join(parts("e"))
        case "oMathPara":
            return "; ".join(parts("oMath"))
        case "phant" if not is_on(option("show", "1")):
            return ""
    return "".join(formula(inner, text_of_run) for inner in element)
