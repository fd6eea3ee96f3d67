"""The paragraphs of Markdown, and of plain text, which is read in the same way."""

import re
from functools import cache
from typing import Any

from pairlens._io.documents.lines import (
    FRONT_MATTER,
    Block,
    one_line,
    paragraphs_of,
    table_row,
    wrap_width,
)

_FRONT_MATTER = re.compile(r"---\n([\w-]+:.*\n(?:.+\n)*?)(?:---|\.\.\.)(?:\n|\Z)")
_MARKS = re.compile(r"[*_`\\&]")
# Neither "2*3*4" nor a redaction, "[***]", is emphasis, and "\\server" escapes nothing.
_LITERAL = re.compile(r"(?<=\d)\*+(?=\d)|(?<=\[)\*+(?=\])|\\\\")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_LONGEST_RUN = 15  # lines; where runs are longer than this on average, blank lines part sections


@cache
def _parser() -> Any:
    """Plain text indents its clauses and numbers them freely, so `lines` finds the list items.

    Links and HTML stay as they are written.
    """
    from markdown_it import MarkdownIt

    rules = "blockquote fence heading hr lheading table backticks emphasis entity escape"
    return MarkdownIt("zero", {"maxNesting": 100}).enable(rules.split())


def _without_marks(text: str) -> str:
    if not _MARKS.search(text):
        return text
    guarded = _LITERAL.sub(lambda found: "".join(f"\\{sign}" for sign in found[0]), text)
    return one_line("".join(token.content for token in _parser().parseInline(guarded)[0].children))


def markdown_blocks(text: str) -> list[Block]:
    """Front matter and a block of code are one paragraph each.

    >>> [block.text for block in markdown_blocks("# Fees\\n1. Pay **on\\n   time**.\\n2. Be kind.")]
    ['Fees', '1. Pay on time.', '2. Be kind.']
    """
    text = re.sub(r"\r\n?|[\f\v\x85\u2028\u2029]", "\n", text).replace("\xa0", " ")
    text = re.sub(r"(?m)^[^\S\n]+$", "", text)
    parts: list[Block | list[str]] = []  # a list is a run of lines
    if front := _FRONT_MATTER.match(text):
        parts, text = [Block(one_line(front[1]), role=FRONT_MATTER)], text[front.end() :]
    lines, tokens = text.split("\n"), list[Any]()
    _parser().block.parse(text, _parser(), {}, tokens)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _without_marks(one_line(tokens[place + 1].content))
            parts.append(Block(title, is_heading=True, level=int(token.tag[1])))
        elif token.type == "fence":
            parts.append(Block(one_line(f"{token.info} {token.content}")))
        elif token.type == "tr_open":  # the parser would drop the cells that the header lacks
            row = lines[token.map[0]].lstrip("> ").strip().removeprefix("|").removesuffix("|")
            parts.append(table_row([_without_marks(cell) for cell in _CELL_EDGE.split(row)]))
        elif token.type == "paragraph_open":
            parts.append([line.strip() for line in tokens[place + 1].content.split("\n")])
    runs = [own for part in parts if isinstance(part, list) and (own := [*filter(None, part)])]
    by_lines = len(parts) == 1 or sum(map(len, runs)) > _LONGEST_RUN * len(runs)
    width, blocks = wrap_width(runs), []
    for part in parts:
        if isinstance(part, Block):
            blocks.append(part)
        else:
            found = paragraphs_of([*filter(None, part)], width, by_lines)
            blocks += [block._replace(text=_without_marks(block.text)) for block in found]
    return [block for block in blocks if block.text]
