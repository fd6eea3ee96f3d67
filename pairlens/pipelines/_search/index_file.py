"""An index as plain data, and that as a file. docs/search.md describes the format."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pairlens._lexicon.tables import tables_hash
from pairlens._models import model_file
from pairlens._models.archive import LARGEST, write_archive
from pairlens._models.description import Locate
from pairlens._models.rating import Rater
from pairlens._runtime.checks import MOST_CHARACTERS, require, require_array
from pairlens._runtime.errors import InputError
from pairlens._runtime.version import __version__
from pairlens._text.cleaning import clean
from pairlens._text.stored import Store
from pairlens.ensemble._description import Arrays
from pairlens.features._own_vectors import VectorsPath
from pairlens.features._records import SEPARATOR
from pairlens.pipelines._search.collection import Collection, cleaned_texts, collect, sketch_width
from pairlens.pipelines._search.contents import Contents
from pairlens.pipelines._search.sketches import Sketches

FORMAT_VERSION = 1
_SKETCH_ARRAYS = ("vectors", "offsets", "keys", "weights")


class Settings(NamedTuple):
    """What an index keeps beside its model and its contents."""

    shortlist: int  # unless a query says otherwise
    next_id: int  # above every whole number that has been an id
    has_ids: bool  # whether the ids may be other than the rows


class Saved(NamedTuple):
    rater: Rater
    contents: Contents
    settings: Settings


def pack(contents: Contents) -> Arrays:
    """Nothing is kept of removed texts. Strings are JSON, as an array of bytes."""
    collection, numbers = contents.merged()
    strings, analysis = collection.store.to_arrays()
    listed = {"ids": contents.ids.tolist(), "texts": collection.texts, "strings": strings}
    return {
        "lists": np.frombuffer(json.dumps(listed).encode(), np.uint8),
        "numbers": numbers,
        **{f"analysis/{name}": array for name, array in analysis.items()},
        **{f"sketches/{name}": getattr(collection.sketches, name) for name in _SKETCH_ARRAYS},
    }


def _sketches(arrays: Arrays, count: int, width: int) -> Sketches:
    vectors, offsets, keys, weights = (arrays[f"sketches/{name}"] for name in _SKETCH_ARRAYS)
    require_array(vectors, np.int8, (count, width), "the sketches' vectors")
    require_array(offsets, np.int64, (count + 1,), "the sketches' offsets")
    require(
        offsets[0] == 0 and (offsets[1:] >= offsets[:-1]).all(), "the sketches are out of order"
    )
    require_array(keys, np.uint32, (offsets[-1],), "the sketches' keys")
    require_array(weights, np.float32, keys.shape, "the sketches' weights")
    return Sketches.of(vectors, offsets, keys, weights)


def analysis_stamp() -> dict[str, str]:
    """Names all that the stored analysis and sketches of an index depend on."""
    return {"pairlens": __version__, "tables": tables_hash()}


def unpack(arrays: Arrays, rater: Rater, stamp: Any) -> Contents:
    """The inverse of `pack`. If `stamp` is not today's, the texts are analysed again.

    Raises ValueError unless all that compiled code will read is sound.
    """
    listed = json.loads(arrays["lists"].tobytes())
    numbers, fields = arrays["numbers"], rater.reader.fields
    ids, texts = listed["ids"], listed["texts"]
    require(type(ids) is type(texts) is list, "it has no lists of ids and texts")
    require(set(map(type, ids)) <= {str, int} and len(set(ids)) == len(ids), "its ids are odd")
    for text in texts:
        is_text = type(text) is str and len(text) <= MOST_CHARACTERS and bool(clean(text).strip())
        require(
            is_text and (not fields or text.count(SEPARATOR) == len(fields) - 1), "a text is odd"
        )
    require(len(set(texts)) == len(texts), "it has a text twice")
    require_array(numbers, np.int64, (len(ids),), "the rows")
    used = np.unique(numbers[numbers != -1])
    require(np.array_equal(used, np.arange(len(texts))), "its rows and its texts do not fit")
    if stamp != analysis_stamp():
        return Contents.of(collect(texts, rater, "candidates")[0], numbers, ids)
    analysis = {name.removeprefix("analysis/"): array for name, array in arrays.items()}
    store = Store.from_arrays(cleaned_texts(texts), listed["strings"], analysis)
    sketches = _sketches(arrays, len(texts), sketch_width(rater.reader))
    return Contents.of(Collection(texts, store, sketches), numbers, ids)


def write_index(index: Saved, path: str | os.PathLike[str]) -> None:
    """The model goes into the file, since a later release may ship another under its name."""
    arrays: Arrays = {}
    try:
        model = model_file.describe_for_file(index.rater.model, "model/", arrays)
    except InputError:
        raise InputError(
            "An index file holds no code, but this model has a feature, member or pipeline of "
            "your own. Store the index with pickle or joblib.dump."
        ) from None
    arrays |= pack(index.contents)
    if sum(array.nbytes for array in arrays.values()) > 0.99 * LARGEST:
        raise InputError(f"An index file holds {LARGEST / 1e9:g} GB at most. Split the index.")
    manifest = {
        "format": "pairlens-index",
        "format_version": FORMAT_VERSION,
        "model": model,
        "positive": index.rater.positive,
        "tables": analysis_stamp(),
        **index.settings._asdict(),
    }
    write_archive(path, manifest, arrays)


def read_index(path: Path, vectors: VectorsPath, n_jobs: int | None) -> Saved:
    """The file is not trusted. `vectors` says where its model's own word vectors are now."""

    def rebuild(manifest: Mapping[str, Any], arrays: Arrays, locate: Locate) -> Saved:
        model = model_file.rebuild_from_file(manifest["model"], arrays, locate, "model/")
        rater = Rater(model, manifest["positive"], n_jobs)
        settings = Settings._make(manifest[name] for name in Settings._fields)
        is_sound = list(map(type, settings)) == [int, int, bool] and settings.shortlist > 0
        require(is_sound, "its settings are not ours")
        contents = unpack(arrays, rater, manifest["tables"])
        is_free = all(isinstance(own, str) or own < settings.next_id for own in contents.ids)
        require(is_free, "its next id is taken")
        return Saved(rater, contents, settings)

    kind = model_file.FileKind("index", FORMAT_VERSION, "Index.save", "save")
    return model_file.read_checked(path, kind, vectors, rebuild)
