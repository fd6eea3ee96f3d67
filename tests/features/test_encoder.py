import sys

import numpy as np
import pytest

import pairlens
from pairlens._text import encoder


@pytest.fixture(scope="module")
def files():
    pytest.importorskip("onnxruntime", reason="needs the extra `encoder`")
    return encoder.encoder_files()


def test_the_cosine_is_that_of_padded_batches(files, pairs):
    from scripts.peers import SYSTEMS

    ours = pairlens.PairFeatures("encoder").transform(pairs[:20])[:, 0]
    np.testing.assert_allclose(ours, SYSTEMS["MiniLM fp32"](1)(pairs[:20]), atol=1e-4)


def test_the_end_of_a_long_text_counts(files, features_of):
    start = "The cat sat on the mat. " * 80
    assert (
        features_of(start + "Taxes rose again. " * 150, start + "It purred. " * 150, "encoder")[
            "encoder_cosine"
        ]
        < 0.9
    )


def test_a_folder_serves_in_place_of_the_hub(files, pairs, scores, tmp_path, monkeypatch):
    model = pairlens.SimilarityRegressor("length,encoder", members=["svm"]).fit(
        pairs[:30], scores[:30]
    )
    expected = model.predict(pairs[:5])
    pairlens.save(model, tmp_path / "m")
    monkeypatch.setenv("PAIRLENS_ENCODER", str(tmp_path))
    with pytest.raises(FileNotFoundError, match=r"has no model\.onnx"):
        pairlens.load(tmp_path / "m")
    for file in files:
        (tmp_path / file.name).symlink_to(file)
    np.testing.assert_array_equal(pairlens.load(tmp_path / "m").predict(pairs[:5]), expected)


def test_a_missing_extra_is_named(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r"pairlens\[encoder\]"):
        encoder.Encoder(tmp_path, tmp_path)
