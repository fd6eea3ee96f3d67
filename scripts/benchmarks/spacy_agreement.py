"""How well the trees of the analyzer `spacy` agree with UD English EWT.

python -m scripts.benchmarks.spacy_agreement [dev|test]

spaCy is given the treebank's tokens and sentences. Punctuation counts.
"""

import sys

import spacy
from spacy.tokens import Doc

from pairlens._text.analysis import relation_number
from pairlens._text.spacy_adapter import DEFAULT_MODEL
from pairlens._text.spacy_trees import universal_tree
from scripts.corpora.datasets import treebank

if __name__ == "__main__":
    pipeline = spacy.load(DEFAULT_MODEL, exclude=["ner"])
    sentences = list(treebank(sys.argv[1] if sys.argv[1:] else "test"))
    given = (
        Doc(pipeline.vocab, s.forms, sent_starts=[i == 0 for i in range(len(s.forms))])
        for s in sentences
    )
    documents = list(pipeline.pipe(given))
    gold = [token for s in sentences for token in zip(s.heads, s.relations, strict=True)]
    found = [token for each in documents for token in zip(*universal_tree(each), strict=True)]
    attached = [(x[1], y[1]) for x, y in zip(found, gold, strict=True) if x[0] == y[0]]
    labelled = sum(relation_number(x) == relation_number(y) for x, y in attached)
    print(f"UAS {len(attached) / len(gold):.3f}, LAS {labelled / len(gold):.3f}")
