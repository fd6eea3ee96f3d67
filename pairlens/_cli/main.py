"""The `pairlens` command."""

import functools
import gc
import inspect
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, is_dataclass
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from pairlens._cli import (
    ablating,
    console,
    describing,
    documents,
    evaluating,
    grading,
    labelling,
    scoring,
    searching,
    training,
)
from pairlens._cli.options import Quiet
from pairlens._runtime.version import __version__


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an option that is given again, since only its last value would count."""
        for option, count in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            is_switch = getattr(option, "is_flag", False) and not option.secondary_opts
            if count > 1 and not (option.multiple or is_switch):
                names = "/".join([*option.opts, *option.secondary_opts])
                ctx.fail(f"{names} is given {count} times. Give it once.")
        return super().parse_args(ctx, args)


def _reserving(output: str | None) -> AbstractContextManager[None]:
    """Lock the output from the start, so that a second run is refused before it does its work."""
    if output is None:
        return nullcontext()
    from pairlens._io.paths import locked

    return locked(output)


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Spread each dataclass parameter into its options, add --quiet, and run in the console."""
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = inspect.signature(function).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    parameters = [p.replace(kind=keyword) for p in own if p.name not in groups]
    for field in (field for group in groups.values() for field in fields(group)):
        parameters.append(
            inspect.Parameter(field.name, keyword, default=field.default, annotation=field.type)
        )
    parameters.append(inspect.Parameter("quiet", keyword, default=False, annotation=Quiet))

    @functools.wraps(function)
    def run(*, quiet: bool, **given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        with console.running(quiet=quiet), _reserving(given.get("output")):
            function(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


# Plain help is several times quicker to show than Rich's.
app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for function in (
    scoring.compare,
    scoring.extract,
    training.train,
    scoring.predict,
    grading.grade,
    evaluating.evaluate,
    ablating.ablate,
    searching.match,
    searching.dedupe,
    labelling.learn,
    labelling.audit,
    documents.diff,
    training.vectors,
    describing.features,
    describing.info,
    describing.warm_up,
):
    # A text may start with a dash: "-5 degrees".
    settings = {"ignore_unknown_options": function is scoring.compare}
    app.command(cls=_Command, context_settings=settings)(command(function))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pairlens {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Score how alike two English texts are, or how they relate, and see why."""


def main() -> None:
    # Start-up makes many objects and no garbage. Searching them takes a fifth of a short command.
    gc.set_threshold(100_000)
    try:
        with console.checking_output():
            app(prog_name="pairlens")
    finally:
        gc.freeze()
