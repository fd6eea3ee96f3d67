"""The command that compares two versions of a document."""

from typing import Annotated

from typer import Argument, Exit, Option

from pairlens._cli import console
from pairlens._cli.options import Encoding, Json, Markup, Model, Report, Vectors
from pairlens._runtime.errors import InputError

_DOCUMENT = "Plain text, Markdown, HTML, docx or PDF; - for text on standard input."
DIFFERENT = 3  # the exit status under --check


def diff(
    old: Annotated[str, Argument(metavar="OLD", help=_DOCUMENT)],
    new: Annotated[str, Argument(metavar="NEW", help=_DOCUMENT)],
    json: Json = False,
    html: Report = None,
    check: Annotated[
        bool,
        Option("--check", help="Exit with 3 if a paragraph is changed, added or removed."),
    ] = False,
    model: Model = "similarity",
    positive: Annotated[
        str | None, Option(metavar="LABEL", help="The class of a classifier that gives the score.")
    ] = None,
    vectors: Vectors = None,
    encoding: Encoding = None,
    markup: Markup = None,
) -> None:
    """Compare two versions of a document, and say what changed in meaning."""
    from pairlens._io import check_output
    from pairlens._io.documents import read_document
    from pairlens._models.loading import as_model
    from pairlens._models.rating import Rater
    from pairlens.pipelines._diff.comparing import compare_documents

    if old == new == "-":
        raise InputError("Only one of OLD and NEW can be standard input.")
    rater = Rater(as_model(model, vectors), positive)
    check_output(html, [old, new, model, *rater.model.vector_files()])
    blocks = [read_document(old, encoding, markup, new), read_document(new, encoding, markup, old)]
    names = ["standard input" if path == "-" else path for path in (old, new)]
    result = compare_documents(blocks[0], blocks[1], rater, names)
    if html:
        result.to_html(html)
    if json:
        console.print_json(result.to_dict())
    else:
        from pairlens._reports.diff_terminal import drawing

        console.show(drawing(result.to_dict()))
    if check and any(result.counts[status] for status in ("changed", "added", "removed")):
        raise Exit(DIFFERENT)
