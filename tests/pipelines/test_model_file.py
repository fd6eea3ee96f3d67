import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor

import pairlens
from pairlens import Feature, PairClassifier, PairlensError, SimilarityRegressor
from pairlens._models.archive import read_archive, write_archive


@pytest.fixture
def saved(regressor, tmp_path):
    pairlens.save(regressor, tmp_path / "model.pairlens")
    return tmp_path / "model.pairlens"


def test_a_loaded_model_predicts_the_same_and_can_be_refitted(saved, regressor, pairs, scores):
    loaded = pairlens.load(saved)
    assert type(loaded) is SimilarityRegressor
    np.testing.assert_array_equal(loaded.predict(pairs), regressor.predict(pairs))
    np.testing.assert_array_equal(
        clone(loaded).fit(pairs, scores).predict(pairs), loaded.predict(pairs)
    )


@pytest.mark.parametrize("labels", [("no", "yes"), (3, 7), (False, True)])
def test_a_classifier_keeps_its_labels_and_threshold(labels, table, scores, tmp_path):
    y = [labels[int(score >= 3.5)] for score in scores]
    model = PairClassifier("precomputed", members=["svm", "boosting"], threshold=0.8).fit(table, y)
    pairlens.save(model, tmp_path / "m")
    loaded = pairlens.load(tmp_path / "m")
    assert loaded.get_params() == model.get_params()
    assert loaded.classes_.dtype == model.classes_.dtype
    np.testing.assert_array_equal(loaded.predict(table), model.predict(table))


def test_the_file_is_a_manifest_and_arrays_and_always_the_same_bytes(saved, regressor, tmp_path):
    with zipfile.ZipFile(saved) as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".npy"}
        assert json.loads(archive.read("manifest.json"))["features"] == list(
            regressor.feature_names_
        )
    pairlens.save(pairlens.load(saved), tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"members": [("near", KNeighborsRegressor())]}, "member 'near'"),
        (
            {"features": Feature("mine", lambda a, b: len(a.text)), "members": ["svm"]},
            "feature 'mine'",
        ),
    ],
)
def test_own_code_is_refused_and_the_old_file_stays(settings, named, saved, pairs, scores):
    before = saved.read_bytes()
    with pytest.raises(PairlensError, match=f"{named}.*pickle"):
        pairlens.save(SimilarityRegressor(**settings).fit(pairs, scores), saved)
    assert saved.read_bytes() == before


def test_names_win_over_files(saved, monkeypatch):
    monkeypatch.chdir(saved.parent)
    saved.rename("similarity")
    assert pairlens.load("similarity").symmetric
    assert not pairlens.load("./similarity").symmetric
    with pytest.raises(FileNotFoundError, match="no model 'other'"):
        pairlens.load("other")


def put(array, place, value):
    array[place] = value


@pytest.mark.parametrize(
    ("alter", "message"),
    [
        (lambda m, a: m.update(format_version=99), "version 99, is newer"),
        (lambda m, a: put(m["features"], 0, "telepathy"), "feature 'telepathy'"),
        (
            lambda m, a: m["extraction"]["tables"].update(vectors="0"),
            "another file for the vectors",
        ),
        (lambda m, a: m["extraction"].update(release="9.0.0"), "from pairlens 9.0.0"),
        (lambda m, a: m["members"][0].update(estimator="svm", kind="own"), "lacks 'own'"),
        (lambda m, a: m["features"].pop(), "wrong type or shape"),
        (lambda m, a: m.pop("members"), "lacks 'members'"),
        (lambda m, a: m["members"].pop(), "wrong type or shape"),
        (lambda m, a: m.update(classes=["x", "y"]), "wrong number of outputs"),
        (lambda m, a: m.update(label_range=[5, 0]), "range"),
        (lambda m, a: put(a["member1/left"], 0, 0), "loops"),
        (lambda m, a: put(a["member1/left"], 0, 10**9), "leaves its array"),
        (lambda m, a: put(a["member1/roots"], 0, 10**9), "starts outside"),
        (lambda m, a: put(a["member1/feature"], 0, 10**6), "feature that is not there"),
        (lambda m, a: put(a["member1/outputs"], 0, 1), "too many outputs"),
        (lambda m, a: put(a["member0/weights"], 0, np.nan), "not finite"),
        (lambda m, a: put(a["scaler/scale"], 0, 0), "scaler"),
        (lambda m, a: a.update({"member0/vectors": a["member0/vectors"][:, 1:]}), "shape"),
    ],
)
def test_a_crafted_file_with_a_true_checksum_is_refused(alter, message, saved):
    with saved.open("rb") as file:
        manifest, arrays = read_archive(file)
    alter(manifest, arrays)
    write_archive(saved, manifest, arrays)
    with pytest.raises(PairlensError, match=message):
        pairlens.load(saved)


def test_an_edited_file_is_refused(saved):
    with zipfile.ZipFile(saved) as archive:
        content = {name: archive.read(name) for name in archive.namelist()}
    content["stacker/intercept.npy"] = content["stacker/intercept.npy"][:-8] + bytes(8)
    with zipfile.ZipFile(saved, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    with pytest.raises(PairlensError, match="checksum"):
        pairlens.load(saved)


def test_truncated_files_and_pickles_are_refused(saved, regressor):
    for content, message in [
        (saved.read_bytes()[:-100], "damaged"),
        (pickle.dumps(regressor), "looks like a pickle"),
        (b"", "not a model file"),
    ]:
        saved.write_bytes(content)
        with pytest.raises(PairlensError, match=message):
            pairlens.load(saved)
