import sys
from unittest import mock

import numpy as np
import pytest

import pairlens
from pairlens._text import encoder


@pytest.fixture(scope="module")
def files():
    pytest.importorskip("onnxruntime", reason="needs the extra `encoder`")
    return encoder.encoder_files()


def test_the_cosine_is_that_of_padded_batches(files, pairs):
    from scripts.benchmarks.peers import SYSTEMS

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


def test_the_hub_is_asked_for_one_revision(monkeypatch):
    hub, asked = pytest.importorskip("huggingface_hub", reason="needs the extra `encoder`"), []
    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_, revision: asked.append(revision))
    monkeypatch.setattr(hub, "hf_hub_download", lambda *_, revision: asked.append(revision) or "f")
    encoder.hub_file("tokenizer.json")
    assert asked == ["751bff37182d3f1213fa05d7196b954e230abad9"] * 2


def test_telemetry_is_off_before_the_runtime_is_imported(monkeypatch, tmp_path):
    (tmp_path / "onnxruntime.py").write_text(
        "import os\n"
        "seen = [os.environ.get('ORT_DISABLE_TELEMETRY')]\n"
        "def disable_telemetry_events(): seen.append('disabled')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    with mock.patch.dict(sys.modules):
        sys.modules.pop("onnxruntime", None)
        assert encoder.offline_runtime().seen == ["1", "disabled"]


def test_a_dropped_download_is_our_error_with_a_remedy(monkeypatch):
    hub = pytest.importorskip("huggingface_hub", reason="needs the extra `encoder`")

    class RemoteProtocolError(Exception):  # as in httpx, it is no OSError
        pass

    monkeypatch.setattr(hub, "try_to_load_from_cache", mock.Mock(return_value=None))
    monkeypatch.setattr(hub, "hf_hub_download", mock.Mock(side_effect=RemoteProtocolError))
    with pytest.raises(pairlens.PairlensError, match=r"RemoteProtocolError.*PAIRLENS_ENCODER"):
        encoder.hub_file("tokenizer.json")
