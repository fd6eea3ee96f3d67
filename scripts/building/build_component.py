"""Find the direction that SIF vectors have in common, on UD English EWT and SNLI's premises."""

import numpy as np

from pairlens._lexicon.tables import table_path
from pairlens._models.cosines import first_direction, sif_vectors
from pairlens.features._extractor import Reader
from pairlens.features._pairs import chunks
from scripts.corpora.datasets import benchmark, treebank


def common_component(texts: list[str]) -> np.ndarray:
    """What the SIF vectors of a background corpus have in common."""
    batches = map(Reader().batch, chunks([(text, text) for text in texts]))
    return first_direction(np.concatenate([sif_vectors(batch) for batch in batches]))


def main() -> None:
    texts = [sentence.text for sentence in treebank("train")]
    texts += sorted({premise for premise, _ in benchmark("snli", "train").X})[::4]
    np.savez_compressed(table_path("component"), component=common_component(texts))


if __name__ == "__main__":
    main()
