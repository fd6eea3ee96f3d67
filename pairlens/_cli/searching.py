"""The commands that search a list of texts."""

from typing import Annotated, Any

from typer import Argument, Option

from pairlens._cli import console
from pairlens._cli.options import AllJobs, Format, Model, Output, Raw, Vectors
from pairlens._runtime.errors import InputError, naming_lines

_LIST = "A text a line, or a table; - for standard input."
Column = Annotated[str | None, Option(metavar="COL", help="A table's column of texts.")]
Id = Annotated[str | None, Option(metavar="COL", help="A table's column of ids.")]
Positive = Annotated[
    str | None, Option(metavar="LABEL", help="The class of a classifier that means a match.")
]
Shortlist = Annotated[
    int | None,
    Option(metavar="N", min=1, help="Texts to score for each row. More is slower and surer."),
]


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _least_score(given: str | None, model: Any, positive: str | None) -> float | None:
    """The word "model" stands for the threshold that `dedupe` uses."""
    from pairlens._models.rating import Rater

    if given == "model":
        return Rater(model, positive).threshold(None)
    try:
        return None if given is None else float(given)
    except ValueError:
        raise InputError(f"--min-score must be a number or model, not {given!r}.") from None


def match(
    queries: Annotated[str, Argument(metavar="QUERIES", help=_LIST)],
    candidates: Annotated[str, Argument(metavar="CANDIDATES", help=_LIST)],
    top: Annotated[int, Option(metavar="K", min=1, help="The most matches for a query.")] = 5,
    min_score: Annotated[
        str | None,
        Option(metavar="S|model", help="Leave out matches below this score, or the model's own."),
    ] = None,
    one_to_one: Annotated[
        bool, Option("--one-to-one", help="Give each query and each candidate at most one partner.")
    ] = False,
    model: Model = "similarity",
    output: Output = None,
    column: Column = None,
    id: Id = None,
    query_column: Annotated[str | None, Option(metavar="COL", help="For QUERIES alone.")] = None,
    query_id: Annotated[str | None, Option(metavar="COL", help="For QUERIES alone.")] = None,
    candidate_column: Annotated[
        str | None, Option(metavar="COL", help="For CANDIDATES alone.")
    ] = None,
    candidate_id: Annotated[str | None, Option(metavar="COL", help="For CANDIDATES alone.")] = None,
    positive: Positive = None,
    shortlist: Shortlist = None,
    vectors: Vectors = None,
    jobs: AllJobs = -1,
    raw: Raw = False,
    *,
    format: Format,
) -> None:
    """Find the best candidates for each query.

    With a model that was trained with --fields, both files are tables of records.
    """
    from pairlens._io import check_output, read_list
    from pairlens._io.paths import is_named_as_table
    from pairlens._models.loading import as_model
    from pairlens.pipelines._long_texts import token_check
    from pairlens.pipelines._search.files import write_matches
    from pairlens.pipelines._search.matching import Index

    if queries == candidates == "-":
        raise InputError("Only one of QUERIES and CANDIDATES can be standard input.")
    predictor = as_model(model, vectors)
    check_output(output, [queries, candidates, model, *predictor.vector_files()], table=True)
    least, fields = _least_score(min_score, predictor, positive), list(predictor.fields)
    has_table = is_named_as_table(queries) or is_named_as_table(candidates)
    has_plain = has_table and is_named_as_table(queries) != is_named_as_table(candidates)

    def read(path: str, **own: str | None) -> Any:
        """Beside a table, plain text is a text a line, whatever --column and --id say."""
        is_plain = has_table and not (fields or is_named_as_table(path) or _given(**own))
        shared: dict[str, Any]
        shared = {"delimiter": None, "header": None} if is_plain else {"column": column, "id": id}
        if has_plain and format.delimiter == "none":  # which is then meant for the plain text
            shared["delimiter"] = "none" if is_plain else None
        check = token_check([predictor.reader])
        return read_list(
            path, check=check, fields=fields, **format.keywords(**shared | _given(**own))
        )

    asked = read(queries, column=query_column, id=query_id)
    known = read(candidates, column=candidate_column, id=candidate_id)
    with naming_lines(known.place):
        index = Index(known.texts, model=predictor, positive=positive, n_jobs=jobs)
    with naming_lines(asked.place):
        found = index.match(
            asked.texts, top=top, min_score=least, shortlist=shortlist, one_to_one=one_to_one
        )
    write_matches(found, asked, known, output, raw=raw)
    console.note(f"Queries with a match: {sum(map(bool, found)):,} of {len(found):,}.")
    if fields and (count := sum(own[0].verdict == "unsure" for own in found if own)):
        console.note(f"Best matches to review, whose verdict is unsure: {count:,}.")


def dedupe(
    file: Annotated[str, Argument(metavar="FILE", help=_LIST)],
    threshold: Annotated[
        float | None,
        Option(metavar="T", help="A duplicate's least score. Default: 4.0, or a classifier's own."),
    ] = None,
    keep_apart: Annotated[
        str | None,
        Option(
            metavar="FLAGS",
            help="Texts with such a flag are never duplicates. Default: all.",
        ),
    ] = None,
    unsure: Annotated[
        str | None,
        Option(
            metavar="keep|merge",
            help="For likely duplicates with a difference that is in doubt. Default: keep, and "
            "name the partner in the column review; merge for a model that you trained on texts.",
        ),
    ] = None,
    model: Model = "similarity",
    output: Output = None,
    column: Column = None,
    id: Id = None,
    positive: Positive = None,
    shortlist: Shortlist = None,
    vectors: Vectors = None,
    jobs: AllJobs = -1,
    raw: Raw = False,
    *,
    format: Format,
) -> None:
    """Write each row with its group of duplicates, and whether to keep it."""
    from pairlens._io import check_output, read_list
    from pairlens._models.loading import as_model
    from pairlens.pipelines._long_texts import token_check
    from pairlens.pipelines._search import duplicates
    from pairlens.pipelines._search.files import write_duplicates

    predictor = as_model(model, vectors)
    check_output(output, [file, model, *predictor.vector_files()], table=True)
    check = token_check([predictor.reader])
    options = format.keywords(column=column, id=id, fields=list(predictor.fields))
    listed = read_list(file, check=check, **options)
    with naming_lines(listed.place):
        result = duplicates.dedupe(
            listed.texts,
            model=predictor,
            threshold=threshold,
            positive=positive,
            n_jobs=jobs,
            **_given(keep_apart=keep_apart, unsure=unsure, shortlist=shortlist),
        )
    write_duplicates(result, listed, output, raw=raw)
    kept = f"{result.keep.sum():,} of {len(result):,}"
    console.note(f"Rows to keep: {kept}, at the threshold {result.threshold:.3g}.")
    if count := (result.review >= 0).sum():
        console.note(
            f"Kept, but may repeat another row: {count:,}. See the columns review and closest, "
            "or merge them with --unsure merge."
        )
