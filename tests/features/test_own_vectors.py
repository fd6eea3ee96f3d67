import bz2
import gzip
import os
import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import pairlens
from pairlens import Feature, PairFeatures, PairlensError
from pairlens._lexicon.vectors import UNIT
from pairlens.features import _own_vectors as module
from pairlens.features._own_vectors import own_vectors

WORDS = ["The", "the", "dog", "Paris", "café", "2024", "cat"]
TABLE = np.random.default_rng(0).normal(size=(7, 5)).astype(np.float32)
FORMATS = Path(__file__).parents[1] / "migrations" / "formats"


def glove(path, table=TABLE, words=WORDS):
    lines = (
        " ".join([word, *map(str, row)]) + "\n" for word, row in zip(words, table, strict=True)
    )
    path.write_text("".join(lines), "utf-8")
    return path


def vectors_in(path, words):
    directions, lengths = own_vectors(path).open().embed(words)
    return directions * lengths[:, None] / UNIT


def zipped(content):
    with zipfile.ZipFile("packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vectors", content)
    return Path("packed.zip").read_bytes()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, zipped])
@pytest.mark.parametrize("options", [{"binary": True}, {}, {"write_header": False}])
def test_files_that_gensim_wrote(options, pack, tmp_path, monkeypatch):
    models = pytest.importorskip("gensim.models", reason="needs the extra `vectors`")
    monkeypatch.chdir(tmp_path)
    theirs = models.KeyedVectors(5)
    theirs.add_vectors(WORDS, TABLE)
    theirs.save_word2vec_format("plain", **options)
    Path("vectors.txt").write_bytes(pack(Path("plain").read_bytes()))
    found = vectors_in("vectors.txt", ["the", "paris", "cafe", "2024"])
    np.testing.assert_allclose(found, TABLE[[1, 3, 4, 5]], atol=1e-4)
    assert own_vectors("vectors.txt").digest == own_vectors(glove(tmp_path / "glove")).digest


def test_fasttexts_trailing_spaces_and_words_with_spaces(tmp_path):
    (tmp_path / "v.vec").write_bytes(b"3 2\r\n. . . 1 2 \r\nnew york 3 4 \r\ndog -1 0 \r\n")
    np.testing.assert_allclose(
        vectors_in(tmp_path / "v.vec", ["dog", "new york"]), [[-1, 0], [3, 4]], atol=1e-3
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"dog 1 2\ncat 1\n", "line 2: expected a word and 2 numbers"),
        (b"dog 1 2\ncat 1.5 2.5 3.5\n", "line 2: expected a word and 2 numbers"),
        (b"dog 1 0\ncat 0 1 1\n", "line 2: expected a word and 2 numbers"),
        (b"dog 1 0\rcat 0 1\r", "line ends"),
        ((FORMATS / "v1-words.vectors").read_bytes().replace(b"force", b"farce"), "damaged"),
        (b"dog 1 2\ncat 1 nan\n", "line 2: a number is not finite"),
        (b"3 2\ndog 1 2\n", "promises 3 words but has 1"),
        (b"1 2\ndog \x00\x00\x80", "ends inside word 1"),
        (b"text_a,text_b\n", "line 1: this is not a word and its numbers"),
        (b"", "line 1"),
        (gzip.compress(b"dog 1 2\n" * 99, mtime=0)[:-9], "cut short"),
        (b"PAIRLENS-VECTORS" + bytes(99), "damaged"),
    ],
)
def test_a_bad_file_is_named(content, message, tmp_path):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(PairlensError, match=message):
        own_vectors(tmp_path / "v")


def test_a_first_word_that_starts_like_bz2_is_a_word(tmp_path):
    (tmp_path / "v").write_bytes(b"BZh 3 4\ndog 1 2\n")
    assert own_vectors(tmp_path / "v").open().embed(["bzh"]).lengths.tolist() == [5]


def test_a_file_is_converted_once_until_it_changes(tmp_path, monkeypatch):
    path, calls, convert = glove(tmp_path / "v"), [], module._convert
    monkeypatch.setattr(module, "_convert", lambda *paths: calls.append(paths) or convert(*paths))
    first = own_vectors(path)
    module._open_version.cache_clear()  # as in a new process
    assert own_vectors(path) == first
    assert len(calls) == 1
    assert not first.open()._matrix.flags.owndata
    os.utime(glove(path, -TABLE), ns=(1, 1))
    assert own_vectors(path).digest != first.digest


def test_unknown_words_are_like_themselves_alone(tmp_path):
    wide = np.random.default_rng(0).normal(size=(7, 300))
    features = PairFeatures("embedding", vectors=glove(tmp_path / "v", wide))
    same, other = features.transform([("qzx vvk", "qzx vvk"), ("qzx", "vvk")])
    assert same == pytest.approx(1, abs=1e-4)
    assert np.abs(other).max() < 0.25


def test_a_model_finds_its_vectors_again_and_refuses_others(pairs, scores, tmp_path):
    model = pairlens.SimilarityRegressor(
        "embedding", members=["svm"], vectors=glove(tmp_path / "v.txt")
    )
    expected = model.fit(pairs, scores).predict(pairs).tolist()
    assert pickle.loads(pickle.dumps(model)).predict(pairs).tolist() == expected
    (moved := tmp_path / "moved").mkdir()
    pairlens.save(model, moved / "m")
    assert pairlens.load(moved / "m").predict(pairs).tolist() == expected
    shutil.move(tmp_path / "v.txt", tmp_path / "renamed")
    with pytest.raises(FileNotFoundError, match=r"needs the word vectors .*v\.txt"):
        pairlens.load(moved / "m")
    assert (
        pairlens.load(moved / "m", vectors=tmp_path / "renamed").predict(pairs).tolist() == expected
    )
    shutil.move(tmp_path / "renamed", moved / "v.txt")
    assert pairlens.load(moved / "m").predict(pairs).tolist() == expected
    with pytest.raises(PairlensError, match="other word vectors"):
        pairlens.load(moved / "m", vectors=glove(tmp_path / "other", -TABLE))
    with pytest.raises(PairlensError, match="not trained with word vectors of your own"):
        pairlens.load("similarity", vectors=tmp_path / "other")


def test_a_phrase_is_one_word_in_the_tree_and_the_explanation():
    vectors, seen = FORMATS / "v1-words.vectors", []
    text = "Force Majeure excuses it. No force majeure occurred by force. Majeure is French."
    features = PairFeatures(
        ["length_a", Feature("spy", lambda a, b: seen.append(a) or 0)], vectors=vectors
    )
    assert features.transform([("x", "y"), (text, "force")])[1, 0] == 11
    assert seen[1].tokens[:7] == (
        "Force Majeure",
        "excuses",
        "it",
        ".",
        "No",
        "force majeure",
        "occurred",
    )
    assert seen[1].heads[4:7] == (5, 6, -1)
    result = pairlens.compare(
        "force majeure", "Force  majeure", model=pairlens.load("mean", vectors=vectors)
    )
    assert [(link.a, link.b) for link in result.alignment] == [("force majeure", "Force  majeure")]
