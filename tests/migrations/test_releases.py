"""What each release saved opens whole. `scripts.release.pin_release` wrote the folders."""

import io
import json
import pickle
import sys
import warnings
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from typer.testing import CliRunner

import pairlens
from pairlens._cli.main import app
from pairlens._migrations.bridges import bridge_from
from pairlens._migrations.old_modules import OLD_MODULES
from scripts.corpora.datasets import benchmark, graded
from scripts.release import pin_release
from scripts.release.pin_release import opened

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/interface.json"))
SAVED = sorted([*HERE.glob("0*/*.pairlens"), *HERE.glob("0*/*.pickle.xz")])
REFIT = "Refit the bridges: python -m scripts.building.build_bridges"

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
every_file = pytest.mark.parametrize("path", SAVED, ids=lambda p: f"{p.parent.name}-{p.name}")
pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.InconsistentVersionWarning", "ignore:This was saved by"
)


@pytest.fixture(autouse=True)
def _module_of_the_users_feature(monkeypatch):
    monkeypatch.setitem(sys.modules, "scripts.pin_release", pin_release)


def classes_named(pickled):
    """Our own classes that a pickle names, as (module, name)."""
    named = set()

    class Recording(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    Recording(io.BytesIO(pickled)).load()
    return {(module, name) for module, name in named if module.startswith("pairlens")}


def assert_only_public(thing, *, also_within=True):
    pickled = pickle.dumps(thing)
    for module, name in classes_named(pickled):
        assert name in import_module(module).__all__
    if also_within:  # fitted members lie in a pickle of their own, which is read on demand
        assert b"pairlens._" not in pickled
        assert b"pairlens.ensemble._" not in pickled


@every_release
@pytest.mark.parametrize("part", ["builtin", "symmetric"])
def test_the_classic_features_keep_their_values(release, part):
    features = pairlens.PairFeatures("classic", symmetric=part == "symmetric")
    then = np.load(release / "features.npz")[part][:, :47]
    np.testing.assert_allclose(features.transform(pin_release.pinned_pairs()), then, 1e-5, 1e-5)


@every_release
def test_every_other_feature_is_bridged_or_has_hardly_moved(release):
    recorded, bridge = np.load(release / "features.npz"), bridge_from(release.name)
    is_kept = [not (bridge and bridge.supplies(name)) for name in recorded["names"]]
    names, then = recorded["names"][is_kept], recorded["builtin"][:, is_kept]
    now = pairlens.PairFeatures(names.tolist()).transform(pin_release.pinned_pairs())
    has_moved = np.mean((now - then) ** 2, axis=0) > 0.02 * then.var(axis=0) + 1e-9
    assert names[has_moved].tolist() == [], REFIT


def assert_close_on_everyday_pairs(path, thing, is_bridged):
    then = np.load(path.with_name("everyday.npz"))[path.name]
    now = pin_release.everyday_outputs(path.name, thing)
    if isinstance(thing, pairlens.Index):
        assert np.mean(now == then) >= 0.95, REFIT
    elif "answer" in path.name:  # it has only 24 rows; its accuracy is held on public data below
        assert np.mean(now.argmax(axis=1) == then.argmax(axis=1)) >= 0.9, REFIT
    elif is_bridged:
        assert np.corrcoef(now.ravel(), then.ravel())[0, 1] >= 0.97, REFIT
    else:  # only the pairs whose negations are now read better may move
        assert np.isclose(now, then, atol=1e-4).mean() >= 0.9


@every_file
def test_what_a_release_saved_opens_and_gives_the_same_or_nearly(path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        thing = opened(path)
    then = np.load(path.with_name("outputs.npz"))[path.name]
    now = pin_release.outputs(path.name, thing)
    is_bridged = any("This was saved by" in str(warning.message) for warning in caught)
    if not is_bridged and not getattr(thing, "negation_weight", 0):
        np.testing.assert_allclose(now, then, atol=1e-4)
    elif "features" not in path.name:
        assert_close_on_everyday_pairs(path, thing, is_bridged)
    if is_bridged and not isinstance(thing, pairlens.Index):
        # The pinned pairs are made to set off every old rule, which a bridge can only estimate.
        assert np.corrcoef(now.ravel(), then.ravel())[0, 1] >= 0.8, REFIT
    again = pickle.loads(pickle.dumps(thing))
    np.testing.assert_array_equal(pin_release.outputs(path.name, again), now)
    assert_only_public(thing, also_within=False)


@pytest.mark.parametrize(("release", "then"), [("0.1.0", 0.8675), ("0.2.0", 0.8718)])
def test_a_saved_copy_of_similarity_keeps_its_accuracy(release, then, data_folder):
    """`then` is what that release itself measured, on STS-B's development split."""
    X, y = benchmark("stsb", "dev")
    now = np.corrcoef(opened(HERE / release / "shipped-similarity.pairlens").predict(X), y)[0, 1]
    assert now == pytest.approx(then, abs=0.01), REFIT


def test_a_saved_copy_of_answer_keeps_its_accuracy(data_folder):
    rows = graded("scientsbank", "test-unseen-questions") + graded("evouna", "nq")[::10]
    now = opened(HERE / "0.2.0" / "shipped-answer.pairlens").predict([row[:3] for row in rows])
    then = 0.8651  # as 0.2.0 itself measured
    assert np.mean(now == [row.label for row in rows]) == pytest.approx(then, abs=0.02), REFIT


@every_release
@pytest.mark.parametrize("name", ["own-member", "own-classifier", "model-prior", "cosine-prior"])
def test_an_old_pickle_explains_and_can_be_fitted_again(release, name, pairs, scores, answers):
    model = opened(release / f"{name}.pickle.xz")
    result = pairlens.compare(*pairs[0], model=model)
    total = result.score if result.label is None else result.probabilities[result.label]
    assert result.base + sum(result.contributions.values()) == pytest.approx(total)
    y = scores if result.label is None else answers
    rows = slice(None if getattr(model, "min_precision", None) else 30)  # which needs more labels
    assert len(clone(model).fit(pairs[rows], y[rows]).predict(pairs[:3])) == 3


def test_an_old_pickle_keeps_its_fitted_members():
    model = opened(HERE / "0.2.0" / "own-member.pickle.xz")
    assert list(model.named_estimators_) == ["svm", "ridge"]
    assert len(model.final_estimator_.coef_) == 2
    assert_only_public(model)


@pytest.mark.parametrize("path", sorted(HERE.glob("0.1.0/*.pairlens")), ids=lambda path: path.stem)
def test_an_old_model_can_be_saved_again(path, tmp_path):
    pairlens.save(model := opened(path), tmp_path / "again")
    np.testing.assert_array_equal(
        pin_release.outputs(path.name, pairlens.load(tmp_path / "again")),
        pin_release.outputs(path.name, model),
    )


def test_a_bridged_model_says_so_once_and_refits_on_todays_features(pairs, scores):
    path = HERE / "0.1.0" / "shipped-similarity.pairlens"
    with pytest.warns(pairlens.PairlensWarning, match="0.1.0.*Train it again") as caught:
        model = pairlens.load(path)
    assert len(caught) == 1
    card = json.loads(CliRunner().invoke(app, ["info", str(path), "--json"]).stdout)
    assert "From pairlens 0.1.0" in card["migrated"]
    assert "negation_conflict" in model.feature_names_
    refitted = clone(model).set_params(members=["svm"]).fit(pairs, scores)
    assert "negation_conflict" not in refitted.feature_names_
    assert "changed_negations" in refitted.feature_names_


def test_a_family_that_has_gone_names_its_successors():
    with pytest.raises(pairlens.PairlensError, match=r"'roles' has gone.*differences,counterparts"):
        pairlens.PairFeatures("classic,roles").fit([("a", "b")])


@every_release
def test_the_results_of_jobs_open(release):
    results = opened(release / "results.xz")
    assert len(results["pairs"]) == results["evaluation"].n == results["ablation"].n == 30
    assert "ngram" in repr(results["ablation"])
    assert "pearson" in repr(results["evaluation"]).lower()
    assert results["matches"].to_dict()["candidate"] == ["pay thirty euros", "Pay 90 euros."]
    assert results["matches"][0][1].flags[0].kind == "number"
    assert results["duplicates"].to_dict()["group"] == [0, 1, 0]
    assert results["alignment"][0].a == "Pay"
    if "diff" in results:
        assert "90" in results["diff"].to_html()
        assert [paragraph.doubts for paragraph in results["diff"].paragraphs] == [[]]
        assert [flag.kind for flag in results["grades"].flags[0]] == ["number"]
    assert_only_public(results)


def test_every_class_that_an_old_pickle_may_name_is_found():
    for module, names in OLD_MODULES.items():
        for name in names.split():
            assert isinstance(getattr(import_module(f"pairlens.{module}"), name), type)
    with pytest.raises(ModuleNotFoundError):
        import_module("pairlens._nowhere")


def test_new_pickles_hold_only_public_classes(regressor, classifier):
    assert_only_public([regressor, classifier, pairlens.Index(["It rains."])])


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(pairlens.PairlensError, match="Upgrade pairlens"):
        pairlens.PairFeatures().__setstate__({"pairlens_state": 99, "attributes": {}})
