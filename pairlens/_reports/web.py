"""Show a page in a browser, as one file that needs no network."""

import base64
import io
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import jinja2

from pairlens._io import write_text
from pairlens._reports.pages import Page, visible

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("pairlens._reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["visible"] = visible


def render(template: str, path: str | os.PathLike[str] | None, **content: Any) -> str:
    """Fill a template, and write it to `path` if that is given."""
    return write_text(path, _TEMPLATES.get_template(template).render(content))


def _image(figure: "Figure") -> str:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=160, metadata={"Software": None})
    return base64.b64encode(content.getvalue()).decode()


def report(page: Page, figures: Mapping[str, "Figure"], path: str | os.PathLike[str] | None) -> str:
    """The page with its plots.

    A plot called "Title" or "Title: more" stands under the table of that title, and any other
    under the first table.
    """
    images = {title: _image(figure) for title, figure in figures.items()}
    plots_under: dict[str, list[str]] = {grid.title: [] for grid in page.grids}
    for name in images:
        titles = (title for title in plots_under if f"{name}:".startswith(f"{title}:"))
        plots_under[next(titles, page.grids[0].title)].append(name)
    content = {"page": page, "images": images, "plots_under": plots_under}
    return render("report.html", path, title=page.title, **content)
