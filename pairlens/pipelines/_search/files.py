"""The tables that `pairlens match` and `pairlens dedupe` write. Their rows count from 1."""

from typing import Any

import numpy as np

from pairlens._io import TextList, write_table
from pairlens._io.names import free_names
from pairlens._io.paths import PathLike
from pairlens.pipelines._search.duplicates import Duplicates
from pairlens.pipelines._search.matches import Matches, field_columns


def write_matches(
    matches: Matches, queries: TextList, candidates: TextList, output: PathLike | None, *, raw: bool
) -> None:
    columns: dict[str, Any] = matches.to_dict()
    types: dict[str, Any] = dict.fromkeys(("query", "candidate", "flags", "verdict"), "text")
    types |= dict.fromkeys(("rank", "query_row", "candidate_row"), "int") | {"score": "float"}
    for side, file in (("query", queries), ("candidate", candidates)):
        name, labels = f"{side}_row", list(range(1, len(file.texts) + 1))
        rows = columns.pop(name)
        for field, column in field_columns(side, file.fields).items():  # as the file has them
            cells = file.rows.cells[file.fields[field]]
            columns[column] = [None if row is None else cells[row] for row in rows]
            types[column] = file.types.get(file.fields[field])
        if file.id_column:
            name, labels = f"{side}_id", file.rows.cells[file.id_column]
            types[name] = file.types.get(file.id_column)
        columns[name] = [None if row is None else labels[row] for row in rows]
    with write_table(output, raw=raw, types=types) as writer:
        writer.write(columns)


def write_duplicates(
    result: Duplicates, file: TextList, output: PathLike | None, *, raw: bool
) -> None:
    scores = [None if np.isnan(score) else score for score in result.score.tolist()]
    new: dict[str, Any] = {"group": result.group + 1, "keep": result.keep, "score": scores}
    if file.id_column:
        new["kept_id"] = [file.rows.cells[file.id_column][row] for row in result.group]
    new["review"] = [row + 1 if row >= 0 else None for row in result.review.tolist()]
    new["closest"] = result.closest
    names, types = free_names(list(new), list(file.rows.cells)), file.types
    named = dict(zip(new, names, strict=True))
    types |= {named["score"]: "float", named["review"]: "int", named["closest"]: "text"}
    if file.id_column:
        types[named["kept_id"]] = types.get(file.id_column)
    with write_table(output, raw=raw, types=types) as writer:
        writer.write(file.rows.cells | dict(zip(names, new.values(), strict=True)))
