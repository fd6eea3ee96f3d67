"""Make pickles that hold only public classes and plain, versioned state.

Private code can then move and change freely, and the pickles still open.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from pairlens._migrations.pickles import upgrade_attributes
from pairlens._runtime.errors import InputError

STATE_VERSION = 1
Class = TypeVar("Class", bound=type)


def public(package: str = "pairlens") -> Callable[[Class], Class]:
    """Make pickles name the class by the package that exports it, and not by its private file."""

    def rename(cls: Class) -> Class:
        cls.__module__ = package
        return cls

    return rename


class Pickled:
    """A base for public classes. One that holds private objects overrides both methods."""

    def _plain_attributes(self) -> dict[str, Any]:
        """All that is to be stored: plain data, arrays, public objects and the user's own."""
        return dict(vars(self))

    def _restore(self, attributes: dict[str, Any]) -> None:
        """The inverse of `_plain_attributes`, for a new and empty object."""
        vars(self).update(attributes)

    def __getstate__(self) -> dict[str, Any]:
        return {"pairlens_state": STATE_VERSION, "attributes": self._plain_attributes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "pairlens_state" not in state:
            self._restore(upgrade_attributes(type(self), state))
        elif state["pairlens_state"] > STATE_VERSION:
            raise InputError("This pickle is from a later release of pairlens. Upgrade pairlens.")
        else:
            self._restore(dict(state["attributes"]))
