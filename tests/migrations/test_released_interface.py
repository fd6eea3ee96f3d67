"""Every name, parameter and flag that a release offered is still there."""

import json
from pathlib import Path

import numpy as np
import pytest

from scripts.release import pin_release

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)

# Defaults that were changed on purpose. CHANGELOG.md gives the reasons.
NEW_DEFAULTS = {
    ("pairlens.dedupe", "keep_apart"),
    ("pairlens.match", "shortlist"),
    ("pairlens.Index.match", "shortlist"),
}


@every_release
def test_every_public_name_and_parameter_stays(release):
    now = pin_release.interface()["names"]
    for name, then in json.loads((release / "interface.json").read_text("utf-8"))["names"].items():
        if "._" in name:  # 0.2.0 also listed the private fields of its results
            continue
        assert name in now
        for place, (parameter, kind, default) in enumerate(then or ()):
            own = {entry[0]: entry for entry in now[name]}[parameter]
            assert own[1] == kind, (name, parameter)
            assert own[2] == default or (name, parameter) in NEW_DEFAULTS, (name, parameter)
            assert kind != "POSITIONAL_OR_KEYWORD" or now[name][place] == own, (name, parameter)
        added = [
            entry for entry in now[name] or () if then and entry[0] not in np.array(then)[:, 0]
        ]
        assert all(default or kind == "VAR_KEYWORD" for _, kind, default in added), name


@every_release
def test_every_command_and_flag_stays(release):
    now = pin_release.interface()["commands"]
    then = json.loads((release / "interface.json").read_text("utf-8"))["commands"]
    for command, flags in then.items():
        assert {flag: now[command].get(flag) for flag in flags} == flags, command
