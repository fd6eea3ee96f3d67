"""Train the shipped models, from data whose licence allows it."""

from dataclasses import replace

import pairlens
from pairlens.lexicon.tables import DATA
from scripts.datasets import benchmark, free_stsb


def main() -> None:
    model = pairlens.SimilarityRegressor("classic", members=["svm", "xgboost"], symmetric=True)
    predictor = model.fit(*free_stsb()).predictor_
    pearson = pairlens.evaluate(model, *benchmark("stsb", "dev")).pearson
    card = predictor.card | {
        "data": "STS Benchmark (Cer et al. 2017), training split without MSRpar and MSRvid.",
        "licence": "CC BY-SA 4.0",
        "figures": {"STS-B development split, Pearson": round(pearson, 3)},
        "fails_on": ["Negation, opposites, changed numbers and swapped roles."],
    }
    pairlens.save(replace(predictor, card=card), DATA / "similarity.pairlens")


if __name__ == "__main__":
    main()
