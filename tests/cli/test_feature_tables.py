"""A table of features is scored only by a model whose features mean the same."""

import shutil
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import pairlens
from pairlens._migrations.bridges import Bridge
from pairlens.features._registry import select

TRAIN = ("--features", "ngram", "--members", "svm")


@pytest.fixture(autouse=True)
def _pair_file(run, examples):
    lines = (examples / "train.csv").read_text("utf-8").splitlines(keepends=True)
    Path("p.csv").write_text("".join(lines[:25]), "utf-8")


def extract(run, name, *more):
    run("extract", "p.csv", "--features", "ngram", "-o", name, *more)


def as_of_0_2_0(path, feature_set):
    metadata = {"pairlens_version": "0.2.0", "feature_set": feature_set, "features": "[]"}
    pq.write_table(pq.read_table(path).replace_schema_metadata(metadata), path)


@pytest.mark.parametrize("kind", ["parquet", "npz"])
@pytest.mark.parametrize("source", ["texts", "table"])
def test_a_table_with_other_settings_is_refused(run, kind, source):
    extract(run, right := f"right.{kind}", "--symmetric")
    extract(run, wrong := f"wrong.{kind}")
    if source == "texts":
        run("train", "p.csv", *TRAIN, "--symmetric", "-o", "m")
    else:
        run("train", right, "--features", "precomputed", "--members", "svm", "-o", "m")
    for command in ("predict", "evaluate"):
        assert run(command, right, "--model", "m", "-q").err == ""
        assert "again, with --symmetric" in run(command, wrong, "--model", "m", status=2).err


def test_other_vectors_are_refused(run):
    Path("v.txt").write_text("the 1 0 0\ndog 0 1 0\ncat 0 0 1\n")
    extract(run, "f.npz", "--vectors", "v.txt")
    run("train", "p.csv", *TRAIN, "-o", "m")
    assert "again, without --vectors" in run("predict", "f.npz", "--model", "m", status=2).err


def test_tables_that_are_learnt_from_together_must_agree(run):
    Path("shards").mkdir()
    extract(run, one := "shards/1.parquet")
    extract(run, two := "shards/2.parquet", "--symmetric")
    for command in (f"train {one} {two} -o m", "train shards -o m", f"ablate {one} --test {two}"):
        ran = run(*command.split(), "--features", "precomputed", status=2)
        assert "2.parquet was extracted with --symmetric" in ran.err


@pytest.mark.parametrize(
    ("feature_set", "problem"),
    [
        ("10-ab12", None),
        ("10-ab12+symmetric", "with --symmetric"),
        ("10-ab12+spacy", "with --analyzer spacy"),
        ("10-ab12+vectors-1f3a9c", "digest 1f3a9c"),
    ],
)
def test_an_older_file_is_judged_by_the_feature_set_that_it_names(run, feature_set, problem):
    extract(run, "f.parquet")
    as_of_0_2_0("f.parquet", feature_set)
    run("train", "p.csv", *TRAIN, "-o", "m")
    ran = run("predict", "f.parquet", "--model", "m", status=2 if problem else 0)
    assert (problem or "") in ran.err


def test_a_column_whose_meaning_has_changed_since_its_release_is_refused(run, monkeypatch):
    changed = str(select("ngram")[0])
    monkeypatch.setattr(Bridge, "supplies", lambda _, feature: feature == changed)
    extract(run, "new.parquet")
    as_of_0_2_0(shutil.copy("new.parquet", "old.parquet"), "10-ab12")
    extract(run, "new.npz")
    with np.load("new.npz") as arrays:
        np.savez("old.npz", **{name: arrays[name] for name in ("features", "feature_names")})
    run("train", "p.csv", *TRAIN, "-o", "m")
    run("train", "old.parquet", "--features", "precomputed", "--members", "svm", "-o", "old")
    for table, model in (("old.parquet", "m"), ("old.npz", "m"), ("new.npz", "old")):
        with pytest.raises(pairlens.PairlensError, match=f"'{changed}' has changed its meaning"):
            pairlens.predict_file(table, model=model)
    assert pairlens.predict_file("old.npz", "out.csv", model="old") == 24
