import datetime
import logging

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pairlens import PairFeatures, PairlensError
from scripts.benchmarks.made_records import labelled_pairs, paired_row

KINDS = {"title": "text", "brand": "name", "model": "code", "price": "number", "day": "date"}
PAIRS = labelled_pairs(12, seed=0)[0]
CELLS = st.none() | st.floats() | st.text(max_size=8) | st.text("019-/.,$e A", max_size=10)
RECORDS = st.fixed_dictionaries(dict.fromkeys(KINDS, CELLS))


def values(a, b):
    features = PairFeatures(fields=KINDS)
    row = features.transform([(dict.fromkeys(KINDS) | a, b)])[0]
    return dict(zip(features.get_feature_names_out(), row.tolist(), strict=True))


@pytest.mark.parametrize(
    ("field", "a", "b", "feature", "expected"),
    [
        ("model", "KX-TS208W", "kxts208w", "equal", 1),
        ("model", "KX-TS208W", "KX-TS208B", "edit", 7 / 8),
        ("model", 1207.0, "1207", "equal", 1),
        ("price", "$1,299.50", 1299.5, "equal", 1),
        ("price", "1.299,50 €", "1299.50", "equal", 1),
        ("price", 80, 100, "ratio", 0.8),
        ("price", "5 kg", "5 lb", "equal", 0),
        ("price", 0, 0, "missing_a", 0),
        ("day", "March 3rd, 2021", datetime.datetime(2021, 3, 3), "equal", 1),
        ("day", "01/02/2024", "2024-02-01", "equal", 1),
        ("day", "4-Mar-21", "20210304", "equal", 1),
        ("day", "4-Mar-21", "2021-04-03", "equal", 0),
        ("day", "Thu, 4 March 2021 10:30", "04.03.21", "equal", 1),
        ("day", "Sept 2021", "2021-09", "equal", 1),
        ("day", "2021-03-03", "2021-03-04", "closeness", 1 / (1 + np.log(2))),
        ("brand", "Acme, Inc.", "ACME Incorporated", "bare_name", 1),
    ],
)
def test_each_kind_compares_values_and_not_spellings(field, a, b, feature, expected):
    assert values({field: a}, {field: b})[f"{field}__{feature}"] == pytest.approx(expected)


@pytest.mark.parametrize("gap", [None, "", " ", np.nan, pd.NA, pd.NaT, "N/A", "-"])
def test_two_missing_values_do_not_match(gap):
    found = values(dict.fromkeys(KINDS, gap), dict.fromkeys(KINDS, gap))
    assert {name for name, value in found.items() if value} == {
        f"{field}__missing_{side}" for field in KINDS for side in "ab"
    }


def test_a_code_is_found_in_another_field():
    found = values({"model": "KX-TS208W"}, {"title": "Panasonic kxts208w phone"})
    assert (found["model__anywhere_a"], found["all_fields__same_code"]) == (1, 1)
    assert values({"model": "KX-TS208W"}, {"title": "kxts208b"})["model__anywhere_a"] == 0


@pytest.mark.parametrize(
    "forms",
    [("left_{}", "right_{}"), ("ltable_{}", "rtable_{}"), ("{}_1", "{}_2"), ("{}_a", "{}_b")],
)
@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame, dict])
def test_every_form_of_columns_gives_the_same_table(forms, container):
    columns = {
        form.format(field): [pair[side][field] for pair in PAIRS]
        for side, form in enumerate(forms)
        for field in PAIRS[0][0]
    }
    np.testing.assert_array_equal(
        PairFeatures(fields="all").fit_transform(container(columns)),
        PairFeatures(fields="all").fit_transform(PAIRS),
    )


def test_kinds_are_inferred_and_told_and_keys_are_left_out(caplog):
    def record(n, shift):
        return {
            "id": n,
            "nr": f"A-{n + shift:03}",
            "model_no": str(4000 + n),
            "city": ["Leeds", "New York"][n % 2],
            "about": f"A long text about the thing that has the number {n}",
            "weight": f"{n / 4} kg",
            "sold": f"2021-03-{1 + n % 28:02}",
        }

    X = pd.DataFrame([paired_row(record(n, 0), record(n, 50)) for n in range(30)])
    with caplog.at_level(logging.INFO, "pairlens"):
        kinds = PairFeatures(fields="all").fit(X).fields_
    assert list(kinds.items()) == [
        ("model_no", "code"),
        ("city", "name"),
        ("about", "text"),
        ("weight", "number"),
        ("sold", "date"),
    ]
    assert "model_no (code)" in caplog.text
    assert "keys of rows: id, nr." in caplog.text


@settings(max_examples=25)
@given(st.lists(st.tuples(RECORDS, RECORDS), min_size=1, max_size=4))
def test_any_records_give_finite_values_that_depend_on_their_row_alone(pairs):
    features = PairFeatures(fields=KINDS, symmetric=True)
    table = features.transform(pairs)
    assert np.isfinite(table).all()
    np.testing.assert_array_equal(table[-1:], features.transform([pairs[-1][::-1]]))


@pytest.mark.parametrize(
    ("fields", "X", "message"),
    [
        (["colour"], PAIRS, "lacks 'colour'"),
        (["colour"], {"left_a": [1], "right_a": [1]}, "'left_colour' and 'right_colour'"),
        ({"title": "words"}, PAIRS, "Use text, name"),
        ("all", {"a": ["x"], "b": ["y"]}, "no paired columns"),
        ("all", {"left_id": [1], "right_id": [2]}, "no field to compare"),
        ("all", [("A dog.", "A cat.")], "must be a table"),
        (7, PAIRS, "fields takes"),
    ],
)
def test_mistakes(fields, X, message):
    with pytest.raises(PairlensError, match=message):
        PairFeatures(fields=fields).fit(X)
