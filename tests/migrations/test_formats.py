"""A small file of each first format, beside what it must give."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest

import pairlens
from pairlens import Index
from pairlens._lexicon.vectors import UNIT
from pairlens.features._own_vectors import own_vectors

FORMATS = Path(__file__).with_name("formats")
pytestmark = pytest.mark.filterwarnings("ignore:This was saved by")


@pytest.mark.parametrize("path", sorted(FORMATS.glob("*.pairlens")), ids=lambda path: path.stem)
def test_model_files_of_every_format_version_predict_as_when_they_were_saved(path):
    recorded = json.loads(path.with_suffix(".json").read_text("utf-8"))
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = pairlens.load(path)
    now = getattr(model, "predict_proba", model.predict)(recorded["pairs"])
    if any("This was saved by" in str(warning.message) for warning in caught):
        assert np.corrcoef(now.ravel(), np.ravel(recorded["outputs"]))[0, 1] >= 0.97
    else:
        np.testing.assert_allclose(now, recorded["outputs"], atol=1e-4)


@pytest.mark.parametrize("path", sorted(FORMATS.glob("*.vectors")), ids=lambda path: path.stem)
def test_files_of_every_format_version_open_whole(path):
    recorded, opened = (
        json.loads(path.with_suffix(".json").read_text("utf-8")),
        own_vectors(path).open(),
    )
    directions, lengths = opened.embed(recorded["words"])
    np.testing.assert_allclose(directions * lengths[:, None] / UNIT, recorded["vectors"], atol=1e-3)
    assert opened.frequencies(recorded["words"]) == pytest.approx(recorded["frequencies"])
    assert opened.component == pytest.approx(recorded["component"])
    assert opened.phrases == set(recorded["phrases"])


@pytest.mark.parametrize("name", ["v1-texts", "v1-records"])
def test_a_file_of_format_version_1_answers_as_it_did(name):
    index = Index.load(FORMATS / f"{name}.index")
    pinned = json.loads((FORMATS / f"{name}.json").read_text("utf-8"))
    assert index.ids == pinned["ids"]
    found = [own[0] for own in index.match(pinned["queries"], top=1, shortlist=2)]
    assert [m.candidate_id for m in found] == pinned["best"]
    assert [m.score for m in found] == pytest.approx(pinned["scores"], abs=1e-4)
    ids = index.add(pinned["queries"])
    assert [index.find(query).candidate_id for query in pinned["queries"]] == ids


def test_converted_vectors_keep_the_digest_by_which_saved_models_know_them(tmp_path):
    path = tmp_path / "glove.txt"
    path.write_text("the 0.1 0.7 0.3\ndog 0.9 0.2 0.4\nruns 0.3 0.3 0.8\nof 0.6 0.1 0.2\n")
    assert own_vectors(path).digest == "b238b4f9c9c440c5"  # as 0.2.0 gave it
