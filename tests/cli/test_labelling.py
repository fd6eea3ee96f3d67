import csv
import json
import os
import re
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

import pairlens
from pairlens._reports.question import question_lines
from scripts.benchmarks.made_records import catalogues, write_rows

SHOP, SUPPLIER, PARTNERS = catalogues(40, seed=3)
MATCHES = {(a["title"], SUPPLIER[row]["title"]) for a, row in zip(SHOP, PARTNERS, strict=True)}
LINK = ("learn", "shop.csv", "supplier.csv", "--fields", "all", "--labels", "labels.csv")


@pytest.fixture
def files(run):
    write_rows(Path("shop.csv"), SHOP)
    write_rows(Path("supplier.csv"), SUPPLIER)


def read(path="labels.csv"):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def is_match(row):
    return (row["left_title"], row["right_title"]) in MATCHES


def fill_in(path="labels.csv", judge=is_match):
    rows = read(path)
    write_rows(Path(path), [row | {"label": row["label"] or int(judge(row))} for row in rows])


class Terminal:
    """The command in a pseudo-terminal of its own."""

    def __init__(self, *arguments):
        self._screen, theirs = os.openpty()
        environment = os.environ | {"TERM": "xterm", "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-m", "pairlens", *arguments]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self.process = subprocess.Popen(command, env=environment, **streams)
        self.keyboard = theirs

    def until(self, text):
        shown = b""
        while text.encode() not in shown:
            assert select.select([self._screen], [], [], 120)[0], shown.decode()
            shown += os.read(self._screen, 65536)
        return shown.decode()

    def press(self, key, then="q finish"):
        os.write(self._screen, key.encode())
        return self.until(then)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        os.close(self._screen)
        os.close(self.keyboard)


def titles_on(screen):
    plain = re.sub(r"\x1b\[[0-9;]*m", "", screen)
    return re.search(r"title  a  (.*)\r\n +b  (.*)\r\n", plain).groups()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_the_loop_in_a_terminal(files):
    import termios

    with Terminal(*LINK, "-o", "m.pairlens", "--budget", "25") as terminal:
        first = terminal.until("q finish")
        assert "Pair 1 of 25" in first
        assert "\x1b[1;4;31m" in first  # bold, underlined and red
        terminal.press("x\nu")  # the first two keys mean nothing
        assert [row["label"] for row in read()] == ["unsure"]
        screen = terminal.press("z")
        assert (titles_on(screen), read()) == (titles_on(first), [])
        for count in range(1, 6):
            screen = terminal.press("Y" if titles_on(screen) in MATCHES else "n")
            assert len(read()) == count
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.process.wait() == 130
        assert termios.tcgetattr(terminal.keyboard)[3] & termios.ECHO
    with Terminal(*LINK, "-o", "m.pairlens", "--budget", "25") as terminal:
        resumed = terminal.until("q finish")
        assert "Pair 6 of 25" in resumed
        assert titles_on(resumed) == titles_on(screen)
        for _ in range(18):
            screen = terminal.press("y" if titles_on(screen) in MATCHES else "n")
        terminal.press("q", then="Wrote m.pairlens, from 23 answers")
        assert terminal.process.wait() == 0
    assert [row["label"] for row in read()] == [str(int(is_match(row))) for row in read()]
    assert pairlens.load("m.pairlens").predict([(SHOP[0], SUPPLIER[PARTNERS[0]])]) == [1]


def test_rows_come_back_as_a_spreadsheet_saves_them(run, files):
    run(*LINK, "--ask", 30)
    sent = read()
    assert [row["label"] for row in sent] == [""] * 30
    assert not Path("m.pairlens").exists()
    words = {True: ["Yes", "TRUE", "1", "y "], False: ["no", "FALSE", "0,0", "N"]}
    returned = [
        row | {"label": words[is_match(row)][n % 4], "left_price": "12,5", "Café": f"note {n}"}
        for n, row in enumerate(sent)
    ]
    returned[0]["label"], returned[1]["label"] = "Unsure", ""
    with open("labels.csv", "w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, returned[0], delimiter=";")
        writer.writeheader()
        writer.writerows([*returned[::-1], {}])

    assert "no label in 1 of its rows" in run(*LINK, "-o", "m.pairlens").err
    assert pairlens.load("m.pairlens")._fitted.card["training_pairs"] == 28
    run(*LINK, "--ask", 10)
    now = read()
    assert len({row["pair_id"] for row in now}) == len(now) == 40
    assert [row["left_price"] for row in now[:30]] == [row["left_price"] for row in sent[::-1]]
    assert now[0]["Café"] == "note 29"
    run("train", "labels.csv", "--fields", "all", "--members", "svm", "-o", "t.pairlens")
    assert pairlens.load("t.pairlens").classes_.tolist() == [0, 1]


def test_links_are_made_at_the_threshold_that_was_learnt(run, files):
    run(*LINK, "--ask", 30)
    fill_in()
    run(*LINK, "-o", "m.pairlens")
    match = ("match", "shop.csv", "supplier.csv", "--model", "m.pairlens", "--min-score")
    linked = run(*match, "model").out
    assert linked == run(*match, pairlens.load("m.pairlens").threshold_).out != run(*match, 0).out


def test_a_row_without_its_id_is_known_by_its_texts_and_formulas_stay_text(run):
    Path("list.txt").write_text("=SUM(A1) fails\n=SUM(A1) is failing\nIt rains.\n", "utf-8")
    run("learn", "list.txt", "--labels", "labels.csv", "--ask", 2)
    assert "'=SUM" in Path("labels.csv").read_text("utf-8")
    rows = [{"a": row["text_b"], "b": row["text_a"], "label": "no"} for row in read()]
    write_rows(Path("labels.csv"), rows)
    assert "Added 1 rows" in run("learn", "list.txt", "--labels", "labels.csv", "--ask", 5).err


def test_a_file_of_pairs_is_asked_about_as_it_is(run, examples):
    run("learn", examples / "questions.csv", "--labels", "labels.csv", "--ask", 20)
    pairs = set(pairlens.read_pairs(examples / "questions.csv").X)
    assert {(row["text_a"], row["text_b"]) for row in read()} < pairs
    pairs = (examples / "product_pairs.csv", "--fields", "all")
    assert "180 pairs" in run("learn", *pairs, "--labels", "other.csv", "--ask", 1).err


def test_an_audit_of_links_counts_only_its_random_sample(run, files):
    run("match", "shop.csv", "supplier.csv", "--column", "title", "--top", 2, "-o", "links.csv")
    audit = ("audit", "links.csv", "--labels", "labels.csv")
    run(*audit, "--ask", 30)
    fill_in(judge=lambda row: (row["text_a"], row["text_b"]) in MATCHES)
    right, links = sum(row["label"] == "1" for row in read()), read("links.csv")
    asked = {(row["text_a"], row["text_b"]) for row in read()}
    picked = [x for x in links if (x["query"], x["candidate"]) not in asked][:1]
    added = [{"text_a": x["query"], "text_b": x["candidate"], "label": 1} for x in picked]
    write_rows(Path("labels.csv"), read() + added)
    write_rows(Path("links.csv"), links[::-1])
    result = json.loads(run(*audit, "--json").out)
    assert (result["precision"], result["merges"]) == (right / 30, 80)
    assert result["low"] < right / 30 < result["high"]


def test_an_audit_of_duplicates_pairs_each_row_with_the_kept_one(run):
    Path("list.txt").write_text("It rains.\nA dog runs.\nit rains\na dog runs\nHi.\n", "utf-8")
    run("dedupe", "list.txt", "-o", "groups.csv")
    run("audit", "groups.csv", "--labels", "labels.csv", "--ask", 9)
    assert sorted((row["text_a"], row["text_b"]) for row in read()) == [
        ("A dog runs.", "a dog runs"),
        ("It rains.", "it rains"),
    ]
    fill_in(judge=lambda row: True)
    shown = run("audit", "groups.csv", "--labels", "labels.csv").out
    assert "Precision 1.000, with a 95% interval of 0.158 to 1.000" in shown  # 0.025 ** (1 / 2)


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["perhaps", "1"], "line 2: the label 'perhaps' is unclear"), (["0", "1"], "other label")],
)
def test_unclear_labels_stop_the_run_and_the_file_stays(run, labels, message):
    Path("list.txt").write_text("It rains.\nIt pours.\n", "utf-8")
    rows = [{"text_a": "It rains.", "text_b": "It pours.", "label": x} for x in labels]
    write_rows(Path("labels.csv"), rows)
    assert message in run("learn", "list.txt", "--labels", "labels.csv", "--ask", 1, status=2).err
    assert read() == rows


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (LINK, "Name the model file"),
        ((*LINK, "-o", "m"), "no terminal"),
        ((*LINK, "-o", "labels.csv"), "same file"),
        ((*LINK[:-1], "shop.csv", "--ask", 1), "also an input"),
        (("learn", "-", "--labels", "x.csv", "--ask", 1), "keyboard"),
        (("audit", "shop.csv", "--labels", "x.csv"), "not what dedupe or match wrote"),
    ],
)
def test_mistakes(run, files, arguments, message):
    assert message in run(*arguments, status=2).err


def test_differences_are_marked_and_control_characters_spelt_out():
    def shown(a, b):
        return [line.plain for line in question_lines(a, b, Console(width=30, color_system=None))]

    assert shown("Pay 30 euros now", "pay 300 euros now\x1b") == [
        "a  Pay [30] euros now",
        "b  pay [300] euros now[\\x1b]",
    ]
    assert shown({"name": "Red KX-208", "code": ""}, {"name": "Blue", "code": "kx208"}) == [
        "name  a  [Red] KX-208",
        "      b  [Blue]",
        "code  a  (missing)",
        "      b  kx208",
    ]
    assert shown("The parcel that I ordered has come", "") == [
        "a  [The parcel that I ordered",
        "   has come]",
        "b  ",
    ]
