import json
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import GridSearchCV

import pairlens
from pairlens import PairlensError
from pairlens._models.archive import read_archive, write_archive
from pairlens._models.networks import ARCHITECTURES, layer_shapes, sentences_of
from pairlens.baselines import NeuralClassifier, NeuralRegressor
from pairlens.features._pairs import Chunk

torch = pytest.importorskip("torch")

from pairlens.baselines._neural.training import Learner, Lessons  # noqa: E402

SMALL = {"size": 8, "max_epochs": 3}
ODD = [("", ""), ("", "One."), ("Yes", "?"), ("A dog runs. " * 40, "A dog")]
each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)


@pytest.fixture(scope="module", params=ARCHITECTURES)
def network(request, pairs, answers):
    return NeuralClassifier(request.param, **SMALL).fit(pairs, answers)


def topics(count, seed):
    """Pairs that are "same" when both texts name an animal, or both a vehicle."""
    random = np.random.default_rng(seed)
    words = np.array([["dog", "cat", "horse"], ["car", "bus", "train"]])
    kinds = random.integers(2, size=(count, 2))
    X = [tuple(f"I saw a {random.choice(words[kind])} today" for kind in row) for row in kinds]
    return X, kinds[:, 0] == kinds[:, 1]


@each_architecture
def test_both_tasks_are_learnt(architecture):
    (X, same), (new, truth) = topics(300, 0), topics(50, 1)
    settings = {"size": 16, "max_epochs": 8, "batch_size": 16, "learning_rate": 0.003}
    classifier = NeuralClassifier(architecture, **settings).fit(X, np.where(same, "same", "other"))
    assert classifier.predict(new).tolist() == np.where(truth, "same", "other").tolist()
    scores = NeuralRegressor(architecture, **settings).fit(X, 10 + 20 * same).predict(new)
    np.testing.assert_allclose(scores, 10 + 20 * truth, atol=6)
    assert 10 <= scores.min() < scores.max() <= 30


def test_the_arrays_predict_what_pytorch_does(network, pairs):
    rows, fitted = np.arange(24), network._network
    chunk = Chunk(0, pairs[:20] + ODD)
    batch = fitted.analyse(chunk)
    shapes = layer_shapes(fitted.method, 256, 8, 2)
    lessons = Lessons(sentences_of(batch), rows, rows, rows, rows)
    learner = Learner(lessons, shapes, fitted.method, 0.5).eval()
    ours = replace(fitted, layers=tuple(learner.layers())).score(batch, chunk)
    np.testing.assert_allclose(ours, learner(rows).softmax(1).detach(), atol=1e-6)


def test_the_convolutions_are_pytorchs_own(pairs, answers):
    fitted = NeuralClassifier("hierarchical-cnn", **SMALL).fit(pairs, answers)._network
    sentences = sentences_of(fitted.analyse(Chunk(0, pairs[:2])))
    values, pooled = torch.tensor(sentences.flagged()[slice(*sentences.words.offsets[1:3])]).T, []
    for weights, bias in fitted.layers[:3]:
        filters = torch.tensor(weights).double().reshape(8, 3, -1).transpose(1, 2)
        values = torch.conv1d(values, filters, torch.tensor(bias).double(), padding=1).relu()
        pooled.append(values.amax(1))
    np.testing.assert_allclose(fitted.encode(sentences)[1], torch.cat(pooled), atol=1e-9)


def test_the_overlap_flag_marks_the_words_that_both_texts_have(network):
    batch = network._network.analyse(Chunk(0, [("Dogs chase cats.", "cats nap"), ("nap", "dogs")]))
    assert sentences_of(batch).shared.tolist() == [0, 0, 1, 1, 0, 0, 0]


def test_the_default_shapes_are_the_published_ones():
    sizes = {name: architecture.size for name, architecture in ARCHITECTURES.items()}
    assert layer_shapes("cnn", 300, sizes["cnn"], 0) == [(300, 301), (300, 600), (6, 300)]
    assert layer_shapes("bilstm", 300, 1024, 3)[2:] == [(512, 4 * 2048), (3, 512)]


def test_neighbours_never_change_a_prediction(network, pairs):
    mixed = pairs[:20] + ODD
    together = network.predict_proba(mixed)
    np.testing.assert_array_equal(together, [network.predict_proba([pair])[0] for pair in mixed])
    np.testing.assert_array_equal(together[::-1], network.predict_proba(mixed[::-1]))
    np.testing.assert_allclose(together.sum(axis=1), 1, rtol=1e-12)
    assert network.predict([]).shape == (0,)


def test_the_seed_decides_the_model_and_the_callers_state_is_left_alone(network, pairs, answers):
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    again, other = (clone(network).set_params(random_state=n).fit(pairs, answers) for n in (0, 1))
    np.testing.assert_array_equal(again.predict_proba(pairs), network.predict_proba(pairs))
    assert (other.predict_proba(pairs) != network.predict_proba(pairs)).any()
    assert torch.equal(state, torch.get_rng_state())
    assert threads == torch.get_num_threads()


def test_training_stops_early_and_keeps_the_best_epoch():
    """The validation labels are the wrong way round, so learning makes them worse."""
    X, same = topics(200, 0)
    model = NeuralRegressor("cnn", size=8, patience=2, dropout=0, batch_size=16)
    model.fit(X, 5.0 * same, X_val=X, y_val=5.0 * ~same)
    errors = [epoch["validation_error"] for epoch in model.history_]
    assert len(errors) == np.argmin(errors) + 3 < model.max_epochs
    assert np.mean((model.predict(X) - 5.0 * ~same) ** 2) == pytest.approx(min(errors), rel=1e-4)


def test_a_group_is_held_out_whole():
    X, same = topics(200, 0)
    model = NeuralRegressor("cnn", size=8, batch_size=16, max_epochs=2)
    model.fit(X, 5.0 * same, groups=same)
    assert model._network.card["training_pairs"] in (same.sum(), (~same).sum())


def test_the_heavier_of_two_opposite_labels_wins():
    X, same = topics(150, 0)
    model = NeuralClassifier("cnn", size=16, batch_size=16, max_epochs=6, learning_rate=0.003)
    model.fit(X * 2, np.r_[same, ~same], sample_weight=[1] * 150 + [20] * 150)
    assert (model.predict(X) == ~same).all()


def test_transfer_trains_only_the_head(network, pairs, scores, tmp_path):
    moved = clone(
        NeuralRegressor(network.architecture, encoder=FrozenEstimator(network), max_epochs=2)
    )
    pairlens.save(moved.fit(pairs, scores), tmp_path / "m")
    refitted = clone(pairlens.load(tmp_path / "m")).fit(pairs, scores)
    *encoder, hidden, last = refitted._network.layers
    for ours, theirs in zip(encoder, network._network.layers[:-2], strict=True):
        np.testing.assert_array_equal(ours.weights, theirs.weights)
    assert (hidden.weights != network._network.layers[-2].weights).any()
    assert len(last.bias) == 6


def test_a_saved_network_predicts_the_same_and_can_be_refitted(network, pairs, answers, tmp_path):
    pairlens.save(network, tmp_path / "m")
    loaded = pairlens.load(tmp_path / "m")
    assert loaded.get_params() == network.get_params()
    for copy in (loaded, pickle.loads(pickle.dumps(network))):
        np.testing.assert_array_equal(copy.predict_proba(pairs), network.predict_proba(pairs))
    expected = network.score(pairs, answers)
    assert pairlens.evaluate(tmp_path / "m", pairs, answers).accuracy == pytest.approx(expected)
    result = pairlens.compare(*pairs[0], model=loaded)
    assert result.base + sum(result.contributions.values()) == pytest.approx(
        network.predict_proba(pairs[:1]).max()
    )


def test_a_network_is_a_prior_inside_a_model_file(network, pairs, scores, tmp_path):
    model = pairlens.SimilarityRegressor("ngram", members=["svm"], prior=network).fit(pairs, scores)
    pairlens.save(model, tmp_path / "m")
    np.testing.assert_array_equal(
        pairlens.load(tmp_path / "m").predict(pairs), model.predict(pairs)
    )


def test_a_saved_network_predicts_without_pytorch(network, pairs, tmp_path):
    pairlens.save(network, tmp_path / "m")
    code = (
        "import sys; sys.modules['torch'] = None; import json, pairlens;"
        "print(json.dumps(pairlens.compare(*sys.argv[2:], model=sys.argv[1]).probabilities))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path / "m", *pairs[0]])
    assert list(json.loads(printed).values()) == network.predict_proba(pairs[:1])[0].tolist()


@pytest.mark.parametrize("damage", ["shape", "nan", "missing", "size", "name"])
def test_a_damaged_network_is_refused(network, damage, tmp_path):
    pairlens.save(network, tmp_path / "m")
    with (tmp_path / "m").open("rb") as file:
        manifest, arrays = read_archive(file)
    weights = arrays.pop("network/layer0/weights")
    if damage != "missing":
        changed = {"shape": weights[:, 1:].copy(), "nan": weights * np.nan}
        arrays["network/layer0/weights"] = changed.get(damage, weights)
    manifest["network"] |= {"size": {"size": 9}, "name": {"architecture": "x"}}.get(damage, {})
    write_archive(tmp_path / "m", manifest, arrays)
    with pytest.raises(PairlensError, match="damaged"):
        pairlens.load(tmp_path / "m")


def test_own_vectors_and_symmetry(pairs, scores, tmp_path):
    (tmp_path / "v.txt").write_text("the 1 0 0\ndog 0 1 0\ncat 0 1 1\n")
    model = NeuralRegressor(vectors=tmp_path / "v.txt", symmetric=True, **SMALL).fit(pairs, scores)
    assert model._network.layers[0].weights.shape == (4 * 8, 3 + 8)
    pairlens.save(model, tmp_path / "m")
    swapped = pairlens.load(tmp_path / "m").predict([(b, a) for a, b in pairs])
    np.testing.assert_array_equal(swapped, model.predict(pairs))


def test_a_grid_search(pairs, scores):
    search = GridSearchCV(NeuralRegressor("cnn", max_epochs=1), {"size": [2, 3]}, cv=2)
    best = search.fit(pairs, scores).best_estimator_
    assert len(best._network.layers[0].bias) == search.best_params_["size"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"architecture": "gru"}, "Use cnn, hierarchical-cnn, bilstm"),
        ({"optimizer": "lion"}, "Use adam, sgd"),
        ({"size": 0}, "size must be"),
        ({"size": 10**11}, "size must be"),
        ({"dropout": 1}, "dropout must"),
        ({"learning_rate": 0}, "learning_rate must"),
        ({"device": "abacus"}, "cannot use the device"),
        ({"encoder": "file"}, "pairlens.load"),
        ({"encoder": NeuralClassifier()}, "not fitted"),
    ],
)
def test_unsound_settings(settings, message, pairs, scores):
    with pytest.raises(PairlensError, match=message):
        NeuralRegressor(**settings).fit(pairs, scores)


def test_predicting_needs_fitting(pairs):
    with pytest.raises(NotFittedError):
        NeuralClassifier().predict(pairs)
