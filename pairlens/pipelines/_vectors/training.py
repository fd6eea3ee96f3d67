"""Train word vectors on a user's own texts."""

import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pairlens._io import atomic_path, check_output
from pairlens._io.paths import PathLike
from pairlens._io.texts import check_markup
from pairlens._lexicon.closed_classes import MODAL, NEGATION, SENSES
from pairlens._lexicon.cues import STOP_WORDS
from pairlens._lexicon.frequency import sif_weights
from pairlens._lexicon.vector_file import write_vectors
from pairlens._lexicon.vector_formats import WIDEST
from pairlens._lexicon.word_types import word_types
from pairlens._models.cosines import first_direction
from pairlens._runtime.checks import as_count
from pairlens._runtime.errors import InputError, InputTypeError, MissingExtraError
from pairlens._runtime.file_arguments import check_arguments
from pairlens._runtime.parallel import worker_count
from pairlens._runtime.progress import stage
from pairlens._text.phrases import LONGEST, find_phrases
from pairlens.pipelines._vectors.corpus import corpus_files, paragraphs

_FEWEST_WORDS = 50  # different ones
_BACKGROUND = 20_000  # paragraphs that the SIF component is found in


def train_vectors(
    corpus: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    phrases: bool = False,
    dimensions: int = 300,
    epochs: int = 3,
    min_count: int = 5,
    encoding: str | None = None,
    markup: str | None = None,
    n_jobs: int | None = None,
    random_state: int = 0,
) -> int:
    """Write skip-gram vectors, with the corpus's word frequencies and SIF component.

    It needs the extra `vectors`. Good vectors need about a million words of text.

    Parameters
    ----------
    corpus : str, path, or list of them
        Files of plain text, a paragraph a line, or folders of them. They may be compressed.
    output : str or path
        The file to write, which `vectors=` then takes.
    phrases : bool, default False
        Join terms such as "force majeure". The features then treat each as one word.
    dimensions : int, default 300
        The size of a vector.
    epochs : int, default 3
        The passes over the corpus.
    min_count : int, default 5
        How often a word must occur to get a vector.
    encoding : str, optional
        That of all the files. By default, each file's is detected.
    markup : {"html", "none"}, optional
        With "html", only the visible text is read, and a folder's web pages are read too.
    n_jobs : int, optional
        Threads. With more than one, the same seed no longer gives the same vectors.
    random_state : int, default 0
        The seed.

    Returns
    -------
    int
        The number of words that have a vector.

    Raises
    ------
    PairlensError
        If an argument or a file cannot be used, or fewer than 50 words are common enough.

    Examples
    --------
    >>> import pathlib, tempfile, pairlens
    >>> words = [first + second for first in "bcdfghjk" for second in "aeiouylr"]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     corpus, output = pathlib.Path(folder, "corpus.txt"), pathlib.Path(folder, "my.vectors")
    ...     _ = corpus.write_text((" ".join(words) + "\\n") * 5)
    ...     pairlens.train_vectors(corpus, output, dimensions=8)
    64
    """
    is_list = isinstance(corpus, Iterable) and not isinstance(corpus, str | bytes)
    sources: list[Any] = list(corpus) if is_list else [corpus]  # type: ignore[arg-type]
    for source in sources:
        check_arguments(corpus=source)
    check_arguments(output=output, phrases=phrases, encoding=encoding, markup=markup)
    check_markup(markup)
    if output is None:
        raise InputTypeError("output must be the path of the file to write, not None.")
    try:
        from gensim.models.word2vec import LineSentence, Word2Vec
    except ImportError:
        raise MissingExtraError.of("Training vectors", "vectors") from None
    dimensions = as_count("dimensions", dimensions, most=WIDEST)
    epochs, min_count = as_count("epochs", epochs), as_count("min_count", min_count)
    random_state = as_count("The seed", random_state, 0, 2**32 - 1)
    files = corpus_files(sources, markup)
    check_output(output, files)
    with atomic_path(output) as target, tempfile.TemporaryDirectory() as work:
        tokens, words = Path(work, "tokens"), Path(work, "words")
        with stage("Reading the corpus", None):
            _write_lines(tokens, (x for file in files for x in paragraphs(file, encoding, markup)))
        with stage("Counting words", None):
            joined = _learn_phrases(LineSentence(str(tokens))) if phrases else frozenset()
            _write_lines(words, (_words(line, joined) for line in LineSentence(str(tokens))))
            text = LineSentence(str(words))
            model = Word2Vec(
                sg=1,
                vector_size=dimensions,
                min_count=min_count,
                seed=random_state,
                workers=worker_count(n_jobs),
            )
            model.build_vocab(text)
        if len(model.wv) < _FEWEST_WORDS:
            raise InputError(
                f"Only {len(model.wv)} words occur {min_count} times or more. "
                "Good vectors need a million words of text; with less, keep the default ones."
            )
        with stage("Training vectors", epochs * model.corpus_count) as advance:
            model.train(_Reported(text, advance), total_examples=model.corpus_count, epochs=epochs)
        known = model.wv.index_to_key
        shares = (
            np.array([model.wv.get_vecattr(word, "count") for word in known])
            / model.corpus_total_words
        )
        entries = ((word, True, model.wv[word]) for word in known)
        with target.open("wb") as file:
            write_vectors(
                file, entries, lambda _: _component(model, text, shares), shares.tolist(), joined
            )
    return len(known)


class _Reported:
    """Lines that can be read many times, and report progress."""

    def __init__(self, lines: Iterable[list[str]], advance: Any) -> None:
        self._lines, self._advance = lines, advance

    def __iter__(self) -> Iterator[list[str]]:
        for line in self._lines:
            self._advance(1)
            yield line


def _write_lines(path: Path, lines: Iterable[list[str]]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(line) + "\n" for line in lines if line)


def _words(tokens: list[str], phrases: frozenset[str]) -> list[str]:
    """As the features see them: with phrases joined, and without punctuation."""
    for start, end in reversed(list(find_phrases(tokens, phrases)) if phrases else []):
        tokens[start:end] = ["_".join(tokens[start:end])]
    return [
        word
        for word, kept in zip(tokens, word_types(tokens)["is_word"].tolist(), strict=True)
        if kept
    ]


def _learn_phrases(lines: Iterable[list[str]]) -> frozenset[str]:
    """Words that mostly come together. Numbers, negators and modals stay words of their own."""
    from gensim.models.phrases import Phrases

    found = Phrases(
        lines, min_count=20, threshold=0.6, scoring="npmi", connector_words=frozenset({"of", "and"})
    )

    def is_term(words: list[str]) -> bool:
        plain = all(word.isalpha() for word in words) and np.isnan(word_types(words)["value"]).all()
        senses = [SENSES[word] for word in (words[0], words[-1]) if word in SENSES]
        return (
            plain
            and len(words) <= LONGEST
            and not any(sense.group in (NEGATION, MODAL) for sense in senses)
            and not {words[0], words[-1]} & STOP_WORDS
        )

    return frozenset(phrase for phrase in found.export_phrases() if is_term(phrase.split("_")))


def _component(model: Any, lines: Iterable[list[str]], shares: np.ndarray) -> np.ndarray:
    draw, weights, sums = random.Random(0), sif_weights(shares), []
    for line in lines:
        if draw.random() * model.corpus_count < _BACKGROUND:
            rows = [model.wv.key_to_index[word] for word in line if word in model.wv.key_to_index]
            sums.append(weights[rows] @ model.wv.vectors[rows])
    return first_direction(np.array(sums))
