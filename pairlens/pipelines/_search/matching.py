"""The best candidates for each query, from an index that can change."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from pairlens._io import check_output
from pairlens._models.description import pack_model, unpack_model
from pairlens._models.loading import is_shipped
from pairlens._models.rating import Rater
from pairlens._pickling import Pickled, public
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError, InputTypeError, MissingFileError
from pairlens._runtime.parallel import worker_count
from pairlens.features._own_vectors import VectorsPath
from pairlens.pipelines._search import duplicates
from pairlens.pipelines._search.collection import collect
from pairlens.pipelines._search.contents import Contents
from pairlens.pipelines._search.ids import Id, UnknownIdError, as_ids, new_ids
from pairlens.pipelines._search.index_file import (
    Saved,
    Settings,
    analysis_stamp,
    pack,
    read_index,
    unpack,
    write_index,
)
from pairlens.pipelines._search.matches import Match, Matches
from pairlens.pipelines._search.ranking import Found, Ranking

# Sketches rank texts much as the shipped similarity does. Any other model gets more to choose from.
_SHIPPED_SHORTLIST, _OTHER_SHORTLIST, _RECORD_SHORTLIST = 16, 64, 8
_SCORED_WHOLE = 64  # by default, a collection of so few texts needs no shortlist


def _as_path(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be a string or a path, not {path!r:.40}.")
    return Path(os.fsdecode(path))


def _after(ids: Sequence[Id], least: int) -> int:
    """The next id to hand out."""
    return max([least, *(own + 1 for own in ids if isinstance(own, int))])


@public()
class Index(Pickled):
    """A collection of candidates, analysed once, to be asked many times and changed at any time.

    After any changes, it answers as a new index of its present candidates would. Several threads
    may ask and change it at once: a query sees each change whole or not at all, and never waits.

    Parameters
    ----------
    candidates : list, array or Series of texts
        For a model with `fields`, a table of records or a list of dicts. It may be empty.
    ids : list of str or int, optional
        A distinct id for each candidate. By default, 0, 1, 2 and so on.
    model : estimator, str or path, default="similarity"
        A fitted estimator or pipeline, a model file, or a shipped model's or a baseline's name.
    positive : label, optional
        A classifier's score is the probability of this class. By default, the one that means yes.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Attributes
    ----------
    ids : list
        The id of each candidate, in the order in which they were added.
    candidates : list
        The candidates, in the same order. A blank one is the empty text.

    Examples
    --------
    >>> faq = Index(["How do I reset my password?", "When does the shop open?"], ids=["a", "b"])
    >>> faq.match(["What time do you open?"], top=1)[0][0].candidate
    'When does the shop open?'
    >>> faq.add(["Refund 30 euros."], ids=["c"])
    ['c']
    >>> faq.find("refund thirty euros").candidate_id, faq.find("Refund 300 euros.")
    ('c', None)
    >>> faq.remove(["a"])
    >>> len(faq), "a" in faq, faq.ids
    (2, False, ['b', 'c'])
    """

    def __init__(
        self,
        candidates: Any,
        *,
        ids: Any = None,
        model: Any = "similarity",
        positive: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        rater = Rater(model, positive, n_jobs)
        rows = rater.reader.texts(candidates, "candidates")
        own: Sequence[Id] = range(len(rows)) if ids is None else new_ids(ids, len(rows), ())
        shortlist = _RECORD_SHORTLIST if rater.reader.fields else _OTHER_SHORTLIST
        shortlist = _SHIPPED_SHORTLIST if is_shipped(rater.model, "similarity") else shortlist
        contents = Contents.of(*collect(rows, rater, "candidates"), own)
        self._start(Saved(rater, contents, Settings(shortlist, _after(own, 0), ids is not None)))

    def _start(self, state: Saved) -> None:
        #: It is replaced whole and never changed, so a query that reads it once needs no lock.
        self._state, self._changing = state, threading.Lock()
        # Rows move when others are removed. Their serial numbers stay, and are in order.
        self._serials = np.arange(len(state.contents.ids))
        self._serial_of = dict(zip(state.contents.ids, self._serials.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self._state.contents.ids)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str | int | np.integer) and id in self._serial_of

    def __repr__(self) -> str:
        return f"<pairlens index of {len(self):,} candidates>"

    @property
    def ids(self) -> list[Id]:
        return self._state.contents.ids.tolist()

    @property
    def candidates(self) -> list[Any]:
        rater, contents, _ = self._state
        return list(map(rater.reader.shown, contents.texts(contents.numbers)))

    def add(self, texts: Any, *, ids: Any = None) -> list[Id]:
        """Add candidates after those that are there. If one is refused, none is added.

        Parameters
        ----------
        texts : list, array or Series of texts, or records
        ids : list of str or int, optional
            A new id for each. By default they count on from the highest that the index has had.

        Returns
        -------
        list
            Their ids.

        Examples
        --------
        >>> Index(["It rains."]).add(["It snows.", "It hails."])
        [1, 2]
        """
        rows = self._state.rater.reader.texts(texts, "texts")
        with self._changing:
            rater, contents, settings = self._state
            counted = range(settings.next_id, settings.next_id + len(rows))
            own = new_ids(counted if ids is None else ids, len(rows), self._serial_of)
            known = np.array(list(map(contents.number, rows)), np.int64)
            unknown = [row if number < 0 else "" for row, number in zip(rows, known, strict=True)]
            contents = contents.added(known, *collect(unknown, rater, "texts"), own)
            serials = np.arange(len(rows)) + self._serials[-1:].sum() + 1
            settings = settings._replace(
                next_id=_after(own, settings.next_id), has_ids=settings.has_ids or ids is not None
            )
            self._state = Saved(rater, contents, settings)
            self._serials = np.concatenate([self._serials, serials])
            self._serial_of.update(zip(own, serials.tolist(), strict=True))
        return own

    def remove(self, ids: Any) -> None:
        """Remove candidates. The rows of later ones move up, and their ids stay.

        Parameters
        ----------
        ids : list or set of str or int

        Raises
        ------
        PairlensError
            If an id is not in the index. It is also a KeyError, and nothing is removed.

        Examples
        --------
        >>> index = Index(["It rains.", "It snows."])
        >>> index.remove([0])
        >>> index.ids, index.candidates
        ([1], ['It snows.'])
        """
        own = list(dict.fromkeys(as_ids(ids, ordered=False)))
        with self._changing:
            if unknown := [item for item in own if item not in self._serial_of]:
                raise UnknownIdError(f"The index has no id {unknown[0]!r:.40}. See its `ids`.")
            rater, contents, settings = self._state
            rows = np.searchsorted(self._serials, [self._serial_of[item] for item in own])
            settings = settings._replace(has_ids=settings.has_ids or bool(own))
            self._state = Saved(rater, contents.removed(rows), settings)
            self._serials = np.delete(self._serials, rows)
            for item in own:
                del self._serial_of[item]

    def match(
        self,
        queries: Any,
        *,
        top: int = 5,
        min_score: float | None = None,
        shortlist: int | None = None,
        one_to_one: bool = False,
    ) -> Matches:
        """Find the best candidates for each query.

        Parameters
        ----------
        queries, top, min_score, shortlist, one_to_one
            As for `pairlens.match`.

        Returns
        -------
        Matches

        Examples
        --------
        >>> Index(["It rains.", "A dog runs."]).match(["A dog is running."])[0][0].candidate_row
        1
        """
        state = rater, contents, settings = self._state
        top = as_count("top", top)
        usual = _SCORED_WHOLE if contents.size <= _SCORED_WHOLE else settings.shortlist
        count = usual if shortlist is None else as_count("shortlist", shortlist)
        least = -np.inf if min_score is None else rater.check_score("min_score", min_score)
        if not isinstance(one_to_one, bool | np.bool_):
            raise InputTypeError(f"one_to_one must be True or False, not {one_to_one!r:.40}.")
        texts = rater.reader.texts(queries, "queries")
        asked, numbers = collect(texts, rater, "queries")
        if one_to_one:
            by_row = Ranking(rater, contents, asked, count).partners(numbers, least)
        else:
            best = [*Ranking(rater, contents, asked, max(count, 2 * top)).best(top, least), []]
            by_row = [best[number] for number in numbers.tolist()]  # a blank's number is -1
        shown = list(map(rater.reader.shown, texts))
        found = [
            [_match(state, shown[row], row, rank, one) for rank, one in enumerate(own, 1)]
            for row, own in enumerate(by_row)
        ]
        return Matches(shown, found, list(rater.reader.fields), settings.has_ids)

    def find(
        self,
        text: Any,
        *,
        threshold: float | None = None,
        keep_apart: str | Sequence[str] = "all",
        unsure: str | None = None,
        shortlist: int = duplicates.SHORTLIST,
    ) -> Match | None:
        """Look a text up as a cache would: find the candidate that `dedupe` would merge it with.

        That is its exact copy, or else the best candidate that reaches the threshold and is shown
        to mean the same. As in `dedupe`, the model and the flags see the candidate as a.

        Parameters
        ----------
        text : str
            For a model with `fields`, a record as a dict.
        threshold, keep_apart, unsure, shortlist
            As for `dedupe`. A candidate that `dedupe` would name for review is not found.

        Returns
        -------
        Match or None
            A blank text finds nothing.

        Examples
        --------
        >>> cache = Index(["Cancel order 1207."], ids=["answer-1"])
        >>> cache.find("cancel order 1207").candidate_id, cache.find("Cancel order 1702.")
        ('answer-1', None)
        """
        state = rater, contents, _ = self._state
        least, policy = rater.threshold(threshold), rater.policy(keep_apart, unsure)
        count, query = as_count("shortlist", shortlist), rater.reader.text(text, "The text")
        asked, _ = collect([query], rater, "queries")
        found = asked.texts and Ranking(rater, contents, asked, count).duplicate(least, policy)
        return _match(state, rater.reader.shown(query), 0, 1, found) if found else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the index, with its model, to a file that every later version of pairlens opens.

        The file is replaced whole or not at all. It holds no code, so a model with your own
        features, members or pipeline is refused: pickle such an index.

        Parameters
        ----------
        path : str or path

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Index(["It rains."], ids=["a"]).save(pathlib.Path(folder, "faq.index"))
        ...     Index.load(pathlib.Path(folder, "faq.index")).ids
        ['a']
        """
        state, _ = self._state, _as_path(path)
        check_output(path, state.rater.model.vector_files())
        write_index(state, path)

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *, vectors: VectorsPath = None, n_jobs: int | None = None
    ) -> Self:
        """Open a file that `save` wrote. It is checked, and no code is run.

        Its texts are analysed again only if another version of pairlens wrote it.

        Parameters
        ----------
        path : str or path
        vectors : str or path, optional
            Where the model's own word vectors are now, if they have moved.
        n_jobs : int, optional
            Threads. None is one, and -1 is one for each core.

        Returns
        -------
        Index

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Index(["It rains."], model="sif").save(pathlib.Path(folder, "faq.index"))
        ...     Index.load(pathlib.Path(folder, "faq.index"))
        <pairlens index of 1 candidates>
        """
        worker_count(n_jobs)
        if not (file := _as_path(path)).exists():
            raise MissingFileError(f"There is no index {path}. Make one with Index.save.")
        index = cls.__new__(cls)
        index._start(state := read_index(file, vectors, n_jobs))
        if vectors is not None and not state.rater.model.vector_files():
            raise InputError(
                f"The model of {path} has no word vectors of your own. Leave them out."
            )
        return index

    def _plain_attributes(self) -> dict[str, Any]:
        rater, contents, settings = self._state
        return {
            "model": pack_model(rater.model),
            "positive": rater.positive,
            "n_jobs": rater.n_jobs,
            "arrays": pack(contents),
            "settings": tuple(settings),
            "analysed_by": analysis_stamp(),
        }

    def _restore(self, attributes: dict[str, Any]) -> None:
        model = unpack_model(attributes["model"])
        rater = Rater(model, attributes["positive"], attributes["n_jobs"])
        contents = unpack(attributes["arrays"], rater, attributes["analysed_by"])
        self._start(Saved(rater, contents, Settings(*attributes["settings"])))


def _match(state: Saved, query: Any, row: int, rank: int, found: Found) -> Match:
    candidate, id = state.rater.reader.shown(found.text), state.contents.ids[found.row]
    verdict, flags = found.judgement.verdict, found.judgement.flags
    return Match(query, rank, candidate, found.score, flags, row, found.row, id, verdict)


def match(
    queries: Any,
    candidates: Any,
    *,
    model: Any = "similarity",
    top: int = 5,
    min_score: float | None = None,
    positive: Any = None,
    shortlist: int | None = None,
    one_to_one: bool = False,
    n_jobs: int | None = None,
) -> Matches:
    """Find the best candidates for each query. To ask one collection often, use `Index`.

    Parameters
    ----------
    queries, candidates : list, array or Series of texts
        The model sees the query as a and the candidate as b. A blank text matches nothing. For a
        model with `fields`, each is a table with a column for each field, or a list of dicts.
    model : estimator, str or path, default="similarity"
        A fitted estimator or pipeline, a model file, or a shipped model's or a baseline's name.
    top : int, default=5
        The most matches for a query. In a tie, the very same text comes first, then the earlier.
    min_score : float, optional
        Leave out matches below this score, so that a query may have none.
    positive : label, optional
        A classifier's score is the probability of this class. By default, the one that means yes.
    shortlist : int, optional
        How many candidates the model scores for each query; at least twice `top`. By default 16
        for the shipped similarity, 8 for records and 64 for other models; and all, of up to 64.
    one_to_one : bool, default=False
        Give each query and each candidate at most one partner, whatever `top` is. The pair with
        the best score is linked first, then the best of those that are left, and so on.
    n_jobs : int, optional
        Threads. None is one, and -1 is one for each core.

    Returns
    -------
    Matches
        For each query, a list of its `Match`es, best first. It has `to_frame()` and `to_dict()`.

    Raises
    ------
    PairlensError
        If an argument cannot be used, or a text is too long.

    Examples
    --------
    >>> candidates = ["It rains.", "A dog is running."]
    >>> found = match(["A dog runs.", "Taxes rose."], candidates, min_score=3)
    >>> [[m.candidate_row for m in own] for own in found]
    [[1], []]
    """
    index = Index(candidates, model=model, positive=positive, n_jobs=n_jobs)
    options: dict[str, Any] = {"min_score": min_score, "shortlist": shortlist}
    return index.match(queries, top=top, one_to_one=one_to_one, **options)
