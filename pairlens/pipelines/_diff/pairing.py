"""Find which paragraphs of two versions belong together.

Identical paragraphs are set aside first. Each of the others is weighed against a shortlist only,
so the time grows with the length of the documents.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pairlens._meaning.stretches import equal_runs
from pairlens.pipelines._diff.likeness import Bag, Weights, bag_of, shortlist, topic_cosine

OLD, NEW = 0, 1
# Likeness is the share of their weight that two paragraphs have in common.
_ANYWHERE = 0.5  # the likeness that pairs two paragraphs, wherever they stand
_IN_PLACE = 0.3  # the same, for those beside neighbours that are paired
_SAME_TOPIC = 0.6  # the cosine that pairs two which stand alone between such neighbours
_SHORT = 80  # characters, below which half that cosine will do, as few words share little
_PART = 0.6  # of a paragraph's weight that must be found in another, for it to be a part of that
_MOST_INSERTED = 2  # new paragraphs between two parts of one that was split
_NEARNESS = 0.1  # added to the likeness of those in place, so that they are paired first
_REACH = 3  # paragraphs from its expected place, within which one counts as in place


class Group(NamedTuple):
    """Consecutive paragraphs of each version that stand for each other. One side may be empty."""

    old: range
    new: range


class _Pairing:
    """The groups found so far, and the steps that find more."""

    def __init__(self, keys: tuple[Sequence[str], Sequence[str]]) -> None:
        self.keys = keys
        self.groups: list[Group] = []
        self.owner: list[list[Group | None]] = [[None] * len(own) for own in keys]

    def add(self, group: Group) -> None:
        self.groups.append(group)
        for owner, members in zip(self.owner, group, strict=True):
            owner[members.start : members.stop] = [group] * len(members)

    def is_free(self, side: int, place: int) -> bool:
        return 0 <= place < len(self.owner[side]) and self.owner[side][place] is None

    def are_free(self, i: int, j: int) -> bool:
        return self.is_free(OLD, i) and self.is_free(NEW, j)

    def free(self, side: int) -> list[int]:
        return [place for place, group in enumerate(self.owner[side]) if group is None]

    def pair_identical(self) -> None:
        """First those that kept their order, so that a repeated paragraph finds its own copy."""
        for i, j, size in equal_runs(*self.keys):
            for k in range(size):
                self.add(_single(i + k, j + k))
        waiting: dict[str, deque[int]] = defaultdict(deque)
        for j in self.free(NEW):
            waiting[self.keys[NEW][j]].append(j)
        for i in self.free(OLD):
            if own := waiting[self.keys[OLD][i]]:
                self.add(_single(i, own.popleft()))

    def pair_recut(self, i: int, j: int) -> None:
        """Pair the runs from `i` and `j` on, if they are one text that is cut at other places."""
        ends, ahead, side = [i + 1, j], self.keys[OLD][i] + " ", NEW
        while ahead and self.is_free(side, ends[side]):
            own = self.keys[side][ends[side]] + " "
            ends[side] += 1
            if ahead.startswith(own):
                ahead = ahead[len(own) :]
            elif own.startswith(ahead):
                ahead, side = own[len(ahead) :], 1 - side
            else:
                return
        if not ahead:
            self.add(Group(range(i, ends[OLD]), range(j, ends[NEW])))

    def in_place(self) -> dict[tuple[int, int], int]:
        """Free pairs that lie about equally far from a group or an end, and by how much not."""
        found: dict[tuple[int, int], int] = {}
        edges = [(0, 0, 1), (len(self.keys[OLD]) - 1, len(self.keys[NEW]) - 1, -1)]
        for old, new in self.groups:
            edges += [(old.stop, new.stop, 1), (old.start - 1, new.start - 1, -1)]
        for i, j, way in edges:
            if self.are_free(i, j):
                old_run, new_run = [*self.free_run(OLD, i, way)], [*self.free_run(NEW, j, way)]
                for k, own in enumerate(old_run):
                    for other in new_run[max(k - _REACH, 0) : k + _REACH + 1]:
                        off = abs(abs(other - j) - k)
                        found[own, other] = min(off, found.get((own, other), off))
        return found

    def free_run(self, side: int, place: int, way: int) -> Iterator[int]:
        while self.is_free(side, place):
            yield place
            place += way

    def is_alone(self, i: int, j: int) -> bool:
        """Whether both have the same groups before and after them."""
        old, new = self.owner
        around = old[max(i - 1, 0) : i + 2]
        return around == new[max(j - 1, 0) : j + 2] and around.count(None) == 1


def _single(i: int, j: int) -> Group:
    return Group(range(i, i + 1), range(j, j + 1))


class _Revisions:
    """Pairs the paragraphs that were edited, the most alike first."""

    def __init__(self, pairing: _Pairing, least_part: float) -> None:
        self.pairing, self.least_part = pairing, least_part
        self.bags = [{k: bag_of(pairing.keys[s][k]) for k in pairing.free(s)} for s in (OLD, NEW)]
        self.weights = Weights([bag for own in self.bags for bag in own.values()])
        self.sizes = [{k: self.weights.of(bag) for k, bag in own.items()} for own in self.bags]
        #: For each paragraph, its likeness to the best single partner.
        self.best: list[dict[int, float]] = [defaultdict(float), defaultdict(float)]

    def _share(self, side: int, place: int, whole: Bag, used: Bag) -> float:
        """How much of a paragraph is found in `whole`, beyond what other parts have `used`."""
        bag = self.bags[side][place]
        rest = Counter({own: max(whole[own] - used[own], 0) for own in bag if own in whole})
        return self.weights.of(rest & bag) / (self.sizes[side][place] or 1)

    def _grown(self, seeds: tuple[int, int], side: int) -> tuple[float, Group]:
        """A pair's likeness and group, with the neighbours on `side` that add to the likeness."""
        whole, size = self.bags[1 - side][seeds[1 - side]], self.sizes[1 - side][seeds[1 - side]]
        ends, used = [seeds[side]] * 2, self.bags[side][seeds[side]].copy()
        for end, way in ((1, 1), (0, -1)):
            for place in self.pairing.free_run(side, seeds[side] + way, way):
                skipped, best = abs(place - ends[end]) - 1, self.best[side][place]
                is_part = self._share(side, place, whole, used) >= max(self.least_part, best)
                if is_part and not (skipped and len(self.pairing.keys[side][place]) < _SHORT):
                    ends[end] = place
                    used.update(self.bags[side][place])
                elif skipped == _MOST_INSERTED or best >= _ANYWHERE:
                    break
        members = [*_single(*seeds)]
        members[side] = range(ends[0], ends[1] + 1)
        size += self.weights.of(used)
        return 2 * self.weights.shared(used, whole) / (size or 1), Group(*members)

    def _pair(self, candidates: dict[tuple[int, int], float], least: float) -> None:
        """`candidates` have what to add to their likeness, to put them in order."""
        ranks = {}
        for (i, j), nearness in candidates.items():
            shared = self.weights.shared(self.bags[OLD][i], self.bags[NEW][j])
            sizes = self.sizes[OLD][i], self.sizes[NEW][j]
            if shared > least * min(sizes):  # it could be the other's partner, or a part of it
                likeness = 2 * shared / sum(sizes)
                ranks[i, j] = likeness + nearness
                for best, place in zip(self.best, (i, j), strict=True):
                    best[place] = max(best[place], likeness)
        for pair in sorted(ranks, key=lambda pair: (-ranks[pair], pair)):
            if self.pairing.are_free(*pair):
                grown = (self._grown(pair, side) for side in (OLD, NEW))
                likeness, group = max(grown, key=lambda own: own[0])
                if likeness >= least:
                    self.pairing.add(group)

    def pair(self) -> None:
        pairing, (old, new) = self.pairing, self.bags
        found = [*shortlist(old, new), *((i, j) for j, i in shortlist(new, old))]
        candidates = dict.fromkeys(found, 0.0) | self._near()
        for i, j in sorted(candidates):
            if pairing.are_free(i, j):
                pairing.pair_recut(i, j)
        self._pair(
            {pair: n for pair, n in candidates.items() if pairing.are_free(*pair)}, _ANYWHERE
        )
        self._pair(self._near(), _IN_PLACE)

    def _near(self) -> dict[tuple[int, int], float]:
        return {pair: _NEARNESS / (1 + off) for pair, off in self.pairing.in_place().items()}


def pair_up(
    old: Sequence[str],
    new: Sequence[str],
    open_places: tuple[Sequence[bool], Sequence[bool]],
    least_part: float = _PART,
) -> list[Group]:
    """Group two versions' keys, so that each is in exactly one group.

    Two that are marked in `open_places`, such as headings, need no word in common to be paired
    when they stand alone in the same place. Nor do the only two.
    """
    pairing = _Pairing((old, new))
    pairing.pair_identical()
    if pairing.free(OLD) and pairing.free(NEW):
        _Revisions(pairing, least_part).pair()
    for i, j in pairing.in_place():
        if pairing.are_free(i, j) and pairing.is_alone(i, j) and old[i] and new[j]:
            is_open = open_places[OLD][i] and open_places[NEW][j]
            is_short = max(len(old[i]), len(new[j])) < _SHORT
            least = _SAME_TOPIC / 2 if is_short else _SAME_TOPIC
            if is_open or len(old) == len(new) == 1 or topic_cosine(old[i], new[j]) >= least:
                pairing.add(_single(i, j))
    removed = [Group(range(i, i + 1), range(0)) for i in pairing.free(OLD)]
    added = [Group(range(0), range(j, j + 1)) for j in pairing.free(NEW)]
    return pairing.groups + removed + added
