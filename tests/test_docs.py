import re
from pathlib import Path

import pytest

from scripts import document_features

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"```python\n(.*?)```", re.DOTALL)
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if EXAMPLE.search(page.read_text("utf-8"))
]


def test_the_feature_page_is_what_the_registry_gives():
    assert document_features.PAGE.read_text("utf-8") == document_features.page()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_run(page, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(examples)
    names = {}
    for code in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(code, page.name, "exec"), names)
    assert "pairlens" in names
