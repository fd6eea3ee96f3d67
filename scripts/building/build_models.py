"""Train the shipped models, from data whose licence allows it. See `make data`."""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.ensemble import VotingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline

import pairlens
from pairlens._lexicon.tables import DATA
from pairlens._models.evidence import with_evidence_only
from pairlens.ensemble._export import export
from pairlens.pipelines._estimators import extract_inputs
from scripts.building.training_data import entailment_pairs, similarity_pairs
from scripts.corpora import datasets
from scripts.corpora.datasets import Labelled, benchmark, json_pairs

# The families that earned their time on development data. None of them needs the parser.
SIMILARITY_FEATURES = "length,alignment,leftovers,differences,counterparts,inference,intent"
SIMILARITY_WEIGHTS = {
    "stsb": 1.5,
    "related": 1.0,
    "rewrites": 0.1,
    "edited": 0.3,
    "paws": 0.08,
    "ruled": 0.25,
    "plain": 1.0,
    "templates": 0.3,
    "paragraphs": 1.2,
    "fragments": 0.8,
    "word order": 0.3,
    "short": 0.3,
    "requests": 0.4,
}
# MiniLM already knows loose paraphrases and requests, and more of them cost it elsewhere.
HYBRID_WEIGHTS = {name: weight / 2 for name, weight in SIMILARITY_WEIGHTS.items()} | {
    "stsb": 1.0,
    "related": 1.0,
    "fragments": 1.0,
    "paragraphs": 0.8,
    "rewrites": 0.03,
    "requests": 0.03,
}
ENTAILMENT_WEIGHTS = {
    "mnli": 1.5,
    "wiki-nli": 1.5,
    "snli": 1.4,
    "snli-counterfactual": 1.2,
    "contractnli": 0.3,
    "med": 0.3,
    "fool-me-twice": 3.0,
    "ruled": 0.3,
    "embedded": 0.8,
    "siblings": 0.8,
    "spliced": 0.7,
    "reworded": 0.5,
}
ENTAILMENT_SETTINGS = {
    "xgboost__n_estimators": 300,
    "xgboost__learning_rate": 0.1,
    "xgboost__max_depth": 8,
    "xgboost__min_child_weight": 20,
    "xgboost__colsample_bytree": 0.25,
}


def joined(parts: Mapping[str, Labelled], weights: Mapping[str, float]) -> tuple[Any, ...]:
    """The arguments of `fit`. Pairs with the same first text are one group."""
    X = [pair for part in parts.values() for pair in part.X]
    own = [np.full(len(part.y), weights[name]) for name, part in parts.items()]
    y = np.concatenate([part.y for part in parts.values()])
    return X, y, np.concatenate(own), [a for a, _ in X]


def ship(name: str, model: Any, figures: Mapping[str, tuple[Labelled, str]], **card: Any) -> None:
    measured = {
        title: round(pairlens.evaluate(model, *data)[metric], 3)
        for title, (data, metric) in figures.items()
    }
    card = card | {"licence": "CC BY-SA 4.0; see NOTICE", "figures": measured}
    predictor = model._pairlens_model()
    pairlens.save(replace(predictor, card=predictor.card | card), DATA / f"{name}.pairlens")


def first_model() -> VotingRegressor:
    """For the features "full,encoder". Its linear parts do best far from STS-B's kinds of text."""
    cosine = make_pipeline(make_column_transformer(("passthrough", [-1])), LinearRegression())
    members = {
        "ensemble": pairlens.EnsembleRegressor(members=["svm", "xgboost"]),
        "ridge": pairlens.EnsembleRegressor(members=[Ridge(30)], combine="vote"),
        "cosine": cosine,
    }
    return VotingRegressor([*members.items()], weights=[2, 2, 1])


@cache
def scored_pairs() -> dict[str, Labelled]:
    """A first model, which runs MiniLM and learns from STS-B alone, labels the other pairs."""
    features = pairlens.PairFeatures("full,encoder", symmetric=True, n_jobs=-1)
    first = make_pipeline(features, first_model()).fit(*datasets.free_stsb())
    parts = {}
    for name, rows in similarity_pairs.training_rows().items():
        X, (low, high, shift) = [row[:2] for row in rows], np.array([row[2:] for row in rows]).T
        parts[name] = Labelled(X, np.clip(first.predict(X) + shift, low, high))
    return parts


def _tempered(name: str, part: Labelled) -> Labelled:
    """MiniLM scores two texts on one topic too high, so its high scores lose up to 0.3."""
    if name not in ("related", "requests", "rewrites"):
        return part
    return Labelled(part.X, part.y - np.interp(part.y, [3, 4.5], [0, 0.3]))


def _ship_similarity(
    name: str, features: str, trees: int, weights: Mapping[str, float], fails_on: str
) -> None:
    parts = {own: _tempered(own, part) for own, part in scored_pairs().items()}
    model = pairlens.SimilarityRegressor(
        features,
        members=["xgboost"],  # an SVM beside it was slower, and worse at word order
        rules={"identical": 5, "blank": 0},
        passages=True,
        symmetric=True,
        n_jobs=-1,
    ).set_params(xgboost__n_estimators=trees, xgboost__learning_rate=0.06, xgboost__max_depth=6)
    real, others = len(parts["stsb"].y), sum(len(part.y) for part in parts.values())
    ship(
        name,
        model.fit(*joined(parts, weights)),
        {
            "STS-B test split, Pearson": (benchmark("stsb", "test"), "pearson"),
            **{
                f"SemEval {own}, not trained on, Pearson": (datasets.other_sts(own), "pearson")
                for own in datasets.OTHER_STS
            },
            "LawSents, not trained on, Pearson": (datasets.lawsents(), "pearson"),
        },
        data=[
            f"{real:,} pairs of the STS Benchmark's training split (Cer et al. 2017), "
            "without MSRpar and MSRvid, scored by people.",
            f"{others - real:,} model-labelled pairs of questions, requests, captions, prose and "
            "clauses, from the sources in NOTICE. Some are real, and some are edited by rule. "
            "A model that runs all-MiniLM-L6-v2 scored them, within bounds set by rule or by "
            "the source's own labels.",
            "They include 3,000 of the first 6,000 rows of PAWS-Wiki's development split.",
        ],
        fails_on=[
            fails_on,
            "One changed word in a long text, which moves the score little. Read the verdict.",
            "Text that is not English.",
        ],
    )


def similarity() -> None:
    failure = (
        "Paraphrases that share few words, idioms, and anything that needs world knowledge: "
        "it scores them too low."
    )
    _ship_similarity("similarity", SIMILARITY_FEATURES, 500, SIMILARITY_WEIGHTS, failure)


def hybrid() -> None:
    failure = "Two questions on one topic that ask for different things: it scores them too high."
    _ship_similarity("similarity-hybrid", "full,encoder", 500, HYBRID_WEIGHTS, failure)


def _restacked(model: pairlens.PairClassifier) -> pairlens.PairClassifier:
    """With a stacker that has learnt from people's labels of development pairs.

    The first one also saw the made pairs, which the trees get right far more often than real ones.
    """
    parts = [
        json_pairs("mnli", "dev-matched").take(slice(4000)),
        json_pairs("wiki-nli", "dev").take(slice(None, None, 2)),
        benchmark("snli", "dev").take(slice(6000)),
    ]
    predictor = model._pairlens_model()
    reader, ensemble = predictor.reader, predictor.ensemble
    assert reader is not None
    X = with_evidence_only([pair for part in parts for pair in part.X], reader, -1)
    responses = ensemble.responses(extract_inputs(X, reader, True, None, -1))
    stacker = LogisticRegression().fit(responses, np.concatenate([part.y for part in parts]))
    ensemble = replace(ensemble, stacker=export("stacker", stacker))
    return model._adopt(replace(predictor, ensemble=ensemble))


def entailment() -> None:
    parts = entailment_pairs.training_pairs()
    model = pairlens.PairClassifier(
        "full,support,claims",
        members=["xgboost", "words"],
        member_params=ENTAILMENT_SETTINGS,
        rules={"identical": "entailment", "blank": "neutral"},
        passages="evidence",
        n_jobs=-1,
    )
    sick = benchmark("sick-e", "test")
    sizes = {name: f"{len(part.y):,}" for name, part in parts.items()}
    ship(
        "entailment",
        _restacked(model.fit(*joined(parts, ENTAILMENT_WEIGHTS))),
        {
            "MultiNLI matched, accuracy": (json_pairs("mnli", "dev-matched"), "accuracy"),
            "Wikipedia pairs, accuracy": (json_pairs("wiki-nli", "dev"), "accuracy"),
            "SNLI test split, accuracy": (benchmark("snli", "test"), "accuracy"),
            "SNLI revised by people, test split, accuracy": (
                json_pairs("snli-counterfactual", "test"),
                "accuracy",
            ),
            "SICK test split, not trained on, accuracy": (
                Labelled(sick.X, np.char.lower(sick.y.astype(str))),
                "accuracy",
            ),
        },
        data=[
            f"Labelled by people: {sizes['mnli']} pairs of MultiNLI (Williams et al. 2018), "
            f"{sizes['snli']} of SNLI (Bowman et al. 2015), {sizes['snli-counterfactual']} revised "
            f"SNLI pairs (Kaushik et al. 2020) and {sizes['med']} of MED (Yanaka et al. 2019).",
            f"Also labelled by people: {sizes['wiki-nli']} pairs on Wikipedia sentences (Bowman et "
            f"al. 2020; Vania et al. 2020) and {sizes['fool-me-twice']} claims of Fool Me Twice "
            "(Eisenschlos et al. 2021).",
            f"{sizes['contractnli']} pairs from ContractNLI (Koreeda and Manning 2021). People "
            "labelled the contracts; the neutral pairs were picked by word overlap.",
            f"{sizes['ruled']} pairs made and labelled by rule from SNLI, UD English EWT and "
            "contracts: negated, antonym, number or colour changed, roles swapped; "
            "paraphrased; unrelated. Others, from short sentences of the sources in NOTICE, have "
            "a more general noun, alone or after 'no' or 'every'.",
            f"Model-labelled, by rule or by nli-deberta-v3-xsmall: {sizes['spliced']} sentences "
            f"shortened or spliced from an article, {sizes['reworded']} reworded ones from "
            f"OneStopEnglish, {sizes['embedded']} statements under a denial, a condition or a "
            f"report, and {sizes['siblings']} captions with one word replaced.",
            "The stacker alone learnt from development pairs of SNLI, MultiNLI and Wikipedia.",
        ],
        fails_on=[
            "Two descriptions of different scenes: as SNLI does, it calls them a contradiction.",
            "A true statement in words that its source does not use: it is often called neutral.",
            "What someone 'said' counts as stated. A condition without 'if' or 'unless' is missed.",
            "Reasoning of more than one step, arithmetic, and anything that needs world knowledge.",
            "Which way a more general word points under 'no' or 'all': it often says entailment.",
            "It has learnt some of its data's habits, such as that 'never' tends to contradict.",
        ],
    )


MODELS = {"similarity": similarity, "similarity-hybrid": hybrid, "entailment": entailment}

if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--only", nargs="+", choices=MODELS)
    for name in options.parse_args().only or MODELS:
        MODELS[name]()
