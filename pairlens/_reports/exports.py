"""A table as Markdown or as LaTeX."""

import re
from collections.abc import Sequence

from pairlens._reports.pages import Grid, visible
from pairlens._runtime.errors import InputError

# An underscore inside a word has no meaning in Markdown.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX_TEXT = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
        # At the start of a row, these would be read as options of the \\ before them.
        **{"[": "{[}", "*": "{*}"},
        "±": r"$\pm$",
    }
)
_LATEX_FIGURES = str.maketrans(
    {"-": "$-$", "+": "$+$", "±": r"$\pm$", "<": "$<$", "*": "$^{*}$", "–": "--"}
)


def _markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", visible(text))


def markdown(grid: Grid) -> str:
    """A pipe table."""
    rule = ["---" if i in grid.text_columns else "---:" for i in range(len(grid.headers))]
    head, *body = (list(map(_markdown_text, row)) for row in (grid.headers, *grid.rows))
    table = "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))
    return f"{table}\n{_markdown_text(grid.footnote)}\n" if grid.footnote else table


def _latex_text(text: str) -> str:
    return visible(text).translate(_LATEX_TEXT)


def _latex_row(cells: Sequence[str], text_columns: Sequence[int]) -> str:
    written = [
        _latex_text(cell) if place in text_columns else cell.translate(_LATEX_FIGURES)
        for place, cell in enumerate(cells)
    ]
    return " & ".join(written) + r" \\"


def latex(grid: Grid, caption: str | None = None, label: str | None = None) -> str:
    """A `tabular` for the booktabs package. With a caption or a label, it is in a `table`."""
    width = len(grid.headers)
    columns = "".join("l" if i in grid.text_columns else "r" for i in range(width))
    lines = [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _latex_row(grid.headers, range(width)),
    ]
    for place, row in enumerate(grid.rows):
        if place == 0 or place in grid.sections:
            lines.append(r"\midrule")
        lines.append(_latex_row(row, grid.text_columns))
    lines.append(r"\bottomrule")
    if grid.footnote:
        lines.append(rf"\multicolumn{{{width}}}{{l}}{{\footnotesize {_latex_text(grid.footnote)}}}")
    lines.append(r"\end{tabular}")
    if caption is not None or label is not None:
        head = [r"\begin{table}", r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"]
        head.append(rf"\caption{{{_latex_text(grid.title if caption is None else caption)}}}")
        if label is not None:
            if not re.fullmatch(r"[\w:./ -]+", str(label)):
                raise InputError(
                    f"label must be a plain key such as 'tab:ablation', not {label!r}."
                )
            head.append(rf"\label{{{label}}}")
        lines = [*head, *lines, r"\end{table}"]
    return "\n".join([*lines, ""])
