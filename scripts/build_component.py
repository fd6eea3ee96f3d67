"""Find the direction that SIF vectors have in common, on UD English EWT and SNLI's premises."""

import numpy as np

from pairlens.features.extractor import Extractor
from pairlens.features.scorers import common_component
from pairlens.lexicon.tables import table_path
from scripts.datasets import benchmark, treebank


def main() -> None:
    texts = [sentence.text for sentence in treebank("train")]
    texts += sorted({premise for premise, _ in benchmark("snli", "train").X})[::4]
    np.savez_compressed(table_path("component"), component=common_component(Extractor(()), texts))


if __name__ == "__main__":
    main()
