"""JSON, Parquet and xlsx as inputs."""

import datetime
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from pairlens._io import open_table, read_pairs, write_table
from pairlens._runtime.errors import InputError, PairlensWarning
from tests.io.reading import read_table

ROWS = [{"a": "x one", "b": "y one", "label": 1}, {"a": "x two", "b": "y two", "label": 0}]
PAIRS = [("x one", "y one"), ("x two", "y two")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        ROWS,
        {"version": 1, "data": ROWS},
        [list(row.values()) for row in ROWS],
        {key: [row[key] for row in ROWS] for key in ROWS[0]},
        {key: {str(i): row[key] for i, row in enumerate(ROWS)} for key in ROWS[0]},
    ],
)
def test_the_usual_shapes_of_json_are_read(saved, document, indent):
    pairs = read_pairs(saved(json.dumps(document, indent=indent), "pairs.json"))
    assert (pairs.X, pairs.y.tolist()) == (PAIRS, [1, 0])


def test_a_json_array_may_be_one_line_longer_than_the_line_limit(saved):
    rows = [{"a": f"{i} " + "x" * 9_000, "b": "y"} for i in range(500)]
    assert [(row["a"], "y") for row in rows] == read_pairs(saved(json.dumps(rows))).X


def test_a_truncated_json_array_is_refused(saved):
    with pytest.raises(InputError, match="line 11"):
        read_pairs(saved(json.dumps(ROWS, indent=1).removesuffix("\n]")))


@pytest.mark.parametrize(
    "line",
    ['{"a": "x"', "7", '{"a": ["x"], "b": "y"}', '{"a": "\\ud83d"}', '{"a": "x", "a": "y"}'],
)
def test_a_bad_json_line_is_named_or_skipped(saved, line):
    path = saved("\n".join([json.dumps(ROWS[0]), line, json.dumps(ROWS[1])]))
    with pytest.raises(InputError, match="line 2"):
        read_pairs(path)
    with pytest.warns(PairlensWarning, match="1 bad row"):
        assert read_pairs(path, skip_bad_rows=True).X == PAIRS


def test_a_comment_above_json_lines_is_named(saved):
    with pytest.raises(InputError, match="line 1: it is not valid JSON"):
        read_pairs(saved("\n".join(["# My pairs", *map(json.dumps, ROWS)])))


@pytest.mark.parametrize("above", ["```json", "// My pairs"])
def test_a_fence_or_a_comment_above_an_array_is_named(saved, above):
    with pytest.raises(InputError, match="line 1: it is not valid JSON"):
        read_pairs(saved(f"{above}\n{json.dumps(ROWS, indent=1)}"))


def test_json_texts_may_be_missing_or_numbers(saved):
    with pytest.warns(PairlensWarning, match="2 rows with a blank text"):
        pairs = read_pairs(saved('{"a": 7, "b": null}\n{"b": "y"}\n'))
    assert pairs.X == [("7", ""), ("", "y")]


def test_a_key_that_appears_late_stops_a_run_that_copies_every_column(saved):
    path = saved('{"a": "x"}\n' * 1_500 + '{"a": "x", "late": 1}\n')
    with open_table(path, skip_bad_rows=True) as table:
        chunks = table.chunks(None)
        with pytest.raises(InputError, match=r"line 1501.*'late'.*first row"):
            next(chunks)
    with open_table(path) as table:
        table.needs_every_column = False
        assert len(next(table.chunks(None))) == 1_501


def test_parquet_cells_keep_their_types(tmp_path):
    day = datetime.date(2024, 3, 1)
    table = pa.table({"n": [1, None], "day": [day, None], "f": pa.array([3.8, 0], pa.float32())})
    pq.write_table(table, tmp_path / "t.parquet")
    cells = read_table(tmp_path / "t.parquet").cells
    assert cells == {"n": [1, None], "day": [day, None], "f": [3.8, 0]}


def test_several_sheets_with_tables_need_a_choice(tmp_path):
    path = tmp_path / "pairs.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        for name in ("Train", "Test"):
            sheet = workbook.add_worksheet(name)
            sheet.write_row("B3", ["a", "b", "label"])
            sheet.write_row("B4", [name, 7, 1])
    with pytest.raises(InputError, match=r"'Train', 'Test'.*--sheet"):
        read_pairs(path)
    with pytest.raises(InputError, match=r"--sheet.*'Train', 'Test'"):
        read_pairs(path, sheet="Dev")
    for sheet in ("test", 2, "2"):
        pairs = read_pairs(path, sheet=sheet)
        assert (pairs.X, pairs.lines, pairs.y.dtype.kind) == ([("Test", "7")], [4], "i")


def test_a_json_array_may_hold_what_python_writes(saved):
    rows = [{"a": "x", "b": "y", "id": 10**30, "label": float("nan")}]
    pairs = read_pairs(saved(json.dumps(rows), "pairs.json"))
    assert (pairs.cells["id"], pairs.labelled.tolist()) == ([10**30], [False])


NESTED = [
    {"pair": {"texts": ["x one", "y one"]}, "meta": {"by": {"score": 1.5}}},
    {"pair": {"texts": ["x two", "y two"]}, "meta": {"by": None}},
]


@pytest.mark.parametrize("kind", ["jsonl", "parquet"])
def test_nested_values_are_reached_by_their_paths(saved, kind):
    path = saved("\n".join(map(json.dumps, NESTED)), f"pairs.{kind}")
    if kind == "parquet":
        pq.write_table(pa.Table.from_pylist(NESTED), path)
    with pytest.raises(InputError, match=r"'pair\.texts\.0'.*--a and --b"):
        read_pairs(path)
    pairs = read_pairs(path, a="pair.texts.0", b="pair.texts.1", label="meta.by.score")
    assert (pairs.X, pairs.y[0], pairs.labelled.tolist()) == (PAIRS, 1.5, [True, False])
    assert read_table(path).cells == {name: [row[name] for row in NESTED] for name in NESTED[0]}


def sheet_of(path, rows, merges=(), formats=()):
    """A workbook whose second sheet has the rows, from cell B2 on."""
    with xlsxwriter.Workbook(path) as workbook:
        workbook.add_worksheet()
        sheet = workbook.add_worksheet()
        for cells in merges:
            sheet.merge_range(cells, "")
        for number, row in enumerate(rows, 1):
            style = workbook.add_format({"num_format": dict(formats).get(number, 0)})
            sheet.write_row(number, 1, row, style)
    return path


def test_a_cell_merged_over_rows_stands_in_each(tmp_path):
    rows = [["My title"], [], ["a", "b", "score"], ["x", "y", 1], [None, "z"], ["v", "w", 2], []]
    rows += [["t", None, 3]]
    merges = ["B2:D3", "B5:B6", "D5:D6", "B7:B8", "C7:C8"]
    with pytest.warns(PairlensWarning, match="1 row with a blank text"):
        pairs = read_pairs(sheet_of(tmp_path / "t.xlsx", rows, merges))
    assert pairs.X == [("x", "y"), ("x", "z"), ("v", "w"), ("t", "")]
    assert pairs.y.tolist() == [1, 1, 2, 3]


def test_a_merged_header_may_take_two_rows(tmp_path):
    rows = [["Grade", "Text"], [None, "A", "B"], [1, "x one", "y one"], [0, "x two", "y two"]]
    pairs = read_pairs(sheet_of(tmp_path / "t.xlsx", rows, ["B2:B3", "C2:D2"]))
    assert (pairs.X, list(pairs.cells)) == (PAIRS, ["Grade", "Text A", "Text B"])


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.25, 9, "25%"),
        (0.12345, "0.0%", "12.3%"),
        (1, "0%", "100%"),
        (1200.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$1,200.50"),
        (-2.5, "#,##0\\ [$€-407]", "-3 €"),
        (7, "000", "007"),
        (2.5, '0.00" kg"', "2.50 kg"),
        (0.25, "General", "0.25"),
        (5, '0"%"', "5%"),
        (5, "0\\%", "5%"),
        (1234.5, 7, "$1,234.50"),
        (-1234.5, 44, "$(1,234.50)"),
        (0.5, 12, "1/2"),
        (0.125, "0.#%", "12.5%"),
        (1_500_000, '0.0,,"M"', "1.5M"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (5, 'General" kg"', "5 kg"),
    ],
)
def test_a_number_is_a_text_as_the_sheet_shows_it_and_a_label_as_it_is(
    tmp_path, value, code, shown
):
    rows = [["a", "b", "score"], ["x", value, value]]
    pairs = read_pairs(sheet_of(tmp_path / "t.xlsx", rows, formats={2: code}))
    assert (pairs.X, pairs.y.tolist()) == ([("x", shown)], [value])
    assert str(pairs.cells["b"][0]) == shown


@pytest.mark.parametrize(
    ("value", "code", "shown", "copied"),
    [
        (45_000, "mmm-yy", "Mar-23", datetime.date(2023, 3, 15)),
        (45_000, "dd/mm/yyyy", "2023-03-15", datetime.date(2023, 3, 15)),
        (0.5, "h:mm", "12:00", datetime.time(12)),
        (1.5, "[h]:mm", "36:00", "1 day, 12:00:00"),
        (1 / 3, "General", "0.333333333333333", 1 / 3),
    ],
)
def test_a_text_is_as_shown_and_a_copied_cell_is_exact(tmp_path, value, code, shown, copied):
    rows = [["a", "b", "other"], ["x", value, value]]
    pairs = read_pairs(sheet_of(tmp_path / "t.xlsx", rows, formats={2: code}), labels="ignore")
    assert [("x", shown)] == pairs.X
    with write_table(tmp_path / "t.parquet") as writer:
        writer.write(pairs.cells)
    assert read_table(tmp_path / "t.parquet").cells["other"] == [copied]
