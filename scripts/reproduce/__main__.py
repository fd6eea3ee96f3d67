"""Rebuild the accuracy tables, into build/results. Those that are there already are only shown."""

import argparse
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from pairlens._io import write_text
from scripts.reproduce import (
    changes,
    documents,
    encoders,
    ensembles,
    grading,
    labelling,
    models,
    parts,
    privacy,
    records,
    scorers,
    search,
    significance,
)
from scripts.reproduce.figures import FOLDER, STEPS, Table

DOCS = Path(__file__).parent.parent.parent / "docs"
_PRODUCT = (models, changes, grading, search, records, labelling, documents, parts, significance)
TABLES: dict[str, Callable[[], Table]] = {
    table.__name__.replace("_", "-"): table
    for module in (*_PRODUCT, privacy, ensembles, scorers, encoders)
    for table in module.TABLES
}


def markdown(table: Table) -> str:
    head, *body = (f"| {' | '.join(row)} |\n" for row in table)
    return "".join([head, "|---" * len(table[0]) + "|\n", *body])


def build(name: str, make: Callable[[], Table], folder: Path, *, fresh: bool) -> str:
    """A table's Markdown. It is saved only when it is whole, and then not made again."""
    path = folder / f"{name}.md"
    if fresh or not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_text(path, markdown(make()))
    return path.read_text("utf-8")


def with_tables(page: str, tables: Mapping[str, str]) -> str:
    """In a page, each table stands below the line `<!-- reproduce NAME -->`."""
    return re.sub(
        r"(<!-- reproduce (\S+) -->\n\n)((?:\|.*\n)*)",
        lambda found: found[1] + tables.get(found[2], found[3]),
        page,
    )


def main() -> None:
    options = argparse.ArgumentParser("python -m scripts.reproduce", description=__doc__)
    options.add_argument("tables", nargs="*", help=f"by default all: {', '.join(TABLES)}")
    options.add_argument(
        "--fresh", action="store_true", help="redo these tables, and forget every trained model"
    )
    options.add_argument("--docs", action="store_true", help="also write the tables into docs/")
    given = options.parse_args()
    if unknown := set(given.tables) - set(TABLES):
        options.error(f"there is no table {min(unknown)}. Choose from {', '.join(TABLES)}.")
    if given.fresh:
        STEPS.clear(warn=False)
    for name in given.tables or TABLES:
        print(f"## {name}\n", flush=True)
        print(table := build(name, TABLES[name], FOLDER, fresh=given.fresh), flush=True)
        for page in DOCS.glob("*.md") if given.docs else ():
            write_text(page, with_tables(page.read_text("utf-8"), {name: table}))


if __name__ == "__main__":
    main()
