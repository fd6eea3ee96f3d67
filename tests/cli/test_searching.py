import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import pairlens
from scripts.benchmarks.made_records import catalogues

FAQ = "id,question,answer\n007,How do I reset my password?,Use the link.\n"
FAQ += '008,"When, roughly, do you open?",At nine.\n'
LINES = 'Refund 30 euros, please.\n\n"Refund" 300 euros, please.\nrefund thirty euros, please\n'


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_match_of_lines_against_a_table(run):
    Path("faq.csv").write_text(FAQ)
    Path("new.txt").write_text("How can I reset my password, please?\nBananas are yellow.\n")
    options = ("--column", "question", "--id", "id", "--top", 1, "--min-score", 3)
    found, none = rows(run("match", "new.txt", "faq.csv", *options).out)
    assert float(found.pop("score")) > 4
    assert found == {
        "query": "How can I reset my password, please?",
        "rank": "1",
        "candidate": "How do I reset my password?",
        "flags": "",
        "verdict": "same",
        "query_row": "1",
        "candidate_id": "007",
    }
    assert {k: v for k, v in none.items() if v} == {
        "query": "Bananas are yellow.",
        "query_row": "2",
    }
    run("match", "new.txt", "faq.csv", *options, "-o", "out.parquet")
    assert pq.read_table("out.parquet")["candidate_id"].to_pylist() == ["007", None]


def test_match_shows_flags_and_reads_standard_input(run):
    Path("all.txt").write_text(LINES)
    found = rows(run("match", "-", "all.txt", stdin="Refund 30 euros, please.\n").out)
    assert [(row["candidate_row"], row["flags"]) for row in found] == [
        ("1", ""),
        ("4", ""),
        ("3", "number: 30 euros / 300 euros"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", LINES.encode()),
        ("list", LINES.replace("\n", "\r\n").encode("utf-16")),
        ("list.txt.gz", gzip.compress(LINES.encode("utf-8-sig"), mtime=0)),
    ],
    ids=["plain", "windows", "packed"],
)
def test_dedupe_writes_every_line(run, name, content):
    Path(name).write_bytes(content)
    ran = run("dedupe", name)
    assert [(row["text"], row["group"], row["keep"]) for row in rows(ran.out)] == list(
        zip(LINES.splitlines(), "1231", ["true"] * 3 + ["false"], strict=True)
    )
    assert "1 row with a blank text (line 2)" in ran.err


def test_dedupe_keeps_a_tables_columns(run):
    Path("t.csv").write_text("key,score,body\nA,1,=It fails again\nB,2,\nC,3,=It fails again\n")
    ran = run("dedupe", "t.csv", "--id", "key")
    assert ran.out.splitlines() == [
        "key,score,body,group,keep,score_2,kept_id,review,closest",
        "A,1,'=It fails again,1,true,5.0,A,,",
        "B,2,,2,true,,B,,",
        "C,3,'=It fails again,1,false,5.0,A,,'=It fails again",
    ]


def test_an_empty_row_of_a_table_of_one_column_is_a_row(run):
    Path("t.csv").write_text('text\nA dog runs.\n""\n\nA dog runs.\n')
    assert [row["group"] for row in rows(run("dedupe", "t.csv").out)] == ["1", "2", "3", "1"]


def test_lines_may_start_with_a_bracket(run):
    assert len(rows(run("dedupe", "-", stdin="[1]\n[Bug] It fails.\n").out)) == 2


@pytest.mark.parametrize("name", ["empty.txt", "empty.csv"])
def test_empty_files(run, name):
    Path(name).touch()
    assert run("dedupe", name).out == "text,group,keep,score,review,closest\n"
    assert rows(run("match", "-", name, stdin="A dog.\n").out)[0]["candidate"] == ""


def test_mistakes_name_the_file_and_the_remedy(run):
    Path("faq.csv").write_text(FAQ)
    Path("long.txt").write_text("Fine.\n" + "a " * 6000)
    assert "Choose with --column" in run("dedupe", "faq.csv", status=2).err
    assert "long.txt, line 2" in run("dedupe", "long.txt", status=2).err
    assert "also an input" in run("dedupe", "faq.csv", "-o", "faq.csv", status=2).err
    assert "Only one" in run("match", "-", "-", status=2).err


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("-", "id,text\n1,Login broken\n2,login broken\n", "with --column"),
        ("t.csv", "Please, cancel it now\nNever, cancel it now\n", "--delimiter none"),
    ],
)
def test_a_doubtful_list_is_refused(run, name, content, advice):
    Path("t.csv").write_text(content)
    assert advice in run("dedupe", name, "--quiet", stdin=content, status=2).err


def test_a_json_array_on_standard_input(run):
    assert len(rows(run("dedupe", "-", stdin='["A dog runs.", "It rains."]').out)) == 2


@pytest.mark.parametrize("extension", ["parquet", "npz", "xlsx", "jsonl"])
def test_no_match_at_all_can_be_written(run, extension):
    Path("none.txt").touch()
    run("match", "-", "none.txt", "-o", f"out.{extension}", stdin="A dog.\n")
    assert Path(f"out.{extension}").stat().st_size
    if extension == "parquet":
        schema = pq.read_schema("out.parquet")
        assert [str(schema.field(name).type) for name in ("rank", "score")] == ["int64", "double"]


@pytest.fixture(scope="module")
def products(examples, tmp_path_factory):
    pairs = pairlens.read_pairs(examples / "product_pairs.csv", fields="all")
    path = tmp_path_factory.mktemp("model") / "products.pairlens"
    model = pairlens.PairClassifier(fields="all", members=["svm"])
    pairlens.save(model.fit(pairs.X, pairs.y), path)
    return path


def test_records_are_extracted_learnt_and_scored(run, examples):
    file = examples / "product_pairs.csv"
    first = rows(run("extract", file, "--fields", "model,price:number").out)[0]
    assert (float(first["model__equal"]), first["label"]) == (1, "1")
    assert float(first["price__ratio"]) == pytest.approx(542.39 / 585.17)
    said = run("train", file, "--fields", "all", "--members", "svm", "-o", "m.pairlens").err
    assert "model (code), price (number)" in said
    scored = rows(run("predict", file, "--model", "m.pairlens", "--explain").out)
    right = np.mean([row["prediction"] == row["label"] for row in scored])
    report = json.loads(run("evaluate", file, "--model", "m.pairlens", "--json").out)
    assert report["accuracy"] == pytest.approx(right)
    assert right > 0.9


def test_records_are_not_read_as_texts_unasked(run, examples):
    assert "--fields all" in run("extract", examples / "product_pairs.csv", status=2).err


def test_beside_a_table_no_delimiter_is_meant_for_the_plain_text(run):
    Path("q.txt").write_text("red,green\nblue,grey\n")
    Path("c.csv").write_text("id,text\n1,red and green\n")
    assert "--delimiter none" in run("match", "q.txt", "c.csv", status=2).err
    assert (
        '"red,green",1,red and green' in run("match", "q.txt", "c.csv", "--delimiter", "none").out
    )


def test_two_tables_are_linked_one_to_one(run, examples, products):
    files = examples / "shop.csv", examples / "supplier.csv"
    options = "--model", products, "--id", "id", "--one-to-one", "--min-score", 0.5
    found = rows(run("match", *files, *options).out)
    partners = catalogues(30, seed=1)[2]  # the supplier lacks every tenth product
    expected = ["" if row % 10 == 2 else str(7001 + own) for row, own in enumerate(partners)]
    assert [row["query_id"] for row in found] == [f"S{n}" for n in range(1, 31)]
    assert np.mean([row["candidate_id"] == x for row, x in zip(found, expected, strict=True)]) > 0.9
    assert found[0]["query_title"] == "Pevon 800 speaker, blue"


def test_matches_of_records_can_be_labelled_and_learnt_from(run, examples, products):
    run(
        "match",
        examples / "shop.csv",
        examples / "supplier.csv",
        "--model",
        products,
        "-o",
        "m.csv",
    )
    table = pd.read_csv("m.csv")
    table.assign(label=(table["rank"] == 1) * 1).to_csv("m.csv", index=False)
    run("train", "m.csv", "--fields", "all", "--members", "svm", "-o", "m.pairlens")
    assert list(pairlens.load("m.pairlens").fields_) == ["title", "brand", "model", "price"]


def test_a_table_of_records_is_deduplicated(run, products):
    Path("t.csv").write_text(
        "Title;Brand;Model;Price;Note\nFupip 700 kettle, white;Rerare Corp.;TS-567W;542,39;x\n"
        "Benon 300 drill;Acme Ltd;DK-103G;20;y\nFUPIP 700 KETTLE WHITE;Rerare;ts567w;;z\n"
    )
    found = rows(run("dedupe", "t.csv", "--model", products).out)
    assert [(row["Note"], row["group"]) for row in found] == [("x", "1"), ("y", "2"), ("z", "1")]
    Path("t.csv").write_text("title,price\nA kettle,5\n")
    assert "lacks 'brand', 'model'" in run("dedupe", "t.csv", "--model", products, status=2).err


def test_two_records_are_compared_as_json(run, products):
    a, b = '{"model": "KX-208", "price": 80, "hue": "red"}', '{"model": "kx208", "price": null}'
    assert "'title', 'brand' as null" in run("compare", a, b, "--model", products, status=2).err
    a = a.replace("{", '{"title": null, "brand": null, ')
    ran = run("compare", a, b, "--model", products, "--json")
    assert [own["similarity"] for own in json.loads(ran.out)["fields"]] == [None, None, 1, None]
    assert "does not compare 'hue'" in ran.err
    assert "JSON object" in run("compare", "A kettle", b, "--model", products, status=2).err
