"""Join the lines of a PDF into paragraphs, by their spacing and their type."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from pairlens._io.documents.lines import MARGIN, Block, joined, one_line, paragraphs_of, wrap_width
from pairlens._io.documents.notation import LINK
from pairlens._io.documents.pdf.margins import Line

_GAP = 1.2  # times the distance of a paragraph's lines, from which a paragraph ends
_FULL = 0.8  # of the usual width, for a line that goes on in the next page
_LARGER = 1.12  # times the size of its neighbour, for a heading
_NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹*†‡]")
# A link that runs over the end of a line.
_BROKEN_LINK = re.compile(r"(\S{1,3})\]\((\S{1,2000})\) \[(?=(\S{1,3}?)[^\[\]]{0,500}\]\(\2\))")


def _seen(text: str) -> str:
    """A line without the notation for links and strikes, which took no room on the page."""
    return LINK.sub(lambda link: link["words"] or link[0], text).replace("~~", "").strip() or text


def _joined_link(broken: re.Match[str]) -> str:
    """An address is broken where it has no space."""
    before, target, after = broken.groups()
    is_unspaced = before.endswith("-") or (before[-1] in "/._" and before + after in target)
    return before if is_unspaced else f"{before} "


def _mended(block: Block) -> Block:
    """With one link or one strike, where each line had its own."""
    text = _BROKEN_LINK.sub(_joined_link, block.text).replace("~~ ~~", " ")
    text = LINK.sub(lambda link: link["words"] if _is_bare(link) else link[0], text)
    return block._replace(text=text)


def _is_bare(link: re.Match[str]) -> bool:
    return link["target"] is not None and link["words"] == link["target"]


def _without_repeated_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A table that goes on in the next page repeats its head there: a bold line of cells."""
    heads: set[str] = set()
    kept = []
    for page in pages:
        kept.append(page[1:] if page and page[0].text in heads else page)
        heads = {line.text for line in page if line.is_bold and "\t" in line.text}
    return kept


def _without_notes(pages: list[list[Line]]) -> tuple[list[list[Line]], list[Block]]:
    """A footnote, in small type after a raised mark, would cut a paragraph that goes past it."""
    sizes = [line.size for page in pages for line in page]
    usual = median(sizes or [0])
    bodies: list[list[Line]] = []
    notes: list[list[str]] = []
    for page in pages:
        bodies.append([])
        is_in_note = False
        for line in page:
            is_small = line.size < 0.95 * usual
            if is_small and _NOTE_MARK.match(line.text) and line.height < line.depth:
                notes.append([])
                is_in_note = True
            is_in_note = is_in_note and is_small
            if is_in_note:
                notes[-1].append(line.text)
            else:
                bodies[-1].append(line)
    return bodies, [joined(note, MARGIN) for note in notes]


def _is_indented(run: list[Line], line: Line) -> bool:
    """As the first line of a paragraph. The second line of a list's item may be indented too."""
    indent = (line.left - run[-1].left) / line.size
    return len(run) > 1 and 0.8 < indent < 5 and run[-1].text.endswith(".")


def _differ_in_type(line: Line, after: Line) -> bool:
    if line.stands_alone or after.stands_alone:
        return True
    small, large = sorted((line.size, after.size))
    is_other_type = large > _LARGER * small or line.is_bold != after.is_bold
    return is_other_type and not _seen(after.text)[0].islower()


def paragraphs(pages: list[list[Line]]) -> list[Block]:
    """A paragraph may go on in the next page or column. The footnotes come last."""
    pages, notes = _without_notes(_without_repeated_heads(pages))
    width = wrap_width([[_seen(line.text) for line in page] for page in pages])
    steps = Counter(
        round(line.height - after.height)
        for page in pages
        for line, after in pairwise(page)
        if _seen(after.text)[0].islower() and line.height > after.height
    )
    pitch = max(steps, key=steps.__getitem__, default=0)
    runs: list[list[Line]] = []
    for page in pages:
        for line in page:
            last = runs[-1][-1] if runs else None
            if last is None or _differ_in_type(last, line):
                is_apart = True
            elif line is page[0] or line.height > last.height + line.size:
                is_full = width is not None and len(_seen(last.text)) > _FULL * width
                is_open = is_full and not last.text.endswith(".")
                is_apart = not (is_open or _seen(line.text)[0].islower())
            else:
                has_gap = 0 < _GAP * pitch < last.height - line.height
                is_apart = has_gap or _is_indented(runs[-1], line)
            if is_apart:
                runs.append([])
            runs[-1].append(line)
    has_gaps = len(runs) > 2 * len(pages)
    texts = ([one_line(line.text) for line in run] for run in runs)
    blocks = [block for run in texts for block in paragraphs_of(run, width, not has_gaps, _seen)]
    return [*map(_mended, blocks + notes)]
