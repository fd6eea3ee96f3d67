"""Reads the NumPy archive that `pairlens extract` writes."""

import json

import numpy as np

from pairlens._io.readers.records import Content, Record
from pairlens._io.readers.source import Source
from pairlens._runtime.compression import reporting_damage
from pairlens._runtime.errors import InputError

NPZ_METADATA = "pairlens_metadata"  # the array that holds a JSON object of strings


def read_npz(source: Source) -> Content:
    """Read `features` under `feature_names`, and every other array as one column."""
    columns: list[tuple[str, np.ndarray]] = []
    with reporting_damage(source.title), np.load(source.whole(), allow_pickle=False) as archive:
        recorded = json.loads(archive[NPZ_METADATA].item()) if NPZ_METADATA in archive else {}
        metadata = {key: str(value) for key, value in recorded.items()}
        for key in (key for key in archive if key not in ("feature_names", NPZ_METADATA)):
            names = archive["feature_names"].tolist() if key == "features" else [key]
            columns += zip(names, np.atleast_2d(archive[key].T), strict=True)
    shapes = {column.shape for _, column in columns} or {(0,)}
    if len(shapes) > 1 or any(x.ndim > 1 or x.dtype.kind not in "biufU" for _, x in columns):
        raise InputError(f"{source.title} needs a number or a text for each row in every array.")
    ((height,),) = shapes
    blocks = ([x[i : i + 1_024].tolist() for _, x in columns] for i in range(0, height, 1_024))
    rows = (list(row) for block in blocks for row in zip(*block, strict=True))
    records = (Record(number, row) for number, row in enumerate(rows, 1))
    return Content(
        [name for name, _ in columns],
        records,
        "row",
        row_count=height,
        metadata=metadata,
        is_npz=True,
    )
