"""The options and warnings with which every command reads its texts."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pairlens
from pairlens._io.paths import locked

QUICK = "--features ngram --members svm"


def save(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


@pytest.fixture
def rows(pairs, scores):
    return [{"a": a, "b": b, "score": y} for (a, b), y in zip(pairs[:16], scores, strict=False)]


def result_of(run, command, *more):
    """What a command gives for p.jsonl, without its timings, and what it says."""
    ran = run(*command.split(), *more)
    if command.startswith("train"):
        return pairlens.load("m").predict([("A dog runs.", "Dogs run.")]).tolist(), ran.err
    if command.startswith("ablate"):
        return [row["score"] for row in json.loads(ran.out)["rows"]], ran.err
    return ran.out, ran.err


COMMANDS = [
    "extract p.jsonl",
    "predict p.jsonl --keep score",
    "evaluate p.jsonl --json",
    f"train p.jsonl -o m {QUICK}",
    f"ablate p.jsonl --json --cv 2 --jobs 1 --study only {QUICK}",
    "match p.jsonl p.jsonl --column b --top 1",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_html_gives_the_results_of_its_visible_text(run, rows, command):
    save("p.jsonl", rows)
    expected, _ = result_of(run, command)
    save("p.jsonl", [row | {"b": f'<p class="x"><i>{row["b"]}</i></p>'} for row in rows])
    assert "--markup html" in run(*command.split(), status=2).err
    assert result_of(run, command, "--markup", "none")[0] != expected
    assert result_of(run, command, "--markup", "html")[0] == expected


def test_compare_and_dedupe_read_html_too(run):
    texts = ("<p>It rains.</p>", "<div>It <b>rains</b>.</div>")
    assert "--markup html" in run("compare", *texts, status=2).err
    assert json.loads(run("compare", *texts, "--markup", "html", "--json").out)["score"] == 5
    lines = run("dedupe", "-", "--markup", "html", stdin="\n".join(texts)).out.splitlines()
    assert lines[2] == f"{texts[1]},1,false,5.0,,It rains."


@pytest.mark.parametrize("command", [*COMMANDS, "dedupe p.jsonl --column b"])
def test_a_text_of_too_many_tokens_is_a_bad_row(run, rows, command):
    save("p.jsonl", rows)
    expected, _ = result_of(run, command)
    save("p.jsonl", [*rows, {"a": "A dog.", "b": "a " * 5001, "score": 1.5}])
    assert "--skip-bad-rows" in run(*command.split(), status=2).err
    found, said = result_of(run, command, "--skip-bad-rows")
    assert found == expected
    assert "skipped 1 bad row (line 17). The first: the text in 'b' has 5,001 tokens" in said


@pytest.mark.parametrize("command", COMMANDS[2:5])
def test_a_row_of_totals_is_left_out_of_learning(run, rows, command):
    save("p.jsonl", rows)
    expected, _ = result_of(run, command)
    save("p.jsonl", [*rows, {"a": "Total", "score": 40}])
    found, said = result_of(run, command)
    assert found == expected
    assert "line 17 is a total" in said


def test_classes_name_numbered_labels_in_every_command_that_learns(run, rows):
    names = ["entailment", "neutral", "contradiction"]
    save("p.jsonl", [row | {"score": i % 3 if i else -1} for i, row in enumerate(rows)])
    classes, evaluate = ("--classes", ",".join(names)), ("evaluate", "p.jsonl", "--json")
    assert "--classes" in run(*evaluate, "--model", "entailment", status=2).err
    assert json.loads(run(*evaluate, "--model", "entailment", *classes).out)["n"] == 15
    run(*COMMANDS[3].split(), *classes)
    assert pairlens.load("m").classes_.tolist() == sorted(names)
    assert json.loads(run(*COMMANDS[4].split(), *classes).out)["metric"] == "accuracy"


def test_nested_columns_serve_every_flag(run, rows):
    save("p.jsonl", [{"pair": row, "by": {"team": i % 2}} for i, row in enumerate(rows)])
    texts = ("p.jsonl", "--a", "pair.a", "--b", "pair.b")
    assert run("predict", *texts).out.startswith("pair,by,prediction\n")
    assert run("predict", *texts, "--keep", "by.team").out.startswith("by.team,prediction\n0,")
    figures = run("evaluate", *texts, "--label", "pair.score", "--by", "by.team", "--json").out
    assert [part["n"] for part in json.loads(figures)["by"]] == [8, 8]


def test_a_huge_score_gets_a_message(run, rows, pairs):
    save("p.jsonl", [*rows, rows[0] | {"score": 1e307}])
    assert "line 17: the label '1e+307' is beyond" in run(*COMMANDS[3].split(), status=2).err
    with pytest.raises(pairlens.PairlensError, match="Row 3 of y is beyond"):
        pairlens.SimilarityRegressor().fit(pairs[:5], [1, 2, 3, -1e307, 5])


def test_a_repeated_option_is_refused(run, rows):
    save("p.jsonl", rows)
    assert run("predict", "p.jsonl", "--a", "b", "--b", "a", "-q", "-q").err == ""
    twice = run("dedupe", "p.jsonl", "--column", "a", "--column=b", status=2)
    assert "--column is given 2 times" in twice.err
    assert run("evaluate", "p.jsonl", *["--model", "tfidf"] * 2, "-q").err == ""


def test_comparing_two_file_names_points_to_diff(run):
    before = run("compare", "old.md", "new.md")
    for name in ("old.md", "new.md"):
        Path(name).write_text("Some text.")
    assert "pairlens diff" in run("compare", "old.md", "new.md", status=2).err
    assert run("compare", "old.md ", "new.md").out.split()[0] == before.out.split()[0]


@pytest.mark.parametrize("command", ["dedupe p.jsonl --column a", COMMANDS[5]])
def test_a_search_leaves_alone_an_output_that_another_run_is_writing(run, rows, command):
    save("p.jsonl", rows)
    with locked("out.csv"), ThreadPoolExecutor(1) as thread:
        ran = thread.submit(run, *command.split(), "-o", "out.csv", status=2).result()
    assert "Another run is writing out.csv" in ran.err
    assert not Path("out.csv").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["--version", "features", "extract - --features length"])
def test_a_full_disk_behind_standard_output_gets_one_line(command):
    with open("/dev/full", "w") as full:
        arguments = [sys.executable, "-m", "pairlens", *command.split()]
        ran = subprocess.run(
            arguments, input="a,b\nx,y\n", stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert ran.returncode == 2
    assert ran.stderr.count("No space left") == 1
    assert "Traceback" not in ran.stderr
