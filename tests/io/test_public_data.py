"""The public benchmarks read with no option, and give their published row counts."""

import pytest

from pairlens._io import read_pairs

ROW_COUNTS = {
    "stsb/sts-train.csv": 5_749,
    "stsb/sts-dev.csv": 1_500,
    "stsb/sts-test.csv": 1_379,
    "snli/train-subset.jsonl.gz": 31_047,
    "snli/dev.jsonl.gz": 10_000,
    "snli/test.jsonl.gz": 10_000,
    "sick/SICK_train.txt": 4_500,
    "sick/SICK_trial.txt": 500,
    "sick/SICK_test_annotated.txt": 4_927,
    "mrpc/msr-para-train.tsv": 3_576,
    "mrpc/msr-para-val.tsv": 500,
    "mrpc/msr-para-test.tsv": 1_725,
    "sts-other/2012-SMTnews.tsv": 399,
    "sts-other/2013-OnWN.tsv": 561,
    "sts-other/2014-tweet-news.tsv": 750,
    "legal/lawSentence200.tsv": 200,
    "mohler/mohler.csv": 2_273,
    "paws/dev.tsv": 8_000,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ROW_COUNTS)
def test_every_row_is_read(data_folder, name):
    label = "relatedness_score" if name.startswith("sick") else None
    pairs = read_pairs(data_folder / name, label=label, labels="required")
    assert len(pairs.X) == len(pairs.y) == ROW_COUNTS[name]


@pytest.mark.parametrize(("name", "a"), [("stsb/sts-train.csv", 5), ("mrpc/msr-para-test.tsv", 3)])
def test_quotes_in_unquoted_files_are_all_kept(data_folder, name, a):
    lines = (data_folder / name).read_text(encoding="utf-8").split("\n")
    pairs = read_pairs(data_folder / name, markup="none")
    assert [tuple(lines[line - 1].split("\t")[a : a + 2]) for line in pairs.lines] == pairs.X


def test_the_dash_in_snli_is_no_class(data_folder):
    pairs = read_pairs(data_folder / "snli/dev.jsonl.gz")
    assert set(pairs.y[pairs.labelled]) == {"entailment", "neutral", "contradiction"}
