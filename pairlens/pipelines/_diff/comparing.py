"""Pair the paragraphs of two versions, judge each pair, and put them in order."""

from collections.abc import Sequence
from typing import Any

from pairlens._io.documents import text_paragraphs
from pairlens._io.documents.lines import Block
from pairlens._meaning.flags import Flag, Span
from pairlens._meaning.stretches import edited_spans
from pairlens._models.rating import Rater
from pairlens._runtime.errors import InputError, InputTypeError
from pairlens._runtime.file_arguments import check_arguments
from pairlens.pipelines._diff.exact import exact_flags, outside, sentence_flags, with_exact_flags
from pairlens.pipelines._diff.judging import find_changes
from pairlens.pipelines._diff.links import without_targets
from pairlens.pipelines._diff.numbering import Renumbering
from pairlens.pipelines._diff.order import moved_groups, reading_order
from pairlens.pipelines._diff.pairing import Group, pair_up
from pairlens.pipelines._diff.result import DocumentDiff, Paragraph
from pairlens.pipelines._diff.scoring import highest_score, paragraph_scores
from pairlens.pipelines._diff.sections import Sections
from pairlens.pipelines._diff.version import Version
from pairlens.pipelines._diff.wording import differ_in_hyphens, key_of


def _is_edited(old: Version, new: Version, group: Group) -> bool:
    """Whether paired paragraphs differ in more than their numbers and their layout."""
    old_text, new_text = old.text(group.old) or "", new.text(group.new) or ""
    has_same_keys = [old.keys[i] for i in group.old] == [new.keys[j] for j in group.new]
    # A number may start a paragraph in one version, and stand inside one in the other.
    if old_text.split() == new_text.split() or (has_same_keys and "-" not in old_text + new_text):
        return False
    a, b = old.wording(group.old).text, new.wording(group.new).text
    if not has_same_keys and key_of(a) != key_of(b):
        return True
    blocks = [*(old.blocks[i] for i in group.old), *(new.blocks[j] for j in group.new)]
    return not any(block.is_hyphenated for block in blocks) and differ_in_hyphens(a, b)


def compare_documents(
    old_blocks: Sequence[Block], new_blocks: Sequence[Block], rater: Rater, names: Sequence[str]
) -> DocumentDiff:
    """`names` are what the page calls the two versions."""
    if rater.model.fields:
        raise InputError("This model compares records, so it cannot score paragraphs.")
    old, new = Version(old_blocks), Version(new_blocks)
    sections = Sections(old, new, pair_up(old.keys, new.keys, (old.is_heading, new.is_heading)))
    groups = sections.groups
    lengths = [len(block.text) for block in old.blocks]
    flags = sections.flags(moved_groups(groups, lengths))
    # A paragraph that left its section is what moved, and not the heading that it passed.
    moved = {*flags} | moved_groups([group for group in groups if group not in flags], lengths)
    paired = [*filter(all, groups)]
    edited = {
        group: (old.wording(group.old), new.wording(group.new))
        for group in paired
        if _is_edited(old, new, group)
    }
    renumbering = Renumbering(
        (old.blocks, new.blocks),
        (old.markers, new.markers),
        [(group.old[0], group.new[0]) for group in paired],
    )
    changes = find_changes([*edited.values()], renumbering)
    doubts: dict[Group, list[Flag]] = {}
    for (group, (a, b)), found in zip(edited.items(), changes, strict=True):
        sentences = [*sentence_flags(a, b)]
        flags[group] = with_exact_flags(found.flags, sentences) + flags.get(group, [])
        doubts[group] = outside(found.doubts, sentences)
    words = {group: [*map(without_targets, versions)] for group, versions in edited.items()}
    texts = [(a.text, b.text) for a, b in words.values()]
    scores = dict(zip(edited, paragraph_scores(rater, texts), strict=True))

    for group in paired:
        old_text, new_text = old.text(group.old) or "", new.text(group.new) or ""
        if old_text != new_text and (exact := [*exact_flags(old_text, new_text)]):
            flags[group] = with_exact_flags(flags.get(group, []), exact)

    def paragraph(group: Group) -> Paragraph:
        status = "same" if all(group) else "removed" if group.old else "added"
        edits: list[list[Span]] = [[], []]
        if versions := words.get(group):
            spans = edited_spans(versions[0].text, versions[1].text)
            status = "reworded"
            edits = [
                [v.source(*span) for span in own] for v, own in zip(versions, spans, strict=True)
            ]
        before, after = sections.places(group)
        block = new.blocks[group.new[0]] if group.new else old.blocks[group.old[0]]
        return Paragraph(
            status="changed" if flags.get(group) or doubts.get(group) else status,
            old=old.text(group.old),
            new=new.text(group.new),
            moved=group in moved,
            score=scores.get(group, highest_score(rater)) if all(group) else None,
            flags=flags.get(group, []),
            heading=after.heading if group.new else before.heading,
            old_edits=edits[0],
            new_edits=edits[1],
            doubts=doubts.get(group, []),
            old_heading=before.heading,
            moved_from=before.described() if group in moved else None,
            old_parents=[*before.headings[:-1]],
            new_parents=[*after.headings[:-1]],
            old_number=before.number,
            new_number=after.number,
            renumbered=before.is_numbered and after.is_numbered and before.number != after.number,
            role=block.role,
        )

    return DocumentDiff([*map(paragraph, reading_order(groups, moved))], names)


def diff(
    old: str,
    new: str,
    *,
    model: Any = "similarity",
    positive: Any = None,
    markup: str | None = None,
) -> DocumentDiff:
    """Compare two versions of a document, and say what changed in meaning.

    Parameters
    ----------
    old, new : str
        The whole documents, as plain text or Markdown. They may be of any length.
    model : a fitted estimator, a path, or a shipped model's name
        It gives each pair of paragraphs its `score`. The status does not depend on it.
    positive : label, optional
        For a classifier, the class whose probability is the score.
    markup : {"html", "none"}, optional
        With "html", the documents are HTML, and their visible text and link targets are compared.

    Returns
    -------
    DocumentDiff

    Examples
    --------
    >>> old = "1. Rent is due prior to arrival.\\n\\n2. You may cancel within 30 days."
    >>> new = "1. You may cancel within 14 days.\\n\\n2. Rent is due before arrival."
    >>> for paragraph in diff(old, new).paragraphs:
    ...     print(paragraph.status, [(flag.kind, flag.a, flag.b) for flag in paragraph.flags])
    changed [('number', '30 days', '14 days')]
    reworded []
    """
    check_arguments(markup=markup)
    for name, text in (("old", old), ("new", new)):
        if not isinstance(text, str):
            raise InputTypeError(
                f"{name} must be the document's text as one string, not a {type(text).__name__}. "
                "Read the file first, or run `pairlens diff OLD NEW`."
            )
    blocks = [text_paragraphs(*own, markup) for own in ((old, "old"), (new, "new"))]
    return compare_documents(blocks[0], blocks[1], Rater(model, positive), ("Old", "New"))
