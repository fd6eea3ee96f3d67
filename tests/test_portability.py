import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

RUN_ALL = """
import sys, warnings
warnings.filterwarnings("error", category=EncodingWarning, module="pairlens")
from pairlens._cli.main import app
for line in sys.stdin.buffer.read().decode().splitlines():
    app(line.split("|"), standalone_mode=False)
"""
COMMANDS = """\
compare|Łódź → 東京|Lodz to Tokyo|--html|pair.html
train|pairs.csv|--features|ngram|--members|svm|-o|my model
evaluate|pairs.csv|--model|my model|--report|report.html
ablate|pairs.csv|--features|ngram,length|--members|svm|--cv|2|-o|rows.tex
predict|pairs.csv|--model|my model|--jobs|2|-o|scores.jsonl
dedupe|pairs.csv|--column|text_a
"""


def test_nothing_depends_on_the_systems_encoding(examples, tmp_path):
    """As on Windows, where files and pipes are not UTF-8 by default."""
    shutil.copy(examples / "test.csv", tmp_path / "pairs.csv")
    with (tmp_path / "pairs.csv").open("a", encoding="utf-8") as file:
        file.write("ü,Łódź → 東京,Lodz to Tokyo,4.0\n")
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(
        [sys.executable, "-X", "utf8=0", "-X", "warn_default_encoding", "-c", RUN_ALL],
        input=COMMANDS.encode(),
        cwd=tmp_path,
        env=os.environ | legacy,
    )
    assert "ü,Łódź → 東京,Lodz to Tokyo,4.0,31,true".encode() in printed
    assert "Łódź" in (tmp_path / "pair.html").read_text("utf-8")


def test_a_model_works_in_a_spawned_process(regressor, pairs):
    """As processes start on Windows and macOS."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        theirs = pool.submit(regressor.predict, pairs).result()
    np.testing.assert_array_equal(theirs, regressor.predict(pairs))
