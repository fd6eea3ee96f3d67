"""What holds for every public function and estimator."""

import doctest
import inspect
import re

import pytest

import pairlens
from pairlens import baselines

PUBLIC = {name: getattr(m, name) for m in (pairlens, baselines) for name in m.__all__}
CALLED = [
    name
    for name, thing in PUBLIC.items()
    if inspect.isfunction(thing) or hasattr(thing, "fit") or name in ("Index", "Feature")
]
X = [("A dog runs.", "A dog is running."), ("A dog runs.", "Taxes rose again.")] * 6
Y = [5, 0] * 6
SMALL = {"features": "ngram", "members": ["svm"]}
WRONG = (object(), 2.5j, [[{}]], {1: 2}, b"x", len)


@pytest.mark.parametrize("name", CALLED)
def test_the_docstring_describes_each_parameter_and_has_an_example(name):
    text = inspect.getdoc(PUBLIC[name])
    described = re.search(r"Parameters\n-+\n(.*?)\n\n\w+\n---", text, re.DOTALL)[1]
    heads = re.findall(r"^\S[^:\n]*", described, re.MULTILINE)
    assert set(inspect.signature(PUBLIC[name]).parameters) - {"options"} <= set(
        re.findall(r"\w+", str(heads))
    )
    assert "Examples\n--------\n>>> " in text


@pytest.mark.parametrize("name", [name for name, thing in PUBLIC.items() if inspect.isclass(thing)])
def test_the_examples_of_a_class_run(name):
    """pytest does not find these, because a public class names its package and not its file."""
    if name.startswith("Neural"):
        pytest.importorskip("torch")
    for example in doctest.DocTestFinder().find(PUBLIC[name], module=False, globs=PUBLIC):
        assert doctest.DocTestRunner().run(example).failed == 0, example.name


def fitted(kind):
    return lambda X, y, **settings: kind(**settings).fit(X, y).predict(X)


def sound_calls():
    """Each function, the signature whose parameters it takes, and arguments that work."""
    data, model = {"X": X, "y": Y}, pairlens.SimilarityRegressor(**SMALL)
    for function, given in (
        (pairlens.compare, {"a": "A dog.", "b": "A cat.", "model": "sif"}),
        (pairlens.evaluate, {"model": "sif", **data}),
        (pairlens.ablate, {"estimator": model, **data, "cv": 2, "studies": "only"}),
        (pairlens.load, {"model": "sif"}),
        (pairlens.diff, {"old": "A dog.", "new": "A cat.", "model": "sif"}),
    ):
        yield function, function, given
    for kind in (pairlens.SimilarityRegressor, pairlens.PairClassifier):
        yield fitted(kind), kind, data | SMALL
    for kind in (baselines.SIF, baselines.Word2Sent, baselines.SVMScorePredictor):
        yield fitted(kind), kind, data


@pytest.mark.filterwarnings("ignore::pairlens.PairlensWarning")
@pytest.mark.parametrize(
    ("call", "given", "name"),
    [
        pytest.param(call, given, name, id=f"{owner.__name__}-{name}")
        for call, owner, given in sound_calls()
        for name in {**inspect.signature(owner).parameters, **given}
    ],
)
def test_an_argument_of_the_wrong_type_is_a_pairlens_error(call, given, name):
    escaped = []
    for value in WRONG:
        try:
            call(**given | {name: value})
        except pairlens.PairlensError:
            continue
        except Exception as error:
            escaped.append((value, error))
    assert escaped == []
