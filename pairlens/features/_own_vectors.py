"""A user's word vectors: converted once, then found by their digest."""

import hashlib
import logging
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from pairlens._lexicon.frequency import SIF_A, load_frequencies
from pairlens._lexicon.vector_file import MAGIC, VectorFile, write_vectors
from pairlens._lexicon.vector_formats import read_entries
from pairlens._runtime.compression import open_unpacked
from pairlens._runtime.errors import FileAccessError, InputError, InputTypeError, MissingFileError
from pairlens._runtime.folders import cache_folder
from pairlens._runtime.progress import stage
from pairlens._text.cleaning import clean

VectorsPath = str | os.PathLike[str] | None


@dataclass(frozen=True)
class OwnVectors:
    """Where a user's vectors are, and which ones they must be."""

    path: str
    digest: str

    def open(self) -> VectorFile:
        return _verified(self)


@lru_cache(maxsize=4)
def _verified(wanted: OwnVectors) -> VectorFile:
    found = _open(wanted.path)
    if found.digest != wanted.digest:
        raise InputError(f"{wanted.path} holds other vectors than the model was trained with.")
    return found


def own_vectors(path: VectorsPath) -> OwnVectors | None:
    """None stands for the default vectors."""
    if path is None:
        return None
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"vectors must be the path of a file, not a {type(path).__name__}.")
    where = os.path.abspath(os.path.expanduser(path))
    return OwnVectors(where, _open(where).digest)


def _open(path: str) -> VectorFile:
    if not os.path.isfile(path):
        raise MissingFileError(f"There is no vector file {path}. Name one with --vectors.")
    status = os.stat(path)
    try:
        return _open_version(Path(path), status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise FileAccessError(
            f"Cannot use the vectors {path}: {error}. They are converted into {cache_folder()}; "
            "set PAIRLENS_CACHE to use another folder."
        ) from error


@lru_cache(maxsize=4)
def _open_version(path: Path, size: int, changed: int) -> VectorFile:
    with path.open("rb") as file:
        if file.read(len(MAGIC)) == MAGIC:
            return VectorFile(path)
    name = hashlib.sha256(repr((str(path.resolve()), size, changed)).encode()).hexdigest()[:16]
    converted = cache_folder() / f"{name}.vectors"
    if not converted.exists():
        logging.getLogger("pairlens").info("Converting %s, once, into %s.", path, converted)
        converted.parent.mkdir(parents=True, exist_ok=True)
        with (
            stage("Converting vectors", None),
            tempfile.TemporaryDirectory(dir=converted.parent) as work,
        ):
            _convert(path, Path(work, name))
            Path(work, name).replace(converted)
    return VectorFile(converted)


def _convert(source: Path, target: Path) -> None:
    """Without a corpus, SIF's component is the vector that English word frequencies expect."""
    shares, expected = load_frequencies(), {}

    def entries() -> Iterator[tuple[str, bool, np.ndarray]]:
        for word, vector in read_entries(source):
            plain = clean(word).lower()
            if shares.get(plain, 0) > 1e-6 and (plain == word or plain not in expected):
                expected[plain] = vector * (shares[plain] * SIF_A / (SIF_A + shares[plain]))
            yield plain, plain == word, vector

    def component(width: int) -> np.ndarray:
        total = sum(expected.values(), np.zeros(width))
        # Models know this file by its digest, so it must not depend on how BLAS rounds a norm.
        return total / (math.hypot(*total) or 1)

    with open_unpacked(source) as packed, target.open("wb") as file:
        if (start := packed.read(len(MAGIC))) == MAGIC:  # our own, compressed
            file.write(start)
            shutil.copyfileobj(packed, file)
        else:
            write_vectors(file, entries(), component)
