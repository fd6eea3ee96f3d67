"""Run code under an earlier release of pairlens, which is taken from git."""

import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from inspect import getsource
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
COMMITS = {"0.1.0": "eed8b3e", "0.2.0": "dac29eb"}


def checkout(release: str) -> Path:
    """A folder that holds that release's package."""
    folder = ROOT / "build" / "releases" / release
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as work:
            archive = Path(work, "package.tar")
            command = ["git", "archive", "--output", archive, COMMITS[release], "pairlens"]
            subprocess.run(command, cwd=ROOT, check=True)
            with tarfile.open(archive) as package:
                package.extractall(Path(work, release), filter="data")
            Path(work, release).rename(folder)
    return folder


def call(release: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a process of that release. It must import all that it needs itself."""
    with tempfile.TemporaryDirectory() as work:
        Path(work, "arguments").write_bytes(pickle.dumps(arguments))
        program = (
            f"from __future__ import annotations\nimport pickle\n{getsource(function)}\n"
            f"result = {function.__name__}(*pickle.load(open('arguments', 'rb')))\n"
            "with open('result', 'wb') as file: pickle.dump(result, file)"
        )
        environment = os.environ | {"PYTHONPATH": str(checkout(release))}
        subprocess.run([sys.executable, "-c", program], cwd=work, env=environment, check=True)
        return pickle.loads(Path(work, "result").read_bytes())
