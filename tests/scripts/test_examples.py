import gc
import runpy
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq

SCRIPTS = Path(__file__).parents[2] / "scripts" / "examples"


def run(name, *arguments):
    return subprocess.check_output([sys.executable, SCRIPTS / name, *arguments], text=True)


def test_the_batch_extraction_script(examples, tmp_path):
    run("batch_extraction.py", examples / "train.csv", examples / "test.csv", "--into", tmp_path)
    assert pq.read_table(tmp_path / "test.csv.parquet").shape == (30, 48)


def test_the_server_scores_a_pair_and_refuses_anything_else(monkeypatch):
    monkeypatch.setattr(gc, "freeze", lambda: None)
    client = runpy.run_path(SCRIPTS / "server.py")["app"].test_client()
    assert client.post("/score", json=["It rains.", "It rains."]).json == {"score": 5}
    for wrong in (["It rains."], {"a": "It", "b": "rains."}, [1, 2], None, ["a" * 30_001, ""]):
        assert client.post("/score", json=wrong).status_code in (400, 415)


def test_the_serving_guide_shows_the_server():
    code = (SCRIPTS / "server.py").read_text("utf-8").partition('"""\n\n')[2]
    assert f"```py\n{code}```" in (SCRIPTS.parents[1] / "docs/guides/serving.md").read_text("utf-8")


def test_the_ablation_script(examples):
    assert "| without | mine |" in run("ablation_study.py", examples / "train.csv")
