import csv
import gzip
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import pairlens
from pairlens._cli.main import app

QUICK = ("--members", "svm")


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def write(name, header, body):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *body])


def test_version_and_help(run):
    assert run("--version").out == f"pairlens {pairlens.__version__}\n"
    assert "extract" in run("--help").out


def test_extract_writes_kept_columns_features_and_label(run, examples, table, scores):
    ran = run("extract", examples / "train.csv", "--keep", "topic")
    found = rows(ran.out)
    names = list(pairlens.PairFeatures().get_feature_names_out())
    assert list(found[0]) == ["topic", *names, "label"]
    np.testing.assert_array_equal(np.float32([[row[n] for n in names] for row in found]), table)
    assert [float(row["label"]) for row in found] == scores.tolist()
    assert "texts in 'text_a' and 'text_b'" in ran.err
    assert run("extract", examples / "train.csv", "--quiet").err == ""


def test_train_then_predict_and_evaluate_match_python(run, examples, regressor):
    run("train", examples / "train.csv", "-o", "m.pairlens")
    test = pairlens.read_pairs(examples / "test.csv")
    expected = regressor.predict(test.X)
    found = rows(run("predict", examples / "test.csv", "--model", "m.pairlens").out)
    assert list(found[0]) == ["topic", "text_a", "text_b", "score", "prediction"]
    assert [float(row["prediction"]) for row in found] == expected.tolist()
    figures = json.loads(
        run("evaluate", examples / "test.csv", "--model", "m.pairlens", "--json").out
    )
    assert figures["n"] == 30
    assert figures["pearson"] == pytest.approx(np.corrcoef(expected, test.y)[0, 1])


def test_words_make_a_classifier_and_unlabelled_rows_are_counted(run, pairs, answers):
    lines = [
        json.dumps({"premise": a, "hypothesis": b, "label": y})
        for (a, b), y in zip(pairs, ["-", *answers[1:]], strict=True)
    ]
    Path("p.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    assert (
        "left out 1 row with no label (line 1)" in run("train", "p.jsonl.gz", "-o", "m", *QUICK).err
    )
    found = rows(run("predict", "p.jsonl.gz", "--model", "m", "--keep", "label").out)
    assert len(found) == 90
    assert list(found[0]) == ["label", "prediction", "p_no", "p_yes"]
    figures = json.loads(run("evaluate", "p.jsonl.gz", "--model", "m", "--json").out)
    assert {"n": 89}.items() <= figures.items()
    assert {"accuracy", "f1_macro", "f1"} <= figures.keys()


def test_whole_numbers_need_a_task(run, pairs, scores):
    write("p.csv", ["a", "b", "label"], [(*p, int(s)) for p, s in zip(pairs, scores, strict=True)])
    assert "--task" in run("train", "p.csv", "-o", "m", status=2).err
    run("train", "p.csv", "p.csv", "-o", "m", "--task", "regress", *QUICK)
    card = json.loads(run("info", "m", "--json").out)
    assert (card["task"], card["training_pairs"]) == ("regress", 180)


@pytest.mark.parametrize("extension", ["csv", "parquet", "npz"])
def test_training_on_extracted_features_ignores_the_kept_columns(run, examples, extension):
    file = f"f.{extension}"
    run("extract", examples / "train.csv", "--keep", "topic,score", "-o", file)
    run("train", file, "--features", "precomputed", "--group", "topic", "-o", "staged", *QUICK)
    run(
        "train",
        examples / "train.csv",
        "--features",
        "classic",
        "--group",
        "topic",
        "-o",
        "direct",
        *QUICK,
    )
    staged = run("predict", file, "--model", "staged", "--keep", "").out
    assert staged == run("predict", examples / "train.csv", "--model", "direct", "--keep", "").out
    assert json.loads(run("evaluate", file, "--model", "staged", "--json").out)["n"] == 90


def test_an_input_column_is_never_overwritten(run):
    ran = run("predict", "-", stdin="text_a,text_b,prediction\nA dog.,A cat.,mine\n")
    assert rows(ran.out)[0]["prediction"] == "mine"
    assert "the new one is 'prediction_2'" in ran.err


def test_a_file_with_only_a_header_gives_a_header(run):
    assert run("predict", "-", stdin="text_a,text_b\n").out.split() == ["text_a,text_b,prediction"]


def test_features_and_info(run):
    assert len(json.loads(run("features", "--features", "classic", "--json").out)) == 47
    assert "jiang_conrath" in run("features").out
    assert "CC BY-SA" in run("info", "similarity").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("extract missing.csv", "missing.csv"),
        ("extract p.csv --a nope", "no column 'nope'"),
        ("extract p.csv --features nope", "no feature 'nope'"),
        ("extract p.csv -o p.csv", "also an input"),
        ("extract p.csv -o out.docx", "extension"),
        ("extract p.csv -o out.csv", "p.csv, line 3: text a has 5,001 tokens"),
        ("evaluate p.csv", "p.csv, line 3: text a has 5,001 tokens"),
        ("predict p.csv --model nope", "no model 'nope'"),
        ("predict p.csv --model p.csv", "not a model file"),
        ("train p.csv -o nowhere/m", "no folder"),
        ("train p.csv -o m --task regress", "at least 4"),
        ("train p.csv -o m --features precomputed --label score", "no feature columns"),
    ],
)
def test_a_mistake_gets_one_short_line_and_status_2(run, arguments, message):
    write(
        "p.csv", ["text_a", "text_b", "score"], [("A dog.", "A cat.", 1.5), ("a " * 5001, "b", 2.5)]
    )
    ran = run(*arguments.split(), "--quiet", status=2)
    assert message in ran.err
    assert ran.err.count("\n") == 1
    assert os.listdir() == ["p.csv"]


def test_predicting_imports_no_scikit_learn(examples):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "pairlens",
        "predict",
        examples / "test.csv",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numba" in imports
    assert "sklearn" not in imports


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_sees_a_progress_bar(examples, tmp_path):
    ours, theirs = os.openpty()
    command = [
        sys.executable,
        "-m",
        "pairlens",
        "extract",
        examples / "test.csv",
        "-o",
        tmp_path / "f.csv",
    ]
    subprocess.run(command, stderr=theirs, check=True, env=os.environ | {"TERM": "xterm"})
    assert b"Extracting features" in os.read(ours, 10**5)


def test_ablate_prints_json_and_writes_its_files(run, examples):
    options = ("--features", "length,ngram", "--json", "--report", "r.html", "-o", "r.md", *QUICK)
    result = json.loads(run("ablate", examples / "train.csv", "--group", "topic", *options).out)
    assert result["metric"] == "pearson"
    assert {row["study"] for row in result["rows"]} == {"only", "without", "member"}
    assert {"name", "score", "delta", "low", "high", "seconds"} < result["rows"][0].keys()
    assert "| only | ngram |" in Path("r.md").read_text("utf-8")
    assert "<img" in Path("r.html").read_text("utf-8")


def test_ablate_takes_extracted_features_and_a_test_file(run, examples):
    for name in ("train.csv", "test.csv"):
        run("extract", examples / name, "--features", "length,ngram", "-o", name)
    options = ("--test", "test.csv", "--features", "precomputed", "--study", "only", *QUICK)
    shown = run("ablate", "train.csv", *options).out
    assert "30 pairs of a test set" in shown
    assert "ngram" in shown


def test_evaluate_compares_two_models_by_a_column(run, examples):
    models = ("--model", "similarity") * 2
    result = json.loads(
        run("evaluate", examples / "test.csv", *models, "--by", "topic", "--json").out
    )
    assert result["comparison"]["rows"][0]["delta"] == 0
    assert sum(part["n"] for part in result["by"]) == 30


def test_train_stores_the_threshold_for_a_least_precision(run, pairs, answers):
    write("p.csv", ["a", "b", "label"], [(*p, y) for p, y in zip(pairs, answers, strict=True)])
    printed = run("train", "p.csv", "-o", "m", "--min-precision", 0.7, *QUICK).out
    assert f"Threshold {pairlens.load('m').threshold:.3f} for 'yes'" in printed
    assert "recall" in printed


def test_compare_explains_in_each_form(run):
    texts = ("-5 degrees is cold.", "5 degrees is cold.")
    assert "The numbers differ" in run("compare", *texts, "--html", "pair.html").out
    assert "<svg" in Path("pair.html").read_text("utf-8")
    assert (
        json.loads(run("compare", *texts, "--json").out)["score"] == pairlens.compare(*texts).score
    )


def test_predict_adds_flags_and_unmatched_words(run):
    text = "a,b\nPay 30 euros today.,Pay 40 euros.\n,Only one\n"
    first, second = rows(run("predict", "-", "--explain", stdin=text).out)
    assert list(first.values())[-4:] == [
        "addition: today / ; number: 30 euros / 40 euros",
        "30, today",
        "40",
        "different",
    ]
    assert list(second.values())[-4:] == ["", "", "Only, one", "different"]


def test_a_kept_column_is_not_taken_for_the_label(run, pairs, scores):
    write(
        "p.csv",
        ["a", "b", "label", "score"],
        [(*p, "x", s) for p, s in zip(pairs, scores, strict=True)],
    )
    run("extract", "p.csv", "--label", "score", "--keep", "label", "-o", "f.csv")
    assert (
        "'label_2'" in run("train", "f.csv", "--features", "precomputed", "-o", "m", status=2).err
    )


def test_baselines_and_vectors_work_in_every_command(run, examples):
    Path("v.txt").write_text("tea 1 0\ncoffee 1 1\n")
    own = ("--vectors", "v.txt")
    result = json.loads(run("compare", "tea", "coffee", "--model", "mean", *own, "--json").out)
    assert result["score"] == pytest.approx(0.5**0.5, abs=1e-4)
    assert (
        len(rows(run("predict", examples / "test.csv", "--model", "tfidf", "--explain").out)) == 30
    )
    run("evaluate", examples / "test.csv", "--model", "word2sent-v2", "--model", "similarity", *own)
    run("train", examples / "train.csv", "-o", "m", *own, *QUICK)
    assert json.loads(run("info", "m", "--json").out)["vectors"].endswith("v.txt")


@pytest.mark.parametrize(
    "command",
    [
        "train {} -o",
        "extract {} -o",
        "predict {} --model sif -o",
        "evaluate {} --model sif --report",
        "ablate {} --report",
        "compare a b --model sif --html",
    ],
)
def test_no_output_replaces_the_vectors(run, examples, command):
    Path("v.csv").write_text("tea 1 0\n")
    words = [examples / "test.csv" if word == "{}" else word for word in command.split()]
    assert "also an input" in run(*words, "v.csv", "--vectors", "v.csv", status=2).err


def test_a_neural_baseline_is_trained_transferred_and_used(run, examples):
    pytest.importorskip("torch")
    train = ("train", examples / "train.csv", "--baseline", "bilstm", "--epochs", 1)
    run(*train, "--size", 4, "-o", "first")
    run(*train, "--encoder", "first", "-o", "second")
    card = json.loads(run("info", "second", "--json").out)
    assert (card["baseline"], card["size"], card["frozen_encoder"]) == ("bilstm", 4, True)
    assert (
        json.loads(run("evaluate", examples / "test.csv", "--model", "second", "--json").out)["n"]
        == 30
    )
    assert len(run("predict", examples / "test.csv", "--model", "second").out.splitlines()) == 31


def test_options_of_the_ensemble_and_of_a_baseline_do_not_mix(run, examples):
    train = ("train", examples / "train.csv", "-o", "m")
    assert "Leave out" in run(*train, "--baseline", "cnn", "--recipe", "classic", status=2).err
    assert "go with --baseline" in run(*train, "--size", 8, status=2).err


def test_no_output_replaces_the_vectors_that_a_model_reads(run, examples):
    Path("v.txt").write_text("dog 1 0\ncat 0 1\n")
    data, quick = examples / "test.csv", ("--features", "embedding", "--members", "svm")
    run("train", data, *quick, "--vectors", "v.txt", "-o", "m")
    for command in (
        ("compare", "a", "b", "--model", "m", "--html"),
        ("evaluate", data, "--model", "m", "--report"),
        ("train", data, "--prior", "m", "-o"),
        ("ablate", data, "--prior", "m", "--report"),
    ):
        assert "also an input" in run(*command, "v.txt", status=2).err


def test_a_threshold_is_set_in_training_and_changed_afterwards(run, examples):
    data, quick = examples / "questions.csv", ("--features", "ngram", "--members", "svm")
    run("train", data, *quick, "--threshold", 0, "-o", "m")
    for options, expected in (((), "1"), (("--threshold", 1), "0")):
        rows = run("predict", data, "--model", "m", "--keep", "", *options).out.splitlines()
        assert {row.split(",")[0] for row in rows[1:]} == {expected}
    assert (
        json.loads(run("evaluate", data, "--model", "m", "--threshold", 1, "--json").out)["f1"] == 0
    )
    assert "gives scores" in run("predict", data, "--threshold", 0.5, status=2).err


def test_a_blank_label_does_not_turn_classes_into_fractions(run, examples):
    Path("pairs.csv").write_text((examples / "questions.csv").read_text() + "Why?,How?,\n")
    run("train", "pairs.csv", "--features", "ngram", "--members", "svm", "-o", "m")
    header = run("predict", "pairs.csv", "--model", "m").out.splitlines()[0]
    assert header.endswith("prediction,p_0,p_1")


def test_texts_given_as_precomputed_features(run, examples):
    arguments = ("train", examples / "questions.csv", "--features", "precomputed", "-o", "m")
    assert "pairlens extract" in run(*arguments, status=2).err


def test_what_extract_wrote_serves_a_model_that_reads_texts(examples, tmp_path, monkeypatch):
    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    monkeypatch.chdir(tmp_path)
    run("train", examples / "train.csv", "-o", "m", "--features", "ngram", "--members", "svm")
    run("extract", examples / "test.csv", "-o", "table.csv")
    found, wanted = (
        json.loads(run("evaluate", file, "--model", "m", "--json").stdout)["pearson"]
        for file in ("table.csv", examples / "test.csv")
    )
    assert found == pytest.approx(wanted)
    assert len(run("predict", "table.csv", "--model", "m").stdout.splitlines()) == 31


def test_train_points_to_the_remedies_for_a_rare_class(pairs, scores, tmp_path):
    with (tmp_path / "rare.csv").open("w", newline="", encoding="utf-8") as file:
        rare = scores >= np.sort(scores)[-9]
        csv.writer(file).writerows(
            [("a", "b", "label"), *((*p, int(y)) for p, y in zip(pairs, rare, strict=True))]
        )
    command = ["train", str(tmp_path / "rare.csv"), "-o", str(tmp_path / "m"), "--members", "svm"]
    assert "--threshold f1 or --class-weight balanced" in CliRunner().invoke(app, command).stderr
    chosen = CliRunner().invoke(app, [*command, "--threshold", "f1", "--class-weight", "balanced"])
    model = pairlens.load(tmp_path / "m")
    assert f"Threshold {model.threshold_:.3f}" in chosen.stdout
    assert model.class_weight == "balanced"
