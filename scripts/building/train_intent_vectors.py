"""Tune the word vectors so that texts with one intent are close, into pairlens/data/intent.npz.

Each step draws pairs that go together, and asks that each text be nearest to its own partner. The
table holds only the changes to the first dimensions of WordLlama's vectors. It needs PyTorch.
"""

import random
import zlib
from collections import defaultdict

import numpy as np
import torch
from torch.nn import functional

from pairlens._lexicon.tables import table_path
from pairlens._lexicon.vectors import default_vectors
from pairlens._text.cleaning import clean
from pairlens._text.tokenizer import tokenize
from scripts.corpora.datasets import json_pairs, json_rows, plain, sentences_of

WIDTH, STEPS, SHARPNESS = 128, 1500, 12.0


def is_held_out(text: str) -> bool:
    """The ensemble learns how far to trust these vectors from requests that they never saw."""
    return zlib.crc32(text.encode()) % 6 == 0


def intents(name: str) -> list[list[str]]:
    texts = defaultdict(list)
    for row in json_rows(name, "train"):
        texts[row["intent"]] += [row["text"]] * (not is_held_out(row["text"]))
    return list(texts.values())


def partners() -> list[tuple[str, str]]:
    """Rewrites by people. Entailment pairs are left out, because models are trained on those, and
    they would trust a cosine that had already seen their labels."""
    pairs = json_pairs("mqr", "dev").X + json_pairs("onestop", "train").X
    pairs += json_pairs("disfl-qa", "train").X + json_pairs("wikisplit", "tune").X
    unseen = sentences_of("stsb", "train", "dev", "test")
    return [(a, b) for a, b in pairs if not (is_held_out(a) or {plain(a), plain(b)} & unseen)]


def train(
    width: int = WIDTH, steps: int = STEPS, sharpness: float = SHARPNESS, rate: float = 0.02
) -> np.ndarray:
    draw, vectors, known = random.Random(0), default_vectors(), {}
    banking, clinc, others = intents("banking77"), intents("clinc150"), partners()
    start = torch.tensor(vectors.table[:, :width])
    table = start.clone().requires_grad_()
    optimizer = torch.optim.SparseAdam([table], rate)

    def pooled(texts: list[str]) -> torch.Tensor:
        for text in set(texts) - known.keys():
            words = [
                word.lower() for word in tokenize([clean(text)]).strings if word.strip(".,?!'\"-()")
            ]
            known[text] = vectors.split(words or ["."]).values
        # Leaving out some pieces keeps the vectors from learning the training texts by heart.
        pieces = [[p for p in known[text].tolist() if draw.random() > 0.1] or [0] for text in texts]
        offsets = torch.tensor(np.cumsum([0, *map(len, pieces)])[:-1])
        flat = torch.tensor([piece for own in pieces for piece in own])
        return functional.normalize(
            functional.embedding_bag(flat, table, offsets, mode="sum", sparse=True)
        )

    for _ in range(steps):
        pairs = [draw.sample(own, 2) for own in banking + draw.sample(clinc, 50)] + draw.sample(
            others, 130
        )
        logits = sharpness * pooled([a for a, _ in pairs]) @ pooled([b for _, b in pairs]).T
        loss = sum(
            functional.cross_entropy(own, torch.arange(len(pairs))) for own in (logits, logits.T)
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return (table - start).detach().numpy()


if __name__ == "__main__":
    changes = train()
    step = 0.06  # coarse, so that the table compresses
    whole = np.rint(changes / step).clip(-127, 127).astype(np.int8)
    np.savez_compressed(table_path("intent"), changes=whole, step=np.float32(step))
