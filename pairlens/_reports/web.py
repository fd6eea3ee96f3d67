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
    """The page with its plots."""
    images = {title: _image(figure) for title, figure in figures.items()}
    return render("report.html", path, title=page.title, page=page, images=images)
