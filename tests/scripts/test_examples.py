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


def test_the_ablation_script(examples):
    assert "| without | mine |" in run("ablation_study.py", examples / "train.csv")
