"""The finished chunks from which a broken run can go on."""

import hashlib
import json
import logging
import os
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from pairlens._io.paths import PathLike, atomic_path, is_device, writing
from pairlens._runtime.compression import reporting_damage
from pairlens._runtime.errors import FileAccessError, InputError
from pairlens._runtime.version import __version__
from pairlens.pipelines._batch.jobs import Result

_log = logging.getLogger("pairlens")
_IDENTITY = "run.json"


class Checkpoints:
    """The results in `folder`. Without a folder, nothing is kept."""

    def __init__(self, folder: Path | None, *, is_resumed: bool = False) -> None:
        self.folder, self._is_resumed = folder, is_resumed

    def load(self, number: int) -> Result | None:
        """None unless the run is a resumed one, and the chunk's file is there and whole."""
        if self.folder is None or not self._is_resumed:
            return None
        with (
            suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile),
            (self.folder / f"{number}.npz").open("rb") as file,
            np.load(file) as saved,
        ):
            return Result(saved["values"], json.loads(saved["notes"].tobytes()))
        return None

    def save(self, number: int, result: Result) -> None:
        if self.folder is not None:
            notes = np.frombuffer(json.dumps(result.notes).encode(), np.uint8)
            # Ctrl-C inside `savez` would otherwise leave a sound zip with an empty array in it.
            with atomic_path(self.folder / f"{number}.npz", self.folder) as temporary:
                np.savez(temporary, values=result.values, notes=notes)


def _is_file(output: PathLike | None) -> bool:
    return not (output is None or output == "-" or is_device(output))


def _obstacle(sources: Sequence[str], output: PathLike | None, identity: object) -> str | None:
    if not _is_file(output):
        return "needs an output file"
    if "-" in sources or not all(map(os.path.isfile, sources)):
        return "needs an input file, which can be read again"
    return "cannot tell whether your own features or members changed" if identity is None else None


def _check_unchanged(folder: Path, identity: Mapping[str, Any]) -> None:
    try:
        before = dict(json.loads((folder / _IDENTITY).read_bytes()))
    except (OSError, ValueError, TypeError):
        before = {}
    if changed := [part for part in identity if before.get(part) != identity[part]]:
        raise InputError(
            f"Cannot resume from {folder}: the {' and the '.join(changed)} changed. "
            "Leave out --resume to start again."
        )


@contextmanager
def checkpoints(
    sources: Sequence[str],
    output: PathLike | None,
    identity: Mapping[str, Any] | None,
    options: object,
    resume: bool,
) -> Iterator[Checkpoints]:
    """The folder OUTPUT.partial, which is left behind only if a run was broken off.

    The caller holds the output `locked`.
    """
    if obstacle := _obstacle(sources, output, identity):
        if resume:
            raise InputError(f"--resume {obstacle}.")
        yield Checkpoints(None)
        return
    assert output is not None
    identity = {
        **(identity or {}),
        "options": repr(options),
        "input": " ".join(map(_digest, sources)),
        "version of pairlens": __version__,
    }
    folder = Path(f"{os.path.realpath(output)}.partial")
    with writing(output):
        is_resumed = _prepare(folder, identity, resume)
    keep = False
    try:
        yield Checkpoints(folder, is_resumed=is_resumed)
    except BaseException as error:
        # After a mistake in the input, the input must change, and then nothing can be reused.
        # But an earlier run's work is never thrown away for a mistyped option.
        keep = (resume or not isinstance(error, InputError)) and (folder / "0.npz").exists()
        if keep:
            _log.warning("pairlens: To go on from the last finished chunk, add --resume.")
        raise
    finally:
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


def _digest(source: str) -> str:
    with reporting_damage(source), open(source, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _prepare(folder: Path, identity: Mapping[str, Any], resume: bool) -> bool:
    """Whether the folder holds chunks of this very run. If not, it is made anew."""
    if resume and (folder / "0.npz").exists():
        _check_unchanged(folder, identity)
        for unfinished in folder.glob(".pairlens-*"):
            unfinished.unlink()
        _log.info("Resuming from %s.", folder)
        return True
    if folder.exists():
        if not folder.is_dir() or (any(folder.iterdir()) and not (folder / _IDENTITY).exists()):
            raise FileAccessError(f"{folder} is in the way of the run's working files. Move it.")
        shutil.rmtree(folder)
    if resume:
        _log.info("There is nothing to resume, so the run starts from the first row.")
    folder.mkdir()
    (folder / _IDENTITY).write_text(json.dumps(identity), "utf-8")
    return False
