"""Compile everything ahead of time, for images and for continuous integration."""

from pathlib import Path

import numpy as np

from pairlens._models.loading import as_model
from pairlens._runtime.assignment import match_greedily
from pairlens._runtime.compiling import compile_all
from pairlens._runtime.errors import FileAccessError
from pairlens._runtime.folders import code_folder
from pairlens.ensemble._support_vectors import TILE, SupportVectors
from pairlens.features._extractor import REHEARSAL, Extractor
from pairlens.features._registry import FAMILIES, select
from pairlens.features._word_keys import difference_keys
from pairlens.pipelines._search.matching import Index


def _rehearsal() -> None:
    extractor = Extractor(select([name for name in FAMILIES if name != "encoder"]))
    extractor.table(batch := extractor.batch(REHEARSAL), REHEARSAL)
    difference_keys(batch)
    for name in ("similarity", "entailment"):
        as_model(name).outputs(REHEARSAL.pairs)
    as_model("entailment").outputs([("It rains. We stay in.", "We stay in.")])
    Index(["It rains.", "We stay in."]).match(["It snows."])
    match_greedily(np.zeros((1, 1), np.float32), 0.0)  # as for the sentences of long texts
    tile = np.zeros((1, 1, TILE))
    SupportVectors(tile.astype(np.float32), tile, np.zeros(1), np.ones(3)).evaluate(
        np.zeros((1, 1), np.float32)
    )


def warm_up() -> Path:
    """Fill the cache of compiled code, and return its folder."""
    if (folder := code_folder()) is None:
        raise FileAccessError(
            "Compiled code cannot be kept. Set NUMBA_CACHE_DIR to a folder that can be written."
        )
    compile_all(_rehearsal)
    return folder
