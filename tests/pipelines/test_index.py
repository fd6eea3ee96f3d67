import pickle
import random
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pairlens
from pairlens import Index, PairlensError, dedupe
from pairlens._models.archive import read_archive, write_archive
from pairlens.pipelines._search import shortlists
from pairlens.pipelines._search.sketches import Sketches

FORMATS = Path(__file__).parents[1] / "migrations" / "formats"
FAQ = ["How do I reset my password?", "When does the shop open?", "Refund 30 euros."]


@pytest.fixture(scope="module")
def texts(pairs):
    return list(dict.fromkeys(text for pair in pairs for text in pair))


@pytest.fixture
def saved(tmp_path):
    Index(FAQ, ids=["a", 7, "c"], model="sif").save(tmp_path / "faq.index")
    return tmp_path / "faq.index"


@pytest.mark.parametrize("largest_exact", [0, 20_000])
def test_after_any_changes_it_answers_as_a_new_index(texts, largest_exact, monkeypatch, tmp_path):
    monkeypatch.setattr(shortlists, "LARGEST_EXACT", largest_exact)
    draw, pool = random.Random(0), ["", *texts[:30]]
    index, present = Index([], ids=[], model="sif"), {}
    for step in range(40):
        if draw.random() < 0.6:
            new = {f"{step}.{n}": draw.choice(pool) for n in range(draw.choice([0, 1, 1, 9]))}
            index.add(new.values(), ids=list(new))
            present |= new
        else:
            gone = draw.sample(list(present), min(len(present), draw.choice([1, 2, 12])))
            index.remove(gone)
            present = {id: text for id, text in present.items() if id not in gone}
        if step % 10 == 9:
            index.save(tmp_path / "i")
            index = Index.load(tmp_path / "i")
        fresh, queries = Index(present.values(), ids=list(present), model="sif"), texts[step::60]
        assert (index.ids, index.candidates) == (list(present), list(present.values()))
        options = {"top": 2, "shortlist": 4}
        assert list(index.match(queries, **options)) == list(fresh.match(queries, **options))


def test_removed_neighbours_do_not_crowd_a_shortlist_out(monkeypatch):
    monkeypatch.setattr(shortlists, "LARGEST_EXACT", 100)
    vectors = np.random.default_rng(0).integers(-100, 100, (2_001, 16)).astype(np.int8)
    no_keys = np.zeros(0, np.uint32), np.zeros(0, np.float32)
    sketches = Sketches.of(vectors, np.zeros(2_002, np.int64), *no_keys)
    finder = shortlists.Finder(sketches)
    finder.add(np.arange(2_000))
    cosines = vectors[:-1].astype(float) @ vectors[-1] / sketches.lengths[:-1]
    nearest = np.argsort(-cosines)
    (found,) = finder.without(nearest[:600]).search(sketches.take(np.array([2_000])), 20, None)
    assert found.texts.tolist() == nearest[600:620].tolist()


def test_an_id_is_never_handed_out_twice(tmp_path):
    index = Index(FAQ, model="sif")
    index.remove([2])
    index.save(tmp_path / "i")
    assert Index.load(tmp_path / "i").add(["It rains."]) == [3]


def test_a_saved_index_of_the_shipped_model_answers_the_same(texts, tmp_path):
    index = Index(texts[5:])
    index.save(tmp_path / "i")
    assert list(Index.load(tmp_path / "i").match(texts[:5])) == list(index.match(texts[:5]))


def test_a_removed_text_is_not_in_the_file(saved):
    index = Index.load(saved)
    index.remove(["a"])
    index.save(saved)
    with zipfile.ZipFile(saved) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert (b"euros" in content, b"password" in content) == (True, False)


def test_find_agrees_with_dedupe(pairs):
    cases = [*pairs[:15], ("Refund 30 euros.", "refund 30 euros"), ("Pay $30.", "Pay $300.")]
    for options in ({"threshold": 0.7}, {"threshold": 0.7, "keep_apart": ()}):
        hits = [Index([a], model="mean").find(b, **options) is not None for a, b in cases]
        assert hits == [not dedupe(pair, model="mean", **options).keep[1] for pair in cases]
        assert hits[-2:] == [True, "keep_apart" in options]


def test_find_passes_over_a_better_candidate_that_has_a_flag():
    index = Index(["Please refund 12 euros now.", "Refund 21 euros."], model="mean")
    query = "Please refund 21 euros now."
    assert index.match([query])[0][0].candidate_id == 0
    assert index.find(query, threshold=0.5, keep_apart="number", unsure="merge").candidate_id == 1
    assert index.find(" ") is None


def test_queries_see_each_change_whole(texts):
    index, done = Index(FAQ, model="sif"), threading.Event()

    def ask():
        sizes = {len(index.match(texts[:1], top=99)[0])}
        while not done.is_set():
            [found] = index.match(texts[:1], top=99)
            assert all(m.candidate == (FAQ + texts)[m.candidate_id] for m in found)
            sizes.add(len(found))
        return sizes

    def change(first):
        for n in range(first, first + 15, 3):
            index.add(texts[n : n + 3], ids=range(n + 3, n + 6))
        index.remove(range(first + 3, first + 9))

    with ThreadPoolExecutor(4) as pool:
        askers = [pool.submit(ask) for _ in range(2)]
        try:
            list(pool.map(change, (0, 15)))
        finally:
            done.set()
        assert {size % 3 for own in askers for size in own.result()} == {0}
    assert sorted(index.ids) == [0, 1, 2, *range(9, 18), *range(24, 33)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda i: i.add(["A.", "B."], ids=["new", "a"]), "has the id 'a'"),
        (lambda i: i.add(["A.", "B."], ids=["x", "x"]), "given twice"),
        (lambda i: i.add(["A.", "B."], ids=["x"]), "1 ids for 2"),
        (lambda i: i.add(["A."], ids=[1.5]), "string or a whole number"),
        (lambda i: i.add("A dog."), "one string"),
        (lambda i: i.add(["A.", "x" * 30_001]), "Row 1"),
        (lambda i: i.remove(["a", "z"]), "no id 'z'"),
        (lambda i: i.remove("a"), "must be a list"),
        (lambda i: i.find(["A dog."]), "The text"),
        (lambda i: i.match(["A."], one_to_one="yes"), "True or False"),
        (lambda i: i.save(7), "must be a string or a path"),
    ],
)
def test_a_mistake_changes_nothing(call, message):
    index = Index(FAQ, ids=["a", "b", "c"], model="sif")
    with pytest.raises(PairlensError, match=message):
        call(index)
    assert (index.ids, index.candidates) == (["a", "b", "c"], FAQ)


def test_a_failed_save_leaves_the_old_file(saved, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    before = saved.read_bytes()
    monkeypatch.setattr(np, "save", full)
    with pytest.raises(PairlensError, match="No space"):
        Index(["It rains."], model="sif").save(saved)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m, a: m.update(format_version=2), "newer"),
        (lambda m, a: m.update(next_id=7), "next id"),
        (lambda m, a: a["numbers"].fill(9), "do not fit"),
        (lambda m, a: a["analysis/form"].fill(10**6), "out of range"),
        (lambda m, a: a["analysis/head"].fill(0), "loops"),
        (lambda m, a: a.update({"sketches/vectors": a["sketches/vectors"][1:]}), "shape"),
        (lambda m, a: a.pop("lists"), "lacks"),
    ],
)
def test_a_file_is_checked_even_if_its_checksum_fits(saved, change, message):
    with saved.open("rb") as file:
        manifest, arrays = read_archive(file)
    change(manifest, arrays)
    write_archive(saved, manifest, arrays)
    with pytest.raises(PairlensError, match=message):
        Index.load(saved)


def test_an_analysis_from_other_tables_is_made_again_from_the_texts(saved):
    before = Index.load(saved)
    with saved.open("rb") as file:
        manifest, arrays = read_archive(file)
    manifest["tables"]["tables"] = "0"
    arrays["analysis/form"].fill(0)
    arrays["sketches/vectors"].fill(0)
    write_archive(saved, manifest, arrays)
    queries = before.candidates
    assert Index.load(saved).match(queries).to_dict() == before.match(queries).to_dict()


def test_other_files_are_named_for_what_they_are(saved):
    with pytest.raises(PairlensError, match=r"Open it with pairlens\.Index\.load"):
        pairlens.load(saved)
    for content, message in (
        (saved.read_bytes()[:-40], "damaged"),
        (pickle.dumps(FAQ), "pickle"),
        ((FORMATS / "v1-regressor.pairlens").read_bytes(), r"Open it with pairlens\.load"),
    ):
        saved.write_bytes(content)
        with pytest.raises(PairlensError, match=message):
            Index.load(saved)
    with pytest.raises(FileNotFoundError, match="no index"):
        Index.load(saved.with_name("other"))
