"""Find the direction that SIF vectors have in common, on UD English EWT and SNLI's premises."""

import numpy as np

from pairlens.features.chunks import chunks
from pairlens.features.extractor import Extractor
from pairlens.features.pooling import sum_pool
from pairlens.lexicon.frequency import sif_weights
from pairlens.lexicon.tables import table_path
from pairlens.ragged import Ragged
from scripts.datasets import benchmark, treebank


def main() -> None:
    texts = [sentence.text for sentence in treebank("train")]
    texts += sorted({premise for premise, _ in benchmark("snli", "train").X})[::4]
    pooled = []
    for chunk in chunks([(text, text) for text in texts]):
        batch = Extractor(()).batch(chunk)
        words = batch.words
        weights = sif_weights(batch.types["frequency"])[words.form]
        pooled.append(sum_pool(Ragged(words.offsets, words.form), batch.vectors, weights))
    vectors = np.concatenate(pooled)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    component = np.linalg.svd(vectors, full_matrices=False)[2][0]
    np.savez_compressed(table_path("component"), component=component * np.sign(component.sum()))


if __name__ == "__main__":
    main()
