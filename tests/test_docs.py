import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import pairlens
from pairlens._cli.main import app
from scripts.release import document_features

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"```(python|sh)\n(.*?)```", re.DOTALL)
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))]


def test_the_feature_page_is_what_the_registry_gives():
    assert document_features.PAGE.read_text("utf-8") == document_features.page()


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, examples, tmp_path, monkeypatch):
    if page.name == "neural.md":
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    shutil.copytree(examples, "examples")
    names = {}
    for language, code in EXAMPLE.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for program, *arguments in map(shlex.split, code.splitlines()):
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert (program, result.exit_code) == ("pairlens", 0), result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_public_name_and_command_is_in_the_manual():
    python, commands = (
        (ROOT / "docs" / f"{n}.md").read_text("utf-8") for n in ("python", "commands")
    )
    public = {*pairlens.__all__, *pairlens.baselines.__all__} - {"__version__"}
    assert {name for name in public if f"`{name}`" not in python} == set()
    for command in app.registered_commands:
        assert f"`{command.callback.__name__.replace('_', '-')} " in commands
