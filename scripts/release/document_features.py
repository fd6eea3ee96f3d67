"""Write the tables of docs/features.md from the registry."""

from pathlib import Path

from pairlens._models.cards import catalogue
from pairlens._reports.catalogue import features_page
from pairlens._reports.exports import markdown

PAGE = Path(__file__).parents[2] / "docs" / "features.md"
MARK = "<!-- The rest is written by `python -m scripts.release.document_features`. -->\n"


def page() -> str:
    """The page as it should be."""
    grids = features_page(catalogue("full,support,claims,answer")).grids
    tables = "".join(f"\n### {grid.title}\n\n{markdown(grid)}" for grid in grids)
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + tables


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
