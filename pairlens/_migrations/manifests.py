"""Bring the description of a model in an earlier format up to today's."""

from collections.abc import Mapping
from typing import Any

_RELEASE_OF_FORMAT = {1: "0.1.0", 2: "0.2.0"}


def upgrade_manifest(manifest: Mapping[str, Any], version: int) -> dict[str, Any]:
    """The manifest of a model in the format `version`, as today's format has it."""
    upgraded = dict(manifest)
    if version not in _RELEASE_OF_FORMAT:
        return upgraded
    if version == 1:
        upgraded |= {"rules": {}, "passages": False}
    if extraction := manifest.get("extraction"):
        # These formats also held the hashes of our own tables, which may now be corrected.
        tables = extraction["tables"]
        outside = {name: tables[name] for name in ("vectors", "encoder") if name in tables}
        upgraded["extraction"] = extraction | {
            "release": _RELEASE_OF_FORMAT[version],
            "tables": outside,
        }
    if manifest.get("prior"):
        upgraded["prior"] = upgrade_manifest(manifest["prior"], version)
    return upgraded
