"""Ask whether a feature of your own adds to the alignment features.

python scripts/examples/ablation_study.py examples/train.csv
"""

import argparse
from typing import Any

import pairlens


def same_ending(a: Any, b: Any) -> bool:
    return a.tokens[-1:] == b.tokens[-1:]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", help="pairs with scores")
    pairs = pairlens.read_pairs(options.parse_args().file)

    features = ["alignment", pairlens.Feature("same_ending", same_ending, family="mine")]
    model = pairlens.SimilarityRegressor(features, members=["svm"], n_jobs=-1)
    print(pairlens.ablate(model, pairs.X, pairs.y, studies=["without"]).to_markdown())


if __name__ == "__main__":
    main()
