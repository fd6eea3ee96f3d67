"""A table in Markdown or LaTeX, with its cells as plain text."""

import re

from pairlens._reports.pages import Grid, visible

# An underscore inside a word has no meaning in Markdown.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}"},
    }
)


def markdown(grid: Grid) -> str:
    """A pipe table."""
    rule = ["---" if i in grid.text_columns else "---:" for i in range(len(grid.headers))]
    head, *body = (
        [_MARKDOWN.sub(r"\\\g<0>", visible(cell)) for cell in row]
        for row in (grid.headers, *grid.rows)
    )
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *body))


def latex(grid: Grid) -> str:
    """A `tabular` for the booktabs package."""
    columns = "".join("l" if i in grid.text_columns else "r" for i in range(len(grid.headers)))
    head, *body = (
        " & ".join(visible(cell).translate(_LATEX) for cell in row) + r" \\"
        for row in (grid.headers, *grid.rows)
    )
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
