"""One version of a document, with what is read from each of its paragraphs."""

from collections.abc import Sequence

from pairlens._io.documents.lines import Block
from pairlens._io.documents.notation import STRUCK
from pairlens.pipelines._diff.numbering import find_markers
from pairlens.pipelines._diff.outline import heading_levels
from pairlens.pipelines._diff.wording import Wording, key_of, plain_wording

_BETWEEN = "\n\n"  # the parts of a split or a join


class Version:
    """Each list has one entry for each of the `blocks`."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks, self.markers = blocks, find_markers(blocks)
        self.keys = [key_of(self.wording(range(k, k + 1)).text) for k in range(len(blocks))]
        self.levels = heading_levels(blocks, self.markers)
        self.is_heading = [level is not None for level in self.levels]
        #: For an item of a list, the paragraph that leads into that list with a colon.
        self.lead_ins: list[int | None] = []
        lead_in = None
        for place, (block, marker) in enumerate(zip(blocks, self.markers, strict=True)):
            is_item = block.is_item or marker.label.startswith("(")
            self.lead_ins.append(lead_in if is_item else None)
            if not is_item:
                lead_in = place if block.text.endswith(":") else None

    def text(self, members: range) -> str | None:
        return _BETWEEN.join(self.blocks[k].text for k in members) if members else None

    def wording(self, members: range) -> Wording:
        """Of `text(members)`, without its clause numbers and the words that are struck through."""
        dropped, start = [], 0
        for k in members:
            block, marker = self.blocks[k], self.markers[k]
            if marker.end:
                dropped.append((start, start + marker.end))
            if not block.is_literal:
                struck = STRUCK.finditer(block.text)
                dropped += [(start + words.start(), start + words.end()) for words in struck]
            start += len(block.text) + len(_BETWEEN)
        return plain_wording(self.text(members) or "", dropped)
