"""Make a Typer command of a function that takes its options in groups."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

from pairlens._cli import console
from pairlens._cli.options import Quiet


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
        with console.running(quiet=quiet):
            function(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run
