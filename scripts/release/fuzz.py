"""Fuzz the reader, the tokenizer or the model loader with atheris (`pip install atheris`).

python -m scripts.release.fuzz reader -max_total_time=600

Any error but a PairlensError is a finding. Further arguments go to libFuzzer.
"""

import gzip
import io
import json
import os
import sys
import tempfile
import warnings
import zipfile
from contextlib import suppress
from pathlib import Path

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # a read outside an array becomes an IndexError
os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp()

import atheris
import numpy as np

import pairlens
from pairlens._io import write_table

WORK = Path(tempfile.mkdtemp())
ROWS = {
    "text_a": ['A "dog", é', "NA", "=1"],
    "text_b": ["Two\nlines", "007", ""],
    "score": ["3,5", "1", "-"],
}
TEXTS = (
    "He didn't pay $1,200.50 by 5 p.m.|She must pay twenty-five euros.",
    "Café’s ﬁ\u200b😀|Ann was sued by Bob.",
)
SETTINGS = (
    None,
    True,
    -1,
    0,
    1,
    2,
    1e308,
    10**30,
    "",
    "x",
    "logits",
    "duels",
    "trees",
    [],
    {},
    [0, 1],
    ["a", "b", "c"],
)


def reader_seeds() -> list[bytes]:
    seeds = [
        json.dumps(
            [dict(zip(ROWS, row, strict=True)) for row in zip(*ROWS.values(), strict=True)]
        ).encode()
    ]
    for extension in ("csv", "tsv", "jsonl", "parquet", "xlsx", "npz", "csv.bz2", "csv.xz"):
        with write_table(WORK / f"seed.{extension}") as writer:
            writer.write(ROWS)
        seeds.append((WORK / f"seed.{extension}").read_bytes())
    with zipfile.ZipFile(WORK / "seed.zip", "w") as archive:
        archive.writestr("pairs.csv", seeds[1])
    return [
        *seeds,
        (WORK / "seed.zip").read_bytes(),
        b'a,b,score\n<p>x &amp; <b>y</b></p>,\x1b[1mz,"1,200"\nTotal,,950\n',
        gzip.compress(seeds[1]),
        b"sep=;\r\nTitle\r\n" + seeds[1],
        seeds[2].decode().encode("utf-16"),
    ]


def reader(data: bytes) -> None:
    (WORK / "input").write_bytes(data)
    for skip, markup in ((False, None), (True, "html")):
        with suppress(pairlens.PairlensError):
            pairs = pairlens.read_pairs(WORK / "input", skip_bad_rows=skip, markup=markup)
            assert len(pairs.X) == len(pairs.lines)
            "".join(text for pair in pairs.X for text in pair).encode()


def tokenizer(data: bytes) -> None:
    """Through the whole analyzer and every feature, to the spans of an explanation."""
    a, _, b = data.decode(errors="surrogateescape").partition("|")
    with suppress(pairlens.PairlensError):
        result = pairlens.compare(a, b, model="entailment")
        assert np.isfinite(result._model.inputs(result._batch, result._chunk).table).all()
        assert all(link.a and link.a == a[slice(*link.a_span)] for link in result.alignment)
        assert all(flag.a in a and flag.b in b for flag in result.flags)


def loader_seeds() -> list[bytes]:
    pairs = pairlens.read_pairs(Path(__file__).parents[2] / "examples" / "test.csv")
    base = pairlens.SimilarityRegressor("length", members=["svm"]).fit(pairs.X, pairs.y)
    model = pairlens.PairClassifier("length", members=["svm", "xgboost", "words"], prior=base)
    pairlens.save(model.fit(pairs.X, pairs.y // 2), WORK / "model")
    return [b"\0" + (WORK / "model").read_bytes(), b"\1" * 40, b"\2" * 40]


def _places(node: object) -> list[tuple[object, object]]:
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [place for key in keys for place in [(node, key), *_places(node[key])]]


def loader(data: bytes) -> None:
    """Raw bytes rarely get past the zip's own checks, so most inputs alter a sound file."""
    from pairlens._models.archive import read_archive, write_archive

    path, source = WORK / "input", atheris.FuzzedDataProvider(data[1:])
    if data[:1] == b"\0":
        path.write_bytes(data[1:])
    else:
        manifest, arrays = read_archive(io.BytesIO((WORK / "model").read_bytes()))
        for _ in range(source.ConsumeIntInRange(1, 3)):
            name = source.PickValueInList(sorted(arrays))
            array, action = arrays[name], source.ConsumeIntInRange(0, 3)
            if action == 0:
                node, key = source.PickValueInList(_places(manifest))
                node[key] = json.loads(json.dumps(source.PickValueInList(list(SETTINGS))))
            elif action == 1:
                arrays[name] = array[: source.ConsumeIntInRange(0, len(array))]
            elif array.size:
                value = np.frombuffer(source.ConsumeBytes(8).ljust(8, b"\0"), array.dtype)[0]
                array.flat[source.ConsumeIntInRange(0, array.size - 1)] = value
        write_archive(path, manifest, arrays)
    with suppress(pairlens.PairlensError):
        from pairlens._models.cards import model_card

        result = pairlens.compare("A dog runs.", "No cat sits.", model=pairlens.load(path))
        json.dumps([result.probabilities, result.score, model_card(path)], allow_nan=False)


TARGETS = {
    "reader": (reader, reader_seeds, ("pairlens._io",)),
    "tokenizer": (
        tokenizer,
        lambda: [text.encode() for text in TEXTS],
        ("pairlens._text", "pairlens._lexicon", "pairlens.features._findings"),
    ),
    "loader": (loader, loader_seeds, ("pairlens.pipelines", "pairlens.ensemble")),
}


def instrument(prefixes: tuple[str, ...]) -> None:
    """Only plain Python: numba cannot compile instrumented code."""
    for name, module in list(sys.modules.items()):
        for item in list(vars(module).values()) if name.startswith(prefixes) else ():
            if getattr(item, "__module__", None) == name:
                for function in vars(item).values() if isinstance(item, type) else [item]:
                    if type(function) is type(instrument):
                        atheris.instrument_func(function)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    target, seeds, prefixes = TARGETS[sys.argv[1]]
    (WORK / "corpus").mkdir()
    for number, seed in enumerate(seeds()):
        (WORK / "corpus" / str(number)).write_bytes(seed)
        target(seed)
    instrument(prefixes)
    atheris.Setup([sys.argv[0], str(WORK / "corpus"), "-timeout=20", *sys.argv[2:]], target)
    atheris.Fuzz()
