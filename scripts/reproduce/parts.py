"""The parts that have a truth of their own: the analyzer and the aligner."""

from pairlens._text.builtin import BuiltinAnalyzer
from pairlens.features._aligner import SAME, Settings
from scripts.building import train_analyzer, tune_aligner
from scripts.reproduce.figures import Table


def analyzer() -> Table:
    figures = train_analyzer.accuracy(BuiltinAnalyzer(), "test")
    return [list(figures), [f"{100 * value:.1f}" for value in figures.values()]]


def aligner() -> Table:
    gold = tune_aligner.Gold("test")
    found = gold.batch.alignment
    links = {
        "The aligner": gold.aligned(Settings()),
        "Only its links between identical words": gold.links(found, found.reason == SAME),
        "Identical words, matched from left to right": gold.identical(),
    }
    rows = ([name, *(f"{x:.3f}" for x in gold.scores(own))] for name, own in links.items())
    return [["Method", "Precision", "Recall", "F1"], *rows]


TABLES = (analyzer, aligner)
