"""The paragraphs of Markdown."""

import re
from functools import cache
from typing import Any

from pairlens._io.documents.lines import COMMENT, FRONT_MATTER, Block, one_line, table_row
from pairlens._io.documents.plain import lines_of, paragraphs_of_runs

_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*\n(?:.+\n)*?)(?:---|\.\.\.)(?:\n|\Z)")
_MARKS = re.compile(r"[*_`\\&]")
# Neither a product, "a*b", nor a redaction, "[***]", is emphasis, and "\\server" escapes nothing.
_LITERAL = re.compile(r"(?<=[^\W_]|\))\*(?=[^\W_]|\()|(?<=\d)\*+(?=\d)|(?<=\[)\*+(?=\])|\\\\")
# ">50%" and ">= 5" compare, and quote nothing.
_COMPARISON = re.compile(r"(?m)^([ >]*?)>(?=[\d=$£€¥]|[-.]\d| \d[\d.,]* ?%)")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_ALL_BOLD = re.compile(r"(\*\*|__)(?:(?!\1).)+\1")
_ITEM_NUMBER = re.compile(r"1(?=[.)] )")


def _comment_rule(state: Any, start: int, end: int, is_probe: bool) -> bool:
    """Of all blocks of HTML, only comments are set apart."""
    from markdown_it.rules_block import html_block

    is_comment = state.src.startswith("<!--", state.bMarks[start] + state.tShift[start])
    return is_comment and html_block(state, start, end, is_probe)


def _fence_rule(state: Any, start: int, end: int, is_probe: bool) -> bool:
    """A fence that nothing closes is a line across the page, and does not swallow the rest."""
    from markdown_it.rules_block import fence

    first = state.bMarks[start] + state.tShift[start]
    opening = state.src[first : first + 3]
    if opening not in ("```", "~~~") or state.src.find(opening, state.eMarks[start]) < 0:
        return False
    return fence(state, start, end, is_probe)


@cache
def _parser() -> Any:
    """Plain text indents its clauses and numbers them freely, so `lines` finds the list items.

    Links and HTML stay as they are written.
    """
    from markdown_it import MarkdownIt

    rules = "blockquote fence heading hr html_block lheading table backticks emphasis entity escape"
    parser = MarkdownIt("zero", {"maxNesting": 100, "html": True}).enable(rules.split())
    for name, rule in (("html_block", _comment_rule), ("fence", _fence_rule)):
        parser.block.ruler.at(name, rule, {"alt": ["paragraph", "blockquote"]})
    return parser


def _without_marks(text: str) -> str:
    if not _MARKS.search(text):
        return text
    guarded = _LITERAL.sub(lambda found: "".join(f"\\{sign}" for sign in found[0]), text)
    return one_line("".join(token.content for token in _parser().parseInline(guarded)[0].children))


def _paragraph(block: Block) -> Block:
    is_bold = bool(_ALL_BOLD.fullmatch(block.text))
    return block._replace(text=_without_marks(block.text), is_bold=is_bold)


def _counted_up(blocks: list[Block]) -> list[Block]:
    """A list whose items are all written "1." is shown as 1, 2, 3."""
    counted, count = [], 0
    for block in blocks:
        if _ITEM_NUMBER.match(block.text) and not block.is_heading:
            count += 1
            block = block._replace(text=f"{count}{block.text[1:]}")
        elif not block.is_item:
            count = 0
        counted.append(block)
    return counted


def markdown_blocks(text: str) -> list[Block]:
    """Front matter, a comment and a block of code are one paragraph each.

    >>> [block.text for block in markdown_blocks("# Fees\\n1. Pay **on\\n   time**.\\n1. Be kind.")]
    ['Fees', '1. Pay on time.', '2. Be kind.']
    """
    text = "\n".join(lines_of(text))
    parts: list[Block | list[str]] = []  # a list is a run of lines
    if front := _FRONT_MATTER.match(text):
        parts, text = [Block(one_line(front[1]), role=FRONT_MATTER)], text[front.end() :]
    text = _COMPARISON.sub(r"\1\\>", text)
    lines, tokens = text.split("\n"), list[Any]()
    _parser().block.parse(text, _parser(), {}, tokens)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _without_marks(one_line(tokens[place + 1].content))
            parts.append(Block(title, is_heading=True, level=int(token.tag[1])))
        elif token.type == "fence":
            code = re.sub(r"(?m)^([ >]*)\\>", r"\1>", token.content)
            parts.append(Block(one_line(f"{token.info} {code}"), is_literal=True))
        elif token.type == "html_block":
            comment, end, rest = token.content.partition("-->")
            parts += [Block(one_line(comment + end), role=COMMENT), [rest.strip()]]
        elif token.type == "tr_open":  # the parser would drop the cells that the header lacks
            row = re.sub(r"^(?: *>(?=[ >|]))*", "", lines[token.map[0]]).strip()
            cells = _CELL_EDGE.split(row.removeprefix("|").removesuffix("|"))
            parts.append(table_row([*map(_without_marks, cells)]))
        elif token.type == "paragraph_open":
            parts.append([line.strip() for line in tokens[place + 1].content.split("\n")])
    return _counted_up(paragraphs_of_runs(parts, _paragraph))
