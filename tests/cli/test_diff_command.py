import json
from pathlib import Path

import pytest

import pairlens

QUICK = ("--model", "mean")


@pytest.fixture
def terms(examples):
    return [examples / f"terms-{side}.md" for side in ("old", "new")]


def test_the_terminal_has_the_counts_and_then_the_changes_under_their_headings(run, terms):
    shown = run("diff", *terms, *QUICK).out
    assert shown.startswith("4 changed, 1 added, 0 removed, 2 reworded, 12 same; 3 moved")
    marks = ("3. Ending the hire", 'modal: "will" became "may"', "Reworded (2)", "no proof")
    assert sorted(marks, key=shown.index) == [*marks]
    assert "food or plants" not in shown


def test_changed_links_come_after_changed_words(run):
    Path("old.md").write_text("Read [the rules](/a) first.\n\nYou may keep a cat.")
    shown = run(
        "diff", "old.md", "-", *QUICK, stdin="Read [the rules](/b) first.\n\nYou must keep a cat."
    ).out
    marks = (
        "Changes of meaning (1)",
        '"may" became "must"',
        "Changed links (1)",
        '"/a" became "/b"',
    )
    assert sorted(marks, key=shown.index) == [*marks]


def test_the_json_and_the_page_are_those_of_the_function(run, terms):
    printed = json.loads(run("diff", *terms, "--json", "--html", "changes.html").out)
    result = pairlens.diff(*(path.read_text("utf-8") for path in terms))
    assert printed == json.loads(json.dumps(result.to_dict()))
    assert {"status", "old", "new", "moved", "score", "flags"} <= set(printed["paragraphs"][0])
    assert "Scotland" in Path("changes.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("new", "status"),
    [
        ("You must pay prior to May.", 0),
        ("You must pay before May.", 0),
        ("You may pay before May.", 3),
        ("You must pay prior to May.\n\nNo pets are allowed.", 3),
        ("", 3),
    ],
)
@pytest.mark.filterwarnings("ignore::pairlens.PairlensWarning")
def test_check_fails_for_what_is_changed_added_or_removed(run, new, status):
    Path("old.txt").write_text("You must pay prior to May.")
    Path("new.txt").write_text(new)
    run("diff", "old.txt", "new.txt", *QUICK)
    run("diff", "old.txt", "new.txt", *QUICK, "--check", status=status)


def test_standard_input_is_read_like_the_other_version(run):
    for name in ("old.txt", "old.md"):
        Path(name).write_text("# Fees\n\nPay *now*.")
        run("diff", name, "-", *QUICK, "--check", stdin="# Fees\n\nPay *now*.")


def test_words_between_tildes_in_plain_text_are_compared(run):
    for name, days in (("old.txt", 30), ("new.txt", 60)):
        Path(name).write_text(f"~~ Pay within {days} days ~~")
    run("diff", "old.txt", "new.txt", *QUICK, "--check", status=3)


def test_text_cannot_style_or_steer_the_terminal(run):
    Path("old.txt").write_text("Hello.")
    shown = run("diff", "old.txt", "-", *QUICK, stdin="Hello.\n\n[red]x[/red] \x1b]0;title\x07").out
    assert "[red]x[/red]" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_mistakes_are_named_and_no_document_is_overwritten(run):
    Path("old.txt").write_text("Hello.")
    assert "new.txt" in run("diff", "old.txt", "new.txt", *QUICK, status=2).err
    assert "is a folder" in run("diff", "old.txt", ".", *QUICK, status=2).err
    assert "Only one" in run("diff", "-", "-", status=2).err
    run("diff", "old.txt", "old.txt", *QUICK, "--html", "old.txt", status=2)
    assert Path("old.txt").read_text() == "Hello."
