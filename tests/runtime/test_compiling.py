import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

import pairlens
from pairlens._runtime import compiling, folders, kernel_cache
from pairlens._runtime.compiling import kernel
from scripts.release import pin_release

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs Unix permissions")
CODE_FOLDERS = folders.code_folders.__wrapped__


def double(x):
    return 2 * x


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The place of the cache when only the temporary folder can be written."""
    (tmp_path / "file").touch()
    monkeypatch.setattr(folders, "PACKAGE", tmp_path / "file")
    monkeypatch.setenv("PAIRLENS_CACHE", str(tmp_path / "file"))
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    for module in (folders, kernel_cache):
        monkeypatch.setattr(module, "code_folders", CODE_FOLDERS)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"pairlens-{os.getuid()}"


def test_compiled_code_is_kept_in_a_private_temporary_folder(folder):
    assert kernel(double)(2) == 4
    assert list(folder.rglob("*.nbc"))
    assert folder.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("kind", ["open to all", "link"])
def test_a_folder_that_others_could_fill_is_not_used(folder, kind, tmp_path):
    (tmp_path / "other").mkdir(0o700)
    if kind == "link":
        folder.symlink_to(tmp_path / "other")
    else:
        folder.mkdir()
        folder.chmod(0o777)
    assert kernel(double)(2) == 4
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_kernel_is_compiled_again_only_if_a_source_that_it_imports_changes(tmp_path):
    package = tmp_path / "pairlens"
    shutil.copytree(folders.PACKAGE, package, ignore=shutil.ignore_patterns("data", "__pyc*"))
    head = "from pairlens._runtime.compiling import kernel, step\n"
    (package / "outer.py").write_text(
        f"{head}from pairlens.inner import inner\n@kernel\ndef outer(): return inner()"
    )

    def run(value, meanwhile="0"):
        """What the kernel returns, and whether it had to be compiled."""
        (package / "inner.py").write_text(f"{head}@step\ndef inner(): return {value}")
        code = (
            "from pairlens._runtime.compiling import prepare; from pairlens.outer import outer;"
            f"{meanwhile}; prepare(outer, is_large=True); print(outer())"
        )
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        ran = subprocess.run(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=variables, capture_output=True
        )
        return int(ran.stdout), b"Compiling" in ran.stderr

    assert run(1) == (1, True)
    (package / "_cli" / "main.py").write_text("")
    os.utime(package / "outer.py", (0, 0))  # as the layers of a container image may
    assert run(1) == (1, False)
    upgrade = f"open('pairlens/inner.py', 'w').write({head + '@step'!r} '\\ndef inner(): return 3')"
    assert run(2, meanwhile=upgrade) == (2, True)
    assert run(3) == (3, True)


def test_uncompiled_kernels_give_what_compiled_ones_do(monkeypatch, regressor):
    pairs = [pair for pair in pin_release.pinned_pairs()[:130:9] if len("".join(pair)) < 120]
    features = pairlens.PairFeatures("full")

    def results():
        scores = [model.predict(pairs[:4]) for model in (regressor, pairlens.load("similarity"))]
        return np.append(features.transform(pairs), scores)

    monkeypatch.setattr(compiling._process, "waits", True)
    compiled = results()
    monkeypatch.setattr(compiling._thread, "is_inside", True)
    with np.errstate(over="ignore"):  # hashes wrap around
        np.testing.assert_allclose(results(), compiled, atol=1e-4)


def test_a_folder_that_cannot_be_written_is_still_read(folder, tmp_path, monkeypatch):
    """As the cache in an image is, for a user other than the one who built it."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(image := tmp_path / "image"))
    assert kernel(double)(2) == 4
    make_file = tempfile.TemporaryFile

    def refuse_the_image(dir):
        if image in Path(dir).parents:
            raise PermissionError
        return make_file(dir=dir)

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse_the_image)
    assert (again := kernel(double))(2) == 4
    assert not again.compiled.stats.cache_misses
    assert again(0.5) == 1.0
    assert len(list(image.rglob("*.nbc"))) == len(list(folder.rglob("*.nbc"))) == 1


def test_a_small_job_compiles_nothing(tmp_path):
    code = """if True:
        import sys, pairlens
        pairlens.compare("A dog runs.", "A cat runs.").to_dict()
        assert "numba" not in sys.modules
    """
    variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", code], env=variables, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
