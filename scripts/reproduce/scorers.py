"""The tables of Wang (2018), about scorers that need no labels. Its figures are in chapter 6."""

from pathlib import Path

import numpy as np

import pairlens
from pairlens._lexicon.frequency import sif_weights
from pairlens.baselines import SIF, SVMScorePredictor
from pairlens.features._extractor import make_extractor
from pairlens.features._families.embedding import word2sent
from pairlens.features._pairs import chunks
from scripts.corpora.datasets import Labelled, benchmark, data_file, lawsents
from scripts.reproduce.figures import FOLDER, Table, figure, measured


def legal_vectors() -> Path:
    """Trained once, with the default settings."""
    path = FOLDER / "contracts.vectors"
    if not path.exists():
        pairlens.train_vectors(data_file("contracts", "contracts.txt.xz"), path)
    return path


def scorers() -> Table:
    published = {  # LawSents, SICK. Its general vectors here are GloVe's.
        ("general", "sif"): ("0.423", "0.709"),
        ("general", "word2sent-v1"): ("0.737", "0.659"),
        ("general", "word2sent-v2"): ("0.790", "0.686"),
        ("general", "mean"): ("", "0.69, quoted"),
        ("general", "tfidf"): ("", "0.58, quoted"),
        ("legal", "sif"): ("0.567", "0.576"),
        ("legal", "word2sent-v1"): ("0.738", "0.570"),
        ("legal", "word2sent-v2"): ("0.807", "0.548"),
        ("legal", "mean"): ("", ""),
        ("legal", "tfidf"): ("", ""),
    }
    law, sick = lawsents(), benchmark("sick-r", "test")
    rows = [["Vectors", "Scorer", "LawSents", "Published", "SICK", "Published"]]
    for (kind, name), (on_law, on_sick) in published.items():
        model = pairlens.load(name, vectors=legal_vectors() if kind == "legal" else None)
        rows.append(
            [kind, f"`{name}`", measured(model, law), on_law, measured(model, sick), on_sick]
        )
    return rows


def sigma() -> Table:
    law, sick = lawsents(), benchmark("sick-r", "test")
    rows = [
        ["σ", "SICK", "Published", "SICK, legal vectors", "LawSents", "LawSents, legal vectors"]
    ]
    for share in (0, 0.5, 0.6, 0.7, 0.8, 0.9, 1):
        on_sick, *others = (
            measured(SIF(sigma=share, component="fit", vectors=vectors).fit(data.X), data)
            for data in (sick, law)
            for vectors in (None, legal_vectors())
        )
        rows.append([str(share), on_sick, "0.750, its peak" if share == 0.8 else "", *others])
    return rows


def _blended(data: Labelled, vectors: Path | None, share: float) -> str:
    """Word2Sent V2, with `share` of each cosine replaced by 1 / (1 + distance).

    The thesis gives no formula. The distance is in units of the two vectors' mean length.
    """
    extractor, scores = make_extractor("embedding", False, "builtin", vectors), []
    for batch in map(extractor.batch, chunks(data.X)):
        lengths, cosines = batch.vectors.lengths[batch.words.form], batch.cosines.values
        grids = [
            np.meshgrid(lengths[b:b_end], lengths[a:a_end]) for a, a_end, b, b_end in batch.spans
        ]
        x, y = np.hstack([np.reshape(grid, (2, -1)) for grid in grids])
        distance = np.sqrt(np.maximum(x * x + y * y - 2 * x * y * cosines, 0)) / ((x + y) / 2)
        blend = ((1 - share) * cosines + share / (1 + distance)).astype(cosines.dtype)
        weights = sif_weights(batch.types["frequency"])[batch.words.form]
        scores.append(word2sent(batch.cosines._replace(values=blend), batch.spans, weights))
    return figure(np.concatenate(scores), data.y)


def euclidean() -> Table:
    trials = (
        (benchmark("sick-r", "test"), None),
        (lawsents(), None),
        (lawsents(), legal_vectors()),
    )
    return [
        ["Share of Euclidean", "SICK", "LawSents", "LawSents, legal vectors"],
        *([str(s), *(_blended(*trial, s) for trial in trials)] for s in (0, 0.25, 0.5, 0.75, 1)),
    ]


def svm_predictor() -> Table:
    test = benchmark("sick-r", "test")
    models = {
        "Without the predictor": SIF(),
        "With it, trained on LawSents as in the thesis": SVMScorePredictor().fit(*lawsents()),
        "With it, trained on SICK": SVMScorePredictor().fit(*benchmark("sick-r", "train")),
    }
    return [["`sif`", "SICK"], *([title, measured(model, test)] for title, model in models.items())]


TABLES = (scorers, sigma, euclidean, svm_predictor)
