from typing import NamedTuple

import pytest
from typer.testing import CliRunner

from pairlens._cli.main import app


class Ran(NamedTuple):
    out: str
    err: str


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run the command in an empty folder, and check its exit status."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(
            app, list(map(str, arguments)), input=stdin, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return Ran(result.stdout, result.stderr)

    return invoke
