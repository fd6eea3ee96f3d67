"""A neural entailment model that labels pairs at build time. It needs `transformers`."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
CLASSES = ("contradiction", "entailment", "neutral")
STORE = Path("build", "teacher.jsonl")  # labelling takes an hour, so every answer is kept
Pair = tuple[str, str]


@cache
def _network() -> tuple[Any, Any]:
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model = AutoModelForSequenceClassification.from_pretrained(REPOSITORY, revision=REVISION)
    assert tuple(model.config.id2label.values()) == CLASSES
    return AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION), model.eval()


def probabilities(pairs: Sequence[Pair]) -> np.ndarray:
    """Of each of `CLASSES`, for b given a."""
    STORE.parent.mkdir(exist_ok=True)
    with STORE.open("a+", encoding="utf-8") as file:
        file.seek(0)
        known = {(a, b): own for a, b, own in map(json.loads, file)}
        new = sorted(set(pairs) - known.keys(), key=lambda pair: (len(pair[0] + pair[1]), pair))
        for first in range(0, len(new), 64):
            import torch

            (tokenizer, model), some = _network(), new[first : first + 64]
            inputs = tokenizer(
                *map(list, zip(*some, strict=True)), padding=True, return_tensors="pt"
            )
            with torch.inference_mode():
                found = model(**inputs).logits.softmax(1).double().round(decimals=4).tolist()
            known |= zip(some, found, strict=True)
            file.writelines(json.dumps([*pair, known[pair]]) + "\n" for pair in some)
            file.flush()
    return np.array([known[pair] for pair in pairs]).reshape(-1, len(CLASSES))
