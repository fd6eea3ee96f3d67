"""Read the public data sets. docs/reproducing.md says where they come from."""

import gzip
import json
import lzma
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pairlens
from pairlens._runtime.folders import cache_folder
from scripts.corpora.downloads import fetch
from scripts.corpora.sources import SOURCES

SPLITS = ("train", "dev", "test")
# name -> folder, the file of each split, label column
_PAIR_FILES = {
    "stsb": ("stsb", "sts-train.csv sts-dev.csv sts-test.csv", None),
    "sick-r": (
        "sick",
        "SICK_train.txt SICK_trial.txt SICK_test_annotated.txt",
        "relatedness_score",
    ),
    "sick-e": (
        "sick",
        "SICK_train.txt SICK_trial.txt SICK_test_annotated.txt",
        "entailment_judgment",
    ),
    "mrpc": ("mrpc", "msr-para-train.tsv msr-para-val.tsv msr-para-test.tsv", None),
    "snli": ("snli", "train-subset.jsonl.gz dev.jsonl.gz test.jsonl.gz", None),
}


class Labelled(NamedTuple):
    """Pairs that all have a label."""

    X: list[tuple[str, str]]
    y: np.ndarray

    def take(self, rows: Any) -> "Labelled":
        """Only these rows: their numbers, or a mask."""
        numbers = np.arange(len(self.y))[rows]
        return Labelled([self.X[row] for row in numbers], self.y[numbers])


class Graded(NamedTuple):
    """An answer with its grade: 1 if it is right. The first three items are a row for a grader."""

    references: list[str]
    answer: str
    question: str
    label: int


class TreebankSentence(NamedTuple):
    """One sentence of a CoNLL-U file. Heads count from 0, and the root's is -1."""

    text: str
    forms: list[str]
    lemmas: list[str]
    tags: list[str]
    heads: list[int]
    relations: list[str]


def data_file(source: str, name: str) -> Path:
    """A data set's file. Without PAIRLENS_DATA, one of the `SOURCES` is fetched on first use."""
    if given := os.environ.get("PAIRLENS_DATA"):
        path = Path(given, "legal" if source in ("lawsents", "contracts") else source, name)
        if not path.is_file():
            remedy = "or unset PAIRLENS_DATA" if source in SOURCES else "as no download is known"
            raise SystemExit(f"There is no {path}. Put it there, {remedy}.")
        return path
    folder = cache_folder() / "data" / source
    if source not in SOURCES and not (folder / name).is_file():
        raise SystemExit(
            f"No download is known for {source}. Get it from its authors, as docs/reproducing.md "
            f"describes, and save it as {folder / name}."
        )
    if not folder.exists():
        fetch(SOURCES[source], folder)
    return folder / name


def labelled(path: Path, **columns: str | None) -> Labelled:
    """The rows of a file that have a label."""
    pairs = pairlens.read_pairs(path, **columns)
    return Labelled(pairs.X, pairs.y).take(pairs.labelled)


def benchmark(name: str, split: str) -> Labelled:
    """One split of STS-B, SICK, MRPC or SNLI."""
    folder, files, label = _PAIR_FILES[name]
    return labelled(data_file(folder, files.split()[SPLITS.index(split)]), label=label)


def free_stsb() -> Labelled:
    """STS-B's training pairs without MSRpar and MSRvid, which are for non-commercial use."""
    lines = data_file("stsb", "sts-train.csv").read_text("utf-8").rstrip("\n").split("\n")
    free = [not line.split("\t")[1].startswith("MSR") for line in lines]
    return benchmark("stsb", "train").take(free)


def conllu_blocks(split: str) -> list[str]:
    """The sentences of UD English EWT, each as its lines of CoNLL-U."""
    path = data_file("ud-ewt", f"en_ewt-ud-{split}.conllu.gz")
    return gzip.decompress(path.read_bytes()).decode().strip().split("\n\n")


def treebank(split: str) -> Iterator[TreebankSentence]:
    """The sentences of UD English EWT."""
    for block in conllu_blocks(split):
        lines = block.split("\n")
        text = next(line for line in lines if line.startswith("# text = "))
        rows = [line.split("\t") for line in lines if line.split("\t")[0].isdigit()]
        _, forms, lemmas, tags, _, _, heads, relations, *_ = map(list, zip(*rows, strict=True))
        yield TreebankSentence(
            text.removeprefix("# text = "),
            forms,
            lemmas,
            tags,
            [int(h) - 1 for h in heads],
            relations,
        )


OTHER_STS = ("2012-SMTnews", "2013-OnWN", "2014-tweet-news")


def paws(split: str) -> Labelled:
    """PAWS-Wiki's development split. Its first 6,000 rows are our "train", and the rest "test"."""
    X, y = labelled(data_file("paws", "dev.tsv"))
    rows = slice(6000) if split == "train" else slice(6000, None)
    return Labelled(X[rows], y[rows])


def other_sts(name: str) -> Labelled:
    """One of `OTHER_STS`."""
    return labelled(data_file("sts-other", f"{name}.tsv"))


def lawsents() -> Labelled:
    """Wang's 200 pairs of contract clauses."""
    return labelled(data_file("lawsents", "lawSentence200.tsv"))


def paragraphs() -> Labelled:
    """STS-B's development pairs sorted by score, each five in a row joined."""
    X, y = benchmark("stsb", "dev")
    fives = np.argsort(y, kind="stable").reshape(-1, 5)
    joined = [(" ".join(X[i][0] for i in five), " ".join(X[i][1] for i in five)) for five in fives]
    return Labelled(joined, y[fives].mean(axis=1))


def _mohler_rows() -> Any:
    columns = {"a": "desired_answer", "b": "student_answer", "label": "score_avg"}
    return pairlens.read_pairs(data_file("mohler", "mohler.csv"), **columns)


def mohler() -> tuple[Labelled, np.ndarray]:
    """Reference and student answers with their mean grades, and each one's question."""
    pairs = _mohler_rows()
    return Labelled(pairs.X, pairs.y), np.array(pairs.cells["id"])


def graded_mohler() -> list[Graded]:
    """The same answers, as right if their mean grade is at least 4 of 5."""
    pairs = _mohler_rows()
    rows = zip(pairs.X, pairs.cells["question"], pairs.y, strict=True)
    return [Graded([a], b, question, int(score >= 4)) for (a, b), question, score in rows]


def contract_paragraphs() -> list[str]:
    """From CUAD, MAUD and ContractNLI."""
    with lzma.open(data_file("contracts", "contracts.txt.xz"), "rt", encoding="utf-8") as file:
        return [line.strip() for line in file]


def plain(text: str) -> str:
    """What two copies of a sentence have in common, across data sets."""
    return "".join(filter(str.isalnum, text.lower()))


def sentences_of(name: str, *splits: str) -> set[str]:
    """The `plain` sentences of a benchmark's splits."""
    return {plain(text) for split in splits for pair in benchmark(name, split).X for text in pair}


def json_rows(source: str, split: str) -> list[dict[str, Any]]:
    """The rows of one of the sets that come as JSON Lines."""
    with gzip.open(data_file(source, f"{split}.jsonl.gz"), "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def json_pairs(source: str, split: str) -> Labelled:
    """The same, for a set of labelled pairs."""
    rows = json_rows(source, split)
    X = [(untokenised(row["sentence1"]), untokenised(row["sentence2"])) for row in rows]
    return Labelled(X, np.array([row["label"] for row in rows]))


def graded(source: str, split: str) -> list[Graded]:
    """The same, for EVOUNA, SciEntsBank and Beetle."""
    return [Graded._make(map(row.get, Graded._fields)) for row in json_rows(source, split)]


def untokenised(text: str) -> str:
    """Some sets have a space before punctuation and clitics, which users' texts do not."""
    return re.sub(r" (?=[,.;:!?)%](?: |$)|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ", "", text)
