"""Tune the aligner on the training part of Edinburgh++.

The data's sure links are the truth (Cohn et al. 2008; Thadani et al. 2012). The aligner links
words only, so links with punctuation are left out. Counts are summed over all the pairs.
"""

import json

import numpy as np

from pairlens._lexicon.wordnet import load_dictionary
from pairlens._runtime.assignment import match_greedily
from pairlens._text.cleaning import clean
from pairlens.features._aligner import Alignment, Settings, align
from pairlens.features._extractor import Reader
from pairlens.features._pairs import Chunk
from scripts.corpora.datasets import data_file

Links = set[tuple[int, int, int]]  # pair, token of the source, token of the target
# Lower cosines than these add a little F1, as the data also links words that merely fill the same
# place. Our links must mean that two words are alike, so those are not tried.
CHOICES = {
    "synonym": (0.7, 0.8, 0.9),
    "general": (0.3, 0.4, 0.5, 0.6),
    "related": (0.1, 0.15, 0.2, 0.3),
    "near": (0.4, 0.45, 0.5, 0.6),
    "stop_word": (0.2, 0.3, 0.4, 0.5, 0.6, 0.8),
    "neighbour": (0.1, 0.2, 0.3, 0.4),
    "nearby": (0.0, 0.025, 0.05, 0.1, 0.15, 0.2),
    "position": (0.0, 0.05, 0.1, 0.2, 0.3),
    "floor": (0.2, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6),
}


class Gold:
    """One part of the data, analysed."""

    def __init__(self, part: str) -> None:
        path = data_file("alignment", f"gold.{part}.sure.json")
        records = json.loads(path.read_text("utf-8"))
        self.batch = batch = Reader().batch(Chunk(0, [(r["source"], r["target"]) for r in records]))
        text = np.repeat(np.arange(len(batch.texts)), np.diff(batch.words.offsets))
        starts = batch.analysis.start[batch.words.token]
        # The data's own tokens are separated by single spaces.
        self.token = [
            clean(batch.texts[t]).count(" ", 0, s) for t, s in zip(text, starts, strict=True)
        ]
        self.truth: Links = set()
        for p, (record, (a, a_end, b, b_end)) in enumerate(zip(records, batch.spans, strict=True)):
            links = (map(int, link.split("-")) for link in record["sureAlign"].split())
            source, target = self.token[a:a_end], self.token[b:b_end]
            self.truth |= {(p, i, j) for i, j in links if i in source and j in target}

    def links(self, alignment: Alignment, chosen: np.ndarray) -> Links:
        return {
            (p, self.token[a + i], self.token[alignment.partner[first + i]])
            for p, (first, (a, a_end, _, _)) in enumerate(
                zip(alignment.offsets, self.batch.spans, strict=False)
            )
            for i in np.flatnonzero(chosen[first : first + a_end - a])
        }

    def aligned(self, settings: Settings) -> Links:
        batch, wordnet = self.batch, load_dictionary().wordnet
        found = align(batch.words, batch.spans, batch.cosines, batch.letters, wordnet, settings)
        return self.links(found, found.partner >= 0)

    def identical(self) -> Links:
        """Equal words matched one to one, from left to right."""
        form, links = self.batch.words.form, set()
        for p, (a, a_end, b, b_end) in enumerate(self.batch.spans):
            partners = match_greedily(np.float32(form[a:a_end, None] == form[b:b_end]), 0.5)
            links |= {
                (p, self.token[a + i], self.token[b + j]) for i, j in enumerate(partners) if j >= 0
            }
        return links

    def scores(self, links: Links) -> tuple[float, float, float]:
        """Precision, recall and F1."""
        right = len(links & self.truth)
        return (
            right / len(links),
            right / len(self.truth),
            2 * right / (len(links) + len(self.truth)),
        )


def tune(gold: Gold) -> Settings:
    """Change one setting at a time, for as long as F1 rises."""
    settings, previous = Settings(), None
    while settings != previous:
        previous = settings
        for name, values in CHOICES.items():
            tried = [settings, *(settings._replace(**{name: value}) for value in values)]
            # Equal texts of stop words, too, must align whole.
            sound = [s for s in tried if s.stop_word + s.neighbour > s.floor]
            settings = max(sound, key=lambda s: gold.scores(gold.aligned(s))[2])
    return settings


if __name__ == "__main__":
    print(tune(Gold("train")))
