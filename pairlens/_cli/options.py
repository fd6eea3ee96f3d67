"""The options that several commands share."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from pairlens._cli import console

File = Annotated[
    str,
    Argument(
        metavar="FILE", help="A pair file, a folder or pattern of shards, or - for standard input."
    ),
]
Model = Annotated[
    str,
    Option(
        metavar="M",
        help="A file, similarity, entailment, word2sent-v1, word2sent-v2, sif, mean or tfidf.",
    ),
]
Output = Annotated[
    str | None,
    Option(
        "-o",
        "--output",
        metavar="OUT",
        help="Its extension picks the format. Default: CSV on standard output.",
    ),
]
Features = Annotated[
    str, Option(metavar="S", help="Sets, families and features, with commas between.")
]
Fields = Annotated[
    str | None,
    Option(
        metavar="all|F1,F2",
        help="Compare records, with columns such as left_F1 and right_F1. F1:code gives a kind: "
        "text, name, code, number or date.",
    ),
]
Jobs = Annotated[int | None, Option(metavar="N", help="Cores to use; -1 for all. Default: 1.")]
AllJobs = Annotated[int, Option(metavar="N", help="Cores to use; -1 for all.")]
Raw = Annotated[
    bool, Option("--raw", help="Put no apostrophe before texts that look like formulas.")
]
Vectors = Annotated[
    str | None,
    Option(metavar="FILE", help="Your own word vectors: GloVe, word2vec, fastText or ours."),
]
Threshold = Annotated[
    float | None,
    Option(metavar="T", help="For two classes: predict the last from this probability up."),
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as utf-8 or cp1252.")]
Markup = Annotated[
    str | None,
    Option(metavar="html|none", help="Read only the visible text of HTML, or keep its tags."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Label = Annotated[str | None, Option(metavar="COL", help="The column of labels.")]
Keep = Annotated[str | None, Option(metavar="COLS", help="Copy only these input columns.")]
Question = Annotated[
    str | None, Option(metavar="COL", help="The column of the answers' questions, for grading.")
]
Group = Annotated[
    str | None, Option(metavar="COL", help="Rows that share this column's value stay together.")
]
Seed = Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same result.")]


def _page_file(path: str | None) -> str | None:
    if path == "-":
        raise BadParameter("A web page goes to a file, such as out.html.")
    return path


Report = Annotated[
    str | None,
    Option("--html", "--report", metavar="F", help="Also write a web page.", callback=_page_file),
]
Quiet = Annotated[
    bool, Option("--quiet", "-q", help="Show no progress and no notes; only warnings.")
]


@dataclass(frozen=True)
class Format:
    """How to read a table."""

    header: Annotated[
        bool | None, Option(help="Whether the first row names the columns.", show_default=False)
    ] = None
    delimiter: Annotated[str | None, Option(metavar="CHAR", help="One character, or 'tab'.")] = None
    encoding: Encoding = None
    markup: Markup = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of an xlsx file.")] = None
    skip_bad_rows: Annotated[
        bool, Option("--skip-bad-rows", help="Leave out broken rows, with a warning.")
    ] = False

    def keywords(self, **more: Any) -> Any:
        return {**asdict(self), "notify": console.note, **more}


@dataclass(frozen=True)
class Reading(Format):
    """How to read a pair file."""

    a: Annotated[
        str | None,
        Option(metavar="COL", help="The first text's column: its name, or its number from 1."),
    ] = None
    b: Annotated[str | None, Option(metavar="COL", help="The second text's column.")] = None


@dataclass(frozen=True)
class Labelled(Reading):
    """How to read a file of labelled pairs."""

    classes: Annotated[
        str | None,
        Option(metavar="NAMES", help="Names for the labels 0, 1, 2, ..., with commas between."),
    ] = None


@dataclass(frozen=True)
class Extraction:
    """How to compute features."""

    symmetric: Annotated[
        bool, Option("--symmetric", help="Make the order of the two texts not matter.")
    ] = False
    analyzer: Annotated[
        str, Option(metavar="NAME", help="builtin, spacy[:NAME] or stanza[:DIR].")
    ] = "builtin"
    vectors: Vectors = None

    def keywords(self) -> dict[str, Any]:
        return asdict(self)

    def readers(self) -> list[Any]:
        from pairlens.features._extractor import make_reader

        return [make_reader(self.symmetric, self.analyzer, self.vectors)]


@dataclass(frozen=True)
class Batch:
    """How to work through a file."""

    jobs: Jobs = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Do the work on this Dask cluster.")
    ] = None
    resume: Annotated[bool, Option("--resume", help="Go on from where a run was broken off.")] = (
        False
    )
    raw: Raw = False

    def keywords(self) -> dict[str, Any]:
        return {name.replace("jobs", "n_jobs"): value for name, value in asdict(self).items()}


@dataclass(frozen=True)
class Learning:
    """What to train."""

    task: Annotated[
        str | None, Option(metavar="regress|classify", help="Default: told from the labels.")
    ] = None
    recipe: Annotated[str, Option(metavar="R", help="tuned or classic.")] = "tuned"
    members: Annotated[
        str | None,
        Option(metavar="LIST", help="Such as svm,forest,boosting,xgboost. Default: the recipe's."),
    ] = None
    combine: Annotated[str | None, Option(metavar="stack|vote", help="Default: the recipe's.")] = (
        None
    )
    prior: Annotated[
        str | None,
        Option(
            metavar="M",
            help="A model to build on, such as similarity. It helps when labels are few.",
        ),
    ] = None
    seed: Seed = 0

    def keywords(self) -> dict[str, Any]:
        members = self.members and [name.strip() for name in self.members.split(",")]
        return {
            "recipe": self.recipe,
            "members": members,
            "combine": self.combine,
            "prior": self.prior,
            "random_state": self.seed,
        }


@dataclass(frozen=True)
class Neural:
    """A neural baseline to train, in place of the ensemble."""

    baseline: Annotated[
        str | None,
        Option(metavar="NAME", help="Train a neural baseline: cnn, hierarchical-cnn or bilstm."),
    ] = None
    size: Annotated[
        int | None, Option(metavar="N", min=1, help="The baseline's filters or units a layer.")
    ] = None
    epochs: Annotated[int, Option(metavar="N", min=1, help="The baseline's most epochs.")] = 20
    encoder: Annotated[
        str | None,
        Option(metavar="M", help="Keep this baseline's encoder, and train only a new head."),
    ] = None
