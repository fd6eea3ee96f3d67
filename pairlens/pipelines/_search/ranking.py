"""Score each query's shortlist, and choose its best candidates or its one partner."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pairlens._meaning.flags import Judgement
from pairlens._models.rating import Policy, Rater
from pairlens._runtime.arrays import offsets_of, row_numbers
from pairlens._runtime.progress import stage
from pairlens.features._pairs import Chunk, Pair
from pairlens.pipelines._search.collection import Collection, rows_by_text
from pairlens.pipelines._search.contents import Contents

_BLOCK_PAIRS = 20_000


class Found(NamedTuple):
    """A candidate of one query."""

    score: float
    row: int
    text: str
    judgement: Judgement


class _Block(NamedTuple):
    """Some queries with their shortlists. Query `first + i` has the pairs of `offsets[i]` on."""

    first: int
    offsets: np.ndarray
    numbers: np.ndarray  # of each pair's candidate
    pairs: list[Pair]


class Ranking:
    """Of the `asked` texts against the contents, with shortlists of `count` texts."""

    def __init__(self, rater: Rater, contents: Contents, asked: Collection, count: int) -> None:
        self._rater, self._contents, self._asked = rater, contents, asked
        self._count, self._stores = (
            max(1, min(count, contents.size)),
            [*contents.stores, asked.store],
        )

    def _blocks(self) -> Iterator[_Block]:
        queries, step = self._asked.texts, max(1, _BLOCK_PAIRS // self._count)
        of_records, n_jobs = bool(self._rater.reader.fields), self._rater.n_jobs
        with stage("Matching", len(queries)) as advance:
            for first in range(0, len(queries), step):
                some = self._asked.sketches.part(first, step)
                lists = self._contents.shortlists(some, self._count, of_records, n_jobs)
                offsets, numbers = offsets_of(list(map(len, lists))), np.concatenate(lists)
                asking = [queries[first + query] for query in row_numbers(offsets).tolist()]
                pairs = list(zip(asking, self._contents.texts(numbers), strict=True))
                yield _Block(first, offsets, numbers, pairs)
                advance(len(lists))

    def best(self, top: int, least: float) -> list[list[Found]]:
        """For each distinct query. In a tie, the very same text wins, and then the earlier row."""
        return [own for block in self._blocks() for own in self._best(block, top, least)]

    def _best(self, block: _Block, top: int, least: float) -> Iterator[list[Found]]:
        def may_be_best(chunk: Chunk, scores: np.ndarray) -> np.ndarray:
            """A chunk may hold only a part of a shortlist, so this can choose a few too many."""
            floors = np.full(len(scores), least)
            for start, end in pairwise((block.offsets - chunk.first_row).clip(0, len(scores))):
                if end - start > top:
                    floors[start:end] = max(least, np.sort(scores[start:end])[-top])
            return scores >= floors

        verdicts = self._rater.verdicts(
            block.pairs, self._stores, may_be_best, chooses_matches=False
        )
        for start, end in pairwise(block.offsets.tolist()):
            ranked = []
            for place, (score, judged) in enumerate(verdicts[start:end], start):
                if judged is not None:
                    query, text = block.pairs[place]
                    for row in self._contents.rows(block.numbers[place])[:top].tolist():
                        ranked.append((-score, text != query, row, Found(score, row, text, judged)))
            yield [entry[-1] for entry in sorted(ranked)[:top]]

    def partners(self, rows: np.ndarray, least: float) -> list[list[Found]]:
        """For each query's row, at most one candidate's row that no other has.

        `rows` holds places among the asked texts. The best pair is taken first, then the best of
        those that are left, and so on.
        """
        parts = [(np.zeros(0), np.zeros(0, bool), np.zeros(0, np.int64), np.zeros(0, np.int64))]
        for block in self._blocks():
            scores = np.array(self._rater.scores(block.pairs, self._stores))
            differs = np.array([a != b for a, b in block.pairs], bool)
            parts.append((scores, differs, block.first + row_numbers(block.offsets), block.numbers))
        scores, differs, queries, numbers = map(np.concatenate, zip(*parts, strict=True))
        first_rows = [self._contents.rows(number)[0] for number in numbers.tolist()]
        order = np.lexsort((first_rows, queries, differs, -scores))
        offsets, by_text = rows_by_text(rows, len(self._asked.texts))
        next_row, used, links = offsets[:-1].tolist(), dict[int, int](), []
        for pair in order[scores[order] >= least].tolist():
            query, number = queries.item(pair), numbers.item(pair)
            free = self._contents.rows(number)[used.get(number, 0) :]
            for row, partner in zip(
                by_text[next_row[query] : offsets[query + 1]], free, strict=False
            ):
                links.append((int(row), int(partner), pair))
                next_row[query], used[number] = next_row[query] + 1, used.get(number, 0) + 1
        chosen = np.array([pair for *_, pair in links], np.int64)
        asking = [self._asked.texts[query] for query in queries[chosen].tolist()]
        pairs: Sequence[Pair] = list(
            zip(asking, self._contents.texts(numbers[chosen]), strict=True)
        )
        found: list[list[Found]] = [[] for _ in rows]
        for (row, partner, pair), (_, text), judged in zip(
            links, pairs, self._rater.judgements(pairs, scores[chosen]), strict=True
        ):
            found[row].append(Found(scores.item(pair), partner, text, judged))
        return found

    def duplicate(self, threshold: float | None, policy: Policy) -> Found | None:
        """The candidate that `dedupe` would put the one asked text with. The model sees it as a."""
        same = self._contents.number(query := self._asked.texts[0])
        if same >= 0:
            if self._rater.holds_copies([query], policy)[0]:
                return None
            score = self._rater.scores([(query, query)], self._stores)[0]
            return Found(score, self._contents.rows(same).item(0), query, Judgement("same"))
        (block,) = self._blocks()
        pairs, choose = [(b, a) for a, b in block.pairs], self._rater.reaching(threshold)
        fits = [
            Found(score, self._contents.rows(number).item(0), text, judged)
            for number, (text, _), (score, judged) in zip(
                block.numbers, pairs, self._rater.verdicts(pairs, self._stores, choose), strict=True
            )
            if judged is not None and policy.merges(judged)
        ]
        return min(fits, key=lambda own: (-own.score, own.row), default=None)
