import pickle
import re
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from pairlens import Ablation, PairlensError, ablate, evaluate
from pairlens._reports.pages import difference

ODD = "*a_b & 5% [x] #1 ~^\\{}<>|$"
FAMILIES = {ODD: [2], "weak": [1], "strong": [0]}


def study(model, labels, **options):
    X = np.random.default_rng(0).normal(size=(300, 4))
    y = labels(2 * X[:, 0] + X[:, 1] + X[:, 3])
    return ablate(model, X[:, :3], y, families=FAMILIES, cv=2, repeats=2, **options)


@pytest.fixture(scope="module")
def single():
    return study(Ridge(), np.array)


@pytest.fixture(scope="module")
def two_metrics():
    return study(Ridge(), np.array, scoring=["pearson", "rmse"])


@pytest.fixture(scope="module")
def joined(two_metrics):
    classes = study(LogisticRegression(), lambda y: y > 0, studies="without")
    return Ablation.join({"STS-B": two_metrics, "MRPC": classes})


def test_a_second_metric_adds_rows_and_changes_none(single, two_metrics):
    assert (two_metrics.metric, two_metrics.full) == ("pearson", single.full)
    assert two_metrics.rows[:6] == single.rows
    assert [row.metric for row in two_metrics.rows[6:]] == ["rmse"] * 6
    assert "| study | name | pearson | rmse |" in two_metrics.to_markdown()


def test_the_report_opens_with_its_conclusion_and_sorts_its_rows(single):
    shown = " ".join(repr(single).split())
    assert re.match(r"By pearson, .* significantly worse without strong \(.*\) or weak \(", shown)
    without = shown[shown.index("All but each family") :]
    assert without.index("strong") < without.index("weak") < without.index(ODD)
    assert "significantly worse without strong" in repr(study(Ridge(), np.array, scoring="rmse"))
    key = single.figures()["All but each family"].legends[0]
    assert [text.get_text() for text in key.texts] == ["significant", "may be chance"]


def test_a_bound_that_is_not_zero_never_looks_it():
    shown = list(map(difference, (0.00012, -0.000004, -0.0126, 0.0)))
    assert shown == ["+0.0001", "-0.000004", "-0.013", "0"]


def test_joined_data_sets_get_a_column_each(joined):
    strong = [own.rows[-1 if name == "MRPC" else 5] for name, own in joined.parts.items()]
    assert "| STS-B pearson | STS-B rmse | MRPC accuracy |" in joined.to_markdown()
    line = next(x for x in joined.to_markdown().splitlines() if "without | strong" in x)
    assert all(f"{row.score:.3f}" in line for row in strong)
    frame = joined.to_frame().query("study == 'without' and name == 'strong'")
    assert frame.iloc[0][["STS-B score", "MRPC score"]].tolist() == [row.score for row in strong]
    assert frame["STS-B metric"].tolist() == ["pearson", "rmse"]
    assert re.search("STS-B pearson +difference +MRPC accuracy", repr(joined))
    assert pickle.loads(pickle.dumps(joined)) == joined
    with pytest.raises(PairlensError, match="results of `ablate` by name"):
        Ablation.join([joined])


def test_latex_has_minus_signs_stars_and_the_full_models_row(single):
    table, strong = single.to_latex(), single.rows[-1]
    assert f"& $-${-strong.delta:.3f}$^{{*}}$ &" in table
    assert f"all features & {single.full:.3f} & -- & {single.interval[0]:.3f} to" in table
    assert not re.search(r"-\d", table)
    assert r"\begin{table}" not in table
    floating = single.to_latex(caption="At 5%", label="tab:x")
    assert floating.startswith(r"\begin{table}")
    assert "\\caption{At 5\\%}\n\\label{tab:x}" in floating


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
def test_the_latex_compiles(single, two_metrics, joined, tmp_path):
    compared = evaluate([1.0, 2, 4, 3], None, [1.0, 2, 3, 5], against=[2.0, 1, 4, 5])
    tables = [own.to_latex(caption=ODD) for own in (single, two_metrics, joined, compared)]
    body = "\n".join([*tables, single.to_latex()])
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-1000:]
