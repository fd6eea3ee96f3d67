"""Find the paragraphs that passed to another section or list, which changes what they apply to."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from pairlens._io.documents.lines import BODY
from pairlens._meaning.flags import Flag
from pairlens.pipelines._diff.outline import INFERRED, Outline, Place
from pairlens.pipelines._diff.pairing import Group
from pairlens.pipelines._diff.version import Version

Path = tuple[str, ...]  # the keys of a paragraph's sections, the nearest first


def _shared_levels(
    old: Version, new: Version, groups: Sequence[Group]
) -> tuple[list[int | None], list[int | None]]:
    """The levels of the headings, where a heading in one version is one in the other too.

    A PDF marks no headings, and its outline must not differ from that of its docx for that reason.
    """
    old_levels, new_levels = [*old.levels], [*new.levels]
    for group in filter(all, groups):
        i, j = group.old[0], group.new[0]
        known = [level for level in (old_levels[i], new_levels[j]) if level is not None]
        # What only one version cuts off from a paragraph is no heading, whatever it looks like.
        is_recut = len(group.old) != len(group.new)
        for levels, members in ((old_levels, group.old), (new_levels, group.new)):
            for k in members[1:]:
                levels[k] = None if levels[k] == INFERRED else levels[k]
        is_in_body = old.blocks[i].role == new.blocks[j].role == BODY
        if not is_in_body or (is_recut and known == [INFERRED] and not old.markers[i].label):
            old_levels[i] = new_levels[j] = None
        elif known and (len(known) == 1 or INFERRED in known):
            old_levels[i] = new_levels[j] = min(known)
    return old_levels, new_levels


class Sections:
    """The outlines of two versions whose paragraphs are paired.

    Attributes
    ----------
    groups : those given, but with each copy of a repeated paragraph paired within its section.
    """

    def __init__(self, old: Version, new: Version, groups: Sequence[Group]) -> None:
        self._old, self._new = old, new
        old_levels, new_levels = _shared_levels(old, new, groups)
        self._old_outline = Outline(old.blocks, old.markers, old_levels)
        self._new_outline = Outline(new.blocks, new.markers, new_levels)
        self._take(groups)
        self._take(self._with_copies_in_their_sections())

    def _take(self, groups: Sequence[Group]) -> None:
        self.groups = groups
        self._new_of = {i: group.new for group in groups if group.new for i in group.old}
        self._is_paired = {j for group in groups if group.old for j in group.new}

    def _old_sections(self, i: int) -> list[int]:
        """Those that both versions have, the nearest first. The others are reported themselves."""
        return [k for k in self._old_outline.ancestors(i) if k in self._new_of]

    def _new_sections(self, j: int) -> list[int]:
        return [k for k in self._new_outline.ancestors(j) if k in self._is_paired]

    def _old_path(self, i: int) -> Path:
        """In the words of the new version, so that a reworded heading is still the same one."""
        return tuple(self._new.keys[self._new_of[k][0]] for k in self._old_sections(i))

    def _new_path(self, j: int) -> Path:
        return tuple(self._new.keys[k] for k in self._new_sections(j))

    def _with_copies_in_their_sections(self) -> list[Group]:
        """Pairing takes equal paragraphs in their order, which is wrong if sections swapped."""
        groups = []
        copies: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for group in self.groups:
            keys = {
                *(self._old.keys[i] for i in group.old),
                *(self._new.keys[j] for j in group.new),
            }
            is_settled = all(group) and self._old_path(group.old[0]) == self._new_path(group.new[0])
            if is_settled or len(keys) > 1 or max(map(len, group)) > 1:
                groups.append(group)
            else:
                old_copies, new_copies = copies[keys.pop()]
                old_copies += group.old
                new_copies += group.new
        for old_copies, new_copies in copies.values():
            groups += self._paired_copies(old_copies, new_copies)
        return groups

    def _paired_copies(self, old_copies: list[int], new_copies: list[int]) -> list[Group]:
        """First those with the same path. The rest keep the order in which they were paired."""
        waiting: dict[Path, deque[int]] = defaultdict(deque)
        for j in new_copies:
            waiting[self._new_path(j)].append(j)
        partners = {}
        for i in old_copies:
            if same_path := waiting[self._old_path(i)]:
                partners[i] = same_path.popleft()
        taken = {*partners.values()}
        rest = deque(j for j in new_copies if j not in taken)
        groups = []
        for i in old_copies:
            if i not in partners and rest:
                partners[i] = rest.popleft()
            partner = range(partners[i], partners[i] + 1) if i in partners else range(0)
            groups.append(Group(range(i, i + 1), partner))
        return groups + [Group(range(0), range(j, j + 1)) for j in rest]

    def places(self, group: Group) -> tuple[Place, Place]:
        """In the old version and in the new one."""
        before = self._old_outline.places[group.old[0]] if group.old else Place()
        after = self._new_outline.places[group.new[0]] if group.new else Place()
        return before, after

    def flags(self, moved: set[Group]) -> dict[Group, list[Flag]]:
        """One for each paragraph that went to another list or section."""
        paired = [*filter(all, self.groups)]
        # How many paragraphs went from each old section to each new one.
        flows: dict[int | None, Counter[int | None]] = defaultdict(Counter)
        for group in paired:
            old_parent = self._old_outline.parents[group.old[0]]
            flows[old_parent][self._new_outline.parents[group.new[0]]] += 1
        successors = {parent: flow.most_common(1)[0][0] for parent, flow in flows.items()}
        flags = {}
        for group in paired:
            i, j = group.old[0], group.new[0]
            if self._left_its_list(i, j):
                lead_ins = self._old.lead_ins[i], self._new.lead_ins[j]
                flags[group] = [self._flag("list", *lead_ins)]
            elif self._left_its_section(i, j, group in moved, successors):
                parents = self._old_outline.parents[i], self._new_outline.parents[j]
                flags[group] = [self._flag("section", *parents)]
        return flags

    def _left_its_list(self, i: int, j: int) -> bool:
        """As from "You may:" to "You may not:". A lead-in that was removed is reported itself."""
        before, after = self._old.lead_ins[i], self._new.lead_ins[j]
        if before is None or after is None or before not in self._new_of:
            return False
        return after not in self._new_of[before] and self._old.keys[before] != self._new.keys[after]

    def _left_its_section(
        self, i: int, j: int, is_moved: bool, successors: dict[int | None, int | None]
    ) -> bool:
        """`successors` say where most paragraphs of each old section are now."""
        if self._old.blocks[i].role != BODY or self._new.blocks[j].role != BODY:
            return False
        old_parent, new_parent = self._old_outline.parents[i], self._new_outline.parents[j]
        before, after = self._old_sections(i), self._new_sections(j)
        if before and after and not self._old.keys[before[0]] and not self._new.keys[after[0]]:
            # A heading such as "Schedule 2" is only a number, so its paragraphs tell which it is.
            return successors[old_parent] != new_parent
        if self._old_path(i) == self._new_path(j):
            return False
        if before and after and after[0] in self._new_of[before[0]]:
            return False  # it stayed in its section, which went elsewhere as a whole
        place = self._old_outline.places[i]
        if place.is_heading and not (before and after):
            return False  # a whole section rose to the top, or came under a title
        if is_moved or not (place.is_heading or place.is_numbered):
            return True
        return not self._is_regraded(old_parent, new_parent)

    def _is_regraded(self, old_parent: int | None, new_parent: int | None) -> bool:
        """Whether one of two sections holds the other, as when clause 2.1 becomes 3 in place."""
        if old_parent is not None and old_parent not in self._new_of:
            return False
        if new_parent is not None and new_parent not in self._is_paired:
            return False
        if old_parent is None or new_parent is None:
            return True
        went_down = self._new_of[old_parent][0] in self._new_sections(new_parent)
        went_up = any(new_parent in self._new_of[k] for k in self._old_sections(old_parent))
        return went_down or went_up

    def _flag(self, kind: str, before: int | None, after: int | None) -> Flag:
        a = "" if before is None else self._old.blocks[before].text
        b = "" if after is None else self._new.blocks[after].text
        return Flag(kind, a, b, (), ())
