import os
import pickle
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import pairlens
from pairlens._lexicon.tables import table_path
from pairlens._text.analyzers import load_analyzer
from pairlens.features._custom import analysed_text

TEXTS = ["The dog runs. I can't find it.", "", " Gimme   that. ", "  ", "Yes", "x" * 1500 + " ?!"]
needs_spacy = pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="needs the extra `spacy` and its model"
)
needs_stanza = pytest.mark.skipif(not find_spec("stanza"), reason="needs the extra `stanza`")


@pytest.fixture(
    scope="module",
    params=[
        "builtin",
        pytest.param("spacy", marks=needs_spacy),
        pytest.param("stanza", marks=needs_stanza),
    ],
)
def name(request, tmp_path_factory):
    if request.param != "stanza":
        return request.param
    folder = tmp_path_factory.mktemp("stanza")
    script = [sys.executable, "-m", "tests.text.tiny_stanza", folder]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # more would wait for the other tests
    subprocess.run(script, check=True, cwd=request.config.rootpath, env=one_thread)
    return f"stanza:{folder}"


def analysed(name, texts):
    analysis = load_analyzer(name).analyze(texts, parse=True)
    return [analysed_text(text, analysis, i) for i, text in enumerate(texts)]


def test_one_text_in_one_analysis_out(name):
    together = analysed(name, TEXTS)
    assert together == [analysed(name, [text])[0] for text in TEXTS]
    assert together[1].tokens == together[3].tokens == ()
    assert analysed(name, ["", ""])[1].tokens == ()


def test_offsets_cover_the_text_in_order(name):
    for text in analysed(name, TEXTS):
        spans = list(dict.fromkeys(text.spans))  # the words of one token may share its span
        assert "".join(text.text[start:end] for start, end in spans) == text.text.replace(" ", "")


def test_contractions_are_split_into_words_with_their_own_offsets(name):
    assert analysed(name, ["I can't find it."])[0].tokens == ("I", "ca", "n't", "find", "it", ".")


def test_each_sentence_is_one_tree(name):
    analysis = load_analyzer(name).analyze(TEXTS[:1], parse=True)
    sentence = np.cumsum(analysis.sentence_start)
    assert sentence[-1] == 2
    assert sentence[analysis.head < 0].tolist() == [1, 2]
    for token in range(len(sentence)):
        path = [token]
        while analysis.head[path[-1]] >= 0 and len(path) <= len(sentence):
            path.append(analysis.head[path[-1]])
        assert len(set(path)) == len(path)
        assert set(sentence[path]) == {sentence[token]}


def test_tags_do_not_depend_on_parsing(name):
    parsed, tagged = (load_analyzer(name).analyze(TEXTS, parse=parse) for parse in (True, False))
    assert parsed.tag.tolist() == tagged.tag.tolist()
    assert (tagged.head == -1).all()


def test_features_work_on_threads_and_after_pickling(name, monkeypatch):
    monkeypatch.setattr("pairlens.features._pairs.CHUNK_PAIRS", 2)
    pairs = list(zip(TEXTS, reversed(TEXTS), strict=True)) + [(TEXTS[0], TEXTS[0])]  # noqa: RUF005
    features = pairlens.PairFeatures("full", analyzer=name)
    table = features.transform(pairs)
    assert np.isfinite(table).all()
    again = pickle.loads(pickle.dumps(features)).set_params(n_jobs=2).transform(pairs)
    np.testing.assert_array_equal(again, table)


@pytest.mark.parametrize("text", ["The dog chased a cat.", "THE DOG CHASED A CAT."])
def test_the_builtin_analyzer_reads_a_plain_sentence(text):
    (found,) = analysed("builtin", [text])
    assert found.lemmas == ("the", "dog", "chase", "a", "cat", ".")
    assert found.tags == ("DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT")
    assert found.heads == (1, 2, -1, 4, 2, 2)
    assert found.relations == ("det", "nsubj", "root", "det", "obj", "punct")


def test_the_builtin_analyzer_is_accurate_on_development_data(data_folder):
    from scripts.building.train_analyzer import accuracy

    figures = accuracy(load_analyzer("builtin"), "dev")
    assert figures["UPOS"] >= 0.93
    assert figures["UAS"] >= 0.79
    assert figures["LAS"] >= 0.74
    assert table_path("analyzer").stat().st_size <= 8e6


def test_a_missing_stanza_package_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(ImportError, match=r"pip install .*\[stanza\]"):
        load_analyzer("stanza:elsewhere")


@needs_stanza
def test_a_missing_stanza_model_gives_the_command(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"stanza\.download\('en', model_dir="):
        load_analyzer(f"stanza:{tmp_path}")


@needs_spacy
def test_spacys_trees_are_turned_into_universal_dependencies():
    (found,) = analysed("spacy", ["The dog was fed by a man in the park. It is happy."])
    assert found.heads == (1, 3, 3, -1, 6, 6, 3, 9, 9, found.heads[9], 3, 13, 13, -1, 13)
    assert found.relations[:8] == (
        "det",
        "nsubj:pass",
        "aux:pass",
        "root",
        "case",
        "det",
        "obl:agent",
        "case",
    )
    assert found.relations[11:14] == ("nsubj", "cop", "root")


@needs_spacy
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "She wants him to leave.",
            "She<nsubj<wants him<obj<wants to<mark<leave leave<xcomp<wants",
        ),
        ("There is a dog.", "There<expl<is dog<nsubj<is"),
        ("The dog is in the park.", "dog<nsubj<park is<cop<park in<case<park"),
        ("We sell tea, milk and bread.", "milk<conj<tea bread<conj<tea and<cc<bread ,<punct<milk"),
        ("He ran out of the house.", "out<case<house of<case<house house<obl<ran"),
        ("It costs $5.", "$<obj<costs 5<nummod<$"),
        ("She became a doctor.", "doctor<xcomp<became"),
        ("It was sold by a friend of Ann.", "friend<obl:agent<sold Ann<nmod<friend"),
    ],
)
def test_both_names_of_spacy_follow_the_guidelines_of_ud(text, expected):
    (found,) = analysed("spacy", [text])
    assert analysed("spacy-2", [text]) == [found]
    links = zip(found.tokens, found.relations, found.heads, strict=True)
    assert {f"{x}<{name}<{found.tokens[head]}" for x, name, head in links} >= set(expected.split())


@needs_spacy
def test_a_missing_spacy_model_gives_the_command():
    with pytest.raises(FileNotFoundError, match="python -m spacy download en_nowhere"):
        load_analyzer("spacy:en_nowhere")


def test_a_model_file_records_its_analyzer_and_a_cluster_can_use_it(name, pairs, scores, tmp_path):
    model = pairlens.SimilarityRegressor("syntax", members=["svm"], analyzer=name)
    pairlens.save(model.fit(pairs[:24], scores[:24]), tmp_path / "m")
    assert pairlens.load(tmp_path / "m").analyzer == name
    distributed = pytest.importorskip("distributed", reason="needs the extra `dask`")
    (tmp_path / "p.csv").write_text("a,b\nThe dog runs.,A dog is running.\n")
    with distributed.Client(
        n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as client:
        pairlens.predict_file(
            tmp_path / "p.csv", tmp_path / "o.csv", model=tmp_path / "m", scheduler=client
        )
    found = float((tmp_path / "o.csv").read_text().rpartition(",")[2])
    assert found == pytest.approx(model.predict([("The dog runs.", "A dog is running.")]).item())


def test_an_unknown_analyzer_is_refused():
    with pytest.raises(pairlens.PairlensError, match="no analyzer 'nltk'"):
        pairlens.PairFeatures(analyzer="nltk").fit([("a", "b")])
