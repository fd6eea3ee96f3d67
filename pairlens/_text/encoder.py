"""A sentence encoder, all-MiniLM-L6-v2 in ONNX Runtime. Only the family `encoder` uses it."""

import os
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from pairlens._runtime.errors import InputError, MissingExtraError, MissingFileError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # saved models hold its network's hash
FOLDER_VARIABLE = "PAIRLENS_ENCODER"
WINDOW = 254  # tokens: the model was trained on 256, two of which mark the ends


@lru_cache(maxsize=4)
def _files(folder: str | None) -> tuple[Path, Path]:
    if folder:
        root = Path(folder).expanduser()
        model = root / "onnx" / "model.onnx"
        files = model if model.exists() else root / "model.onnx", root / "tokenizer.json"
        if missing := [file.name for file in files if not file.is_file()]:
            raise MissingFileError(f"{FOLDER_VARIABLE} is {folder}, which has no {missing[0]}.")
        return files
    return hub_file("onnx/model.onnx"), hub_file("tokenizer.json")


def hub_file(name: str) -> Path:
    """A file of the encoder's repository. Once it is in the cache, the network is left alone."""
    try:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache
    except ImportError:
        raise MissingExtraError.of("The family 'encoder'", "encoder") from None
    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(REPOSITORY, name, revision=REVISION))
    except Exception as error:  # the hub passes on those of whichever HTTP client it uses
        raise MissingFileError(
            f"Cannot download {REPOSITORY} from huggingface.co ({type(error).__name__}). Try "
            "again, or put its onnx/model.onnx and tokenizer.json in a folder, and set "
            f"{FOLDER_VARIABLE} to that."
        ) from error


def encoder_files() -> tuple[Path, Path]:
    """The network and its tokenizer: from the folder that PAIRLENS_ENCODER names, or the hub."""
    return _files(os.environ.get(FOLDER_VARIABLE))


def offline_runtime() -> Any:
    """The module `onnxruntime`, with its telemetry off."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read on import
    try:
        import onnxruntime
    except ImportError:
        raise MissingExtraError.of("The family 'encoder'", "encoder") from None
    onnxruntime.disable_telemetry_events()  # for Windows, and if it was imported before
    return onnxruntime


class Encoder:
    """Each window runs alone on one thread, so no vector depends on its neighbours."""

    def __init__(self, model: Path, tokenizer: Path) -> None:
        onnxruntime = offline_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(tokenizer))
        except Exception as error:  # neither library has a narrower class
            raise InputError(f"Cannot open the encoder {model}. Download it again.") from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()

    def _summed(self, ids: list[int]) -> np.ndarray:
        row = np.array([ids], np.int64)
        feed = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        return self._session.run(None, feed)[0][0].sum(axis=0)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """The sum of each text's token vectors. A long text is read in equal windows, never cut."""
        vectors = []
        for text in texts:
            first, *ids, last = self._tokenizer.encode(text).ids
            windows = np.array_split(np.array(ids, int), max(1, -(-len(ids) // WINDOW)))
            vectors.append(sum(self._summed([first, *window, last]) for window in windows))
        return np.array(vectors, np.float32)


_encoder, _loading = lru_cache(maxsize=2)(Encoder), threading.Lock()


def load_encoder(model: Path, tokenizer: Path) -> Encoder:
    """It is loaded once, even by threads that start together."""
    with _loading:
        return _encoder(model, tokenizer)
