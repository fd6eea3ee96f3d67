"""What each release computed, saved and offered. `scripts/release/pin_release.py` wrote the folders."""

import hashlib
import json
import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone

import pairlens
from pairlens._lexicon import cues, numerals, word_types, wordnet
from pairlens._text import builtin, cleaning, tokenizer
from scripts.release import pin_release

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
SAVED = [p for r in RELEASES for kind in ("*.pairlens", "*.xz") for p in sorted(r.glob(kind))]
NEW_NAME = "Released values never change: give the new behaviour a new name. See CONTRIBUTING.md."

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


def opened(path):
    if path.suffix == ".pairlens":
        return pairlens.load(path)
    return pickle.loads(lzma.decompress(path.read_bytes()))


@every_release
@pytest.mark.parametrize(
    ("part", "settings"),
    [("builtin", {}), ("symmetric", {"symmetric": True}), ("spacy", {"analyzer": "spacy"})],
)
def test_every_feature_keeps_its_values(release, part, settings):
    if part == "spacy":
        pytest.importorskip("en_core_web_sm")
    recorded = np.load(release / "features.npz")
    names, then = recorded["names"].tolist(), recorded[part]
    pairs = pin_release.pinned_pairs()[: len(then)]
    now = pairlens.PairFeatures(names, **settings).transform(pairs)
    moved = np.argwhere(~np.isclose(now, then, rtol=1e-5, atol=1e-5))
    changes = [f"{names[k]} of {pairs[i]}: {then[i, k]} is now {now[i, k]}" for i, k in moved[:5]]
    assert not changes, NEW_NAME


def test_the_word_lists_and_rules_of_the_first_version_are_frozen():
    """The pinned pairs cannot notice a word that is added to a list, but this digest does."""
    frozen = [
        *(cues._CLASSES, cues._SCALES, cues._UNITS, cues._PERSONS, cues._PREFIXES),
        *(wordnet._ENDINGS, numerals._WORDS, numerals.SCALE_LETTERS, word_types._PUNCTUATION),
        *(sorted(cues.STOP_WORDS), cleaning._PLAIN, builtin._FORMS),
        tokenizer._TOKEN.pattern,
    ]
    digest = hashlib.sha256(" ".join(json.dumps(frozen).split()).encode()).hexdigest()
    assert digest[:16] == "a8f984e54f75fff5", NEW_NAME


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_what_a_release_saved_opens_and_gives_the_same(path):
    then, thing = np.load(path.with_name("outputs.npz"))[path.name], opened(path)
    np.testing.assert_allclose(pin_release.outputs(thing), then, atol=1e-4, err_msg=NEW_NAME)
    again = pickle.loads(pickle.dumps(thing))
    np.testing.assert_allclose(pin_release.outputs(again), then, atol=1e-4)


@pytest.mark.parametrize("name", ["own-member", "own-classifier", "model-prior", "cosine-prior"])
def test_an_old_pickle_explains_and_can_be_fitted_again(name, pairs, scores, answers):
    model = opened(RELEASES[0] / f"{name}.pickle.xz")
    result = pairlens.compare(*pairs[0], model=model)
    total = result.score if result.label is None else result.probabilities[result.label]
    assert result.base + sum(result.contributions.values()) == pytest.approx(total)
    y = scores if result.label is None else answers
    assert len(clone(model).fit(pairs, y).predict(pairs[:3])) == 3


@pytest.mark.parametrize("path", sorted(RELEASES[0].glob("*.pairlens")), ids=lambda path: path.stem)
def test_an_old_model_can_be_saved_again(path, tmp_path):
    pairlens.save(opened(path), tmp_path / "again")
    then = np.load(path.with_name("outputs.npz"))[path.name]
    np.testing.assert_allclose(
        pin_release.outputs(pairlens.load(tmp_path / "again")), then, atol=1e-4
    )


# Defaults that were changed on purpose. CHANGELOG.md gives the reasons.
NEW_DEFAULTS = {
    ("pairlens.dedupe", "keep_apart"),
    ("pairlens.match", "shortlist"),
    ("pairlens.Index.match", "shortlist"),
}


@every_release
def test_every_public_name_and_parameter_stays(release):
    now = pin_release.interface()["names"]
    for name, then in json.loads((release / "interface.json").read_text("utf-8"))["names"].items():
        assert name in now
        for place, (parameter, kind, default) in enumerate(then or ()):
            own = {entry[0]: entry for entry in now[name]}[parameter]
            assert own[1] == kind, (name, parameter)
            assert own[2] == default or (name, parameter) in NEW_DEFAULTS, (name, parameter)
            assert kind != "POSITIONAL_OR_KEYWORD" or now[name][place] == own, (name, parameter)
        added = [
            entry for entry in now[name] or () if then and entry[0] not in np.array(then)[:, 0]
        ]
        assert all(default or kind == "VAR_KEYWORD" for _, kind, default in added), name


@every_release
def test_every_command_and_flag_stays(release):
    now = pin_release.interface()["commands"]
    then = json.loads((release / "interface.json").read_text("utf-8"))["commands"]
    for command, flags in then.items():
        assert {flag: now[command].get(flag) for flag in flags} == flags, command
