import json

import pandas as pd
import pytest

QUICK = ("--features", "ngram,length", "--members", "svm", "--combine", "vote")
STUDY = (*QUICK, "--study", "without", "--repeats", "1", "--jobs", "1")


@pytest.fixture
def frame(examples):
    return pd.read_csv(examples / "train.csv")


def test_ablate_sets_several_files_and_metrics_side_by_side(run, frame, tmp_path):
    for name, rows in {"a": frame[:30], "b": frame[30:60], "test": frame[58:]}.items():
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    options = (
        "--scoring",
        "pearson,spearman",
        "-o",
        "t.tex",
        "--caption",
        "Both",
        "--html",
        "p.html",
    )
    done = run("ablate", "a.csv", "b.csv", *["--test", "test.csv"] * 2, *STUDY, *options)
    assert "shares 2 pairs" in done.err
    assert "a pearson & a spearman & b pearson & b spearman" in (tmp_path / "t.tex").read_text()
    assert "Ablation on a and b" in (tmp_path / "p.html").read_text("utf-8")
    assert "once for each" in run("ablate", "a.csv", "b.csv", "--test", "test.csv", status=2).err
    assert "has no others" in run("ablate", "a.csv", "--test", "a.csv", *STUDY, status=2).err


def test_evaluate_takes_a_column_of_scores_and_a_threshold(run, frame, tmp_path):
    frame = frame.assign(theirs=frame.score.where(frame.index != 5, 9.5))
    frame.to_csv(tmp_path / "p.csv", index=False)
    alone = json.loads(run("evaluate", "p.csv", "--scores", "theirs", "--json").out)
    assert alone["pearson"] == pytest.approx(frame.score.corr(frame.theirs))
    assert [(error["row"], error["line"]) for error in alone["worst"]] == [(5, 7)]
    options = ("--model", "similarity", "--scores", "theirs", "--threshold", "4", "--json")
    both = json.loads(run("evaluate", "p.csv", *options).out)
    assert both["comparison"]["model"] == "theirs"
    assert both["intervals"]["recall"][0] < both["recall"]
    assert "both the labels and" in run("evaluate", "p.csv", "--scores", "score", status=2).err
    frame.assign(theirs=frame.theirs.where(frame.index != 3)).to_csv(
        tmp_path / "p.csv", index=False
    )
    assert "line 5: ''" in run("evaluate", "p.csv", "--scores", "theirs", status=2).err


def test_train_reports_pairs_with_both_labels(run, frame, tmp_path):
    rows = [(a, b, int(score > 3)) for a, b, score in frame[["text_a", "text_b", "score"]].values]
    rows.append((rows[0][1], rows[0][0], 1 - rows[0][2]))
    pd.DataFrame(rows, columns=["a", "b", "label"]).to_csv(tmp_path / "p.csv", index=False)
    said = run("train", "p.csv", "-o", "m", *QUICK).err
    assert "1 pair occurs with both labels, as in p.csv, line 2 and p.csv, line 92" in said
