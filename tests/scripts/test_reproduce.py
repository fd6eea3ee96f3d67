import re

import numpy as np
import pytest

from scripts.reproduce.__main__ import DOCS, TABLES, build, with_tables
from scripts.reproduce.figures import figure

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"


def test_a_finished_table_is_skipped_and_a_broken_one_is_not(tmp_path):
    def broken():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build("t", broken, tmp_path, fresh=False)
    assert build("t", lambda: ["ab", "12"], tmp_path, fresh=False) == TABLE
    assert build("t", broken, tmp_path, fresh=False) == TABLE
    assert "| 3 | 4 |" in build("t", lambda: ["ab", "34"], tmp_path, fresh=True)


def test_only_the_named_table_of_a_page_is_replaced():
    page = "Text.\n<!-- reproduce t -->\n\n{}\nMore.\n<!-- reproduce u -->\n\n| u |\n"
    assert with_tables(page.format("| old |\n|---|\n"), {"t": TABLE}) == page.format(TABLE)


def test_every_table_stands_once_in_the_docs():
    pages = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    assert sorted(re.findall(r"<!-- reproduce (\S+) -->\n\n\|", pages)) == sorted(TABLES)


def test_a_figure_has_the_interval_of_a_binomial():
    """0.8 ± 1.96 × √(0.8 × 0.2 / 1000) is 0.775 to 0.825."""
    shown = figure(np.array(["yes"] * 1000), np.array(["yes"] * 800 + ["no"] * 200))
    assert list(map(float, re.findall(r"0\.\d+", shown))) == pytest.approx(
        [0.8, 0.775, 0.825], abs=0.003
    )


def test_a_table_from_the_raw_data_is_the_one_in_the_docs(data_folder, tmp_path):
    table = build("aligner", TABLES["aligner"], tmp_path, fresh=True)
    assert table in (DOCS / "results.md").read_text("utf-8")
