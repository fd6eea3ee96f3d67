"""Show a page in a terminal. Every string is wrapped in `Text`, so none is read as markup."""

import io

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from pairlens._reports.pages import Grid, Page, visible


def grid_table(grid: Grid) -> Table:
    table = Table(
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        show_header=any(grid.headers),
        collapse_padding=True,
    )
    for place, header in enumerate(grid.headers):
        is_text = place in grid.text_columns
        table.add_column(
            Text(visible(header)), justify="left" if is_text else "right", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*(Text(visible(cell)) for cell in row))
    return table


def drawing(page: Page) -> RenderableType:
    """The page, for a Rich console."""
    parts: list[RenderableType] = [Text(visible(sentence)) for sentence in page.opening]
    if parts:
        parts.append(Text())
    for grid in page.grids:
        parts += [Text(visible(grid.title), style="bold"), grid_table(grid), Text()]
    notes = [Text(visible(note)) for note in page.notes]
    return Group(*(parts + notes if notes else parts[:-1]))


def as_text(content: Page | RenderableType) -> str:
    """Plain text, 100 columns wide."""
    buffer = io.StringIO()
    console = Console(file=buffer, width=100, color_system=None, force_jupyter=False)
    console.print(drawing(content) if isinstance(content, Page) else content)
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())
