"""Which columns are taken for the texts and the label."""

import pytest

from pairlens._io import open_pairs, open_table, read_list, read_pairs
from pairlens._runtime.errors import InputError, PairlensWarning

SICK = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n1\tx\ty\t4\tNO\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("is_duplicate,question2,qid1,question1\n1,y,7,x", "question1 question2 is_duplicate"),
        ("hypothesis,premise,gold_label\ny,x,neutral", "premise hypothesis gold_label"),
        ("question,reference,answer,grade\nWhy so?,x,y,2", "reference answer grade"),
        ("id,old,new,verdict\n1,A dog runs.,It rains.,2", "old new verdict"),
        ("source,target,old,new,score\nen,fr,A dog runs.,It rains.,2", "old new score"),
        ("q1\tA dog runs.\tIt rains.\tneutral", "column_2 column_3 column_4"),
        ("4.2\tA dog runs.\tIt rains.", "column_2 column_3 column_1"),
        ("0\tA dog runs.\tIt rains.\n1\tOh no.\tOh my.\n2\tGo on.\tNo", "column_2 column_3 None"),
        ("text_a,text_b,year\nx,y,2020", "text_a text_b None"),
    ],
)
def test_columns_are_found_by_name_or_content(saved, text, expected):
    with open_pairs(saved(text)) as file:
        assert f"{file.a} {file.b} {file.label}" == expected


def test_stsb_rows_may_have_two_more_cells(saved):
    row = "main-forums\tanswers\t2016\t0008\t3\tA dog runs.\tIt rains."
    pairs = read_pairs(saved(f"{row}\n" * 1_500 + f"{row}\tby one\tby two\n"))
    assert set(pairs.X) == {("A dog runs.", "It rains.")}
    assert (pairs.label, pairs.cells["source2"][-2:]) == ("score", ["", "by two"])


def test_three_unknown_text_columns_are_a_question(saved):
    path = saved("old,new,note,n\nA dog runs.,It rains.,We eat fish.,1\n")
    with pytest.raises(InputError, match=r"'old', 'new', 'note'.*--a and --b"):
        read_pairs(path)
    assert read_pairs(path, a=" NOTE", b=1).X == [("We eat fish.", "A dog runs.")]


def test_a_label_is_not_taken_for_a_missing_text(saved):
    with pytest.raises(InputError, match="--a and --b"):
        read_pairs(saved("sentence1,label\nA dog runs.,neutral\n"))


def test_a_guess_is_announced_once_and_a_choice_is_not(saved):
    notes = []
    path = saved("a,b,score\nx,y,1\n")
    read_pairs(path, a="a", b="b", label="score", notify=notes.append)
    read_pairs(path, notify=notes.append)
    assert notes == [f"{path}: texts in 'a' and 'b', labels in 'score'."]


def test_two_label_columns_need_a_choice(saved):
    path = saved(SICK)
    with pytest.warns(PairlensWarning, match="--label"):
        assert read_pairs(path).y is None
    with pytest.raises(InputError, match=r"'relatedness_score', 'entailment_judgment'.*--label"):
        read_pairs(path, labels="required")
    assert read_pairs(path, labels="ignore").label is None
    assert read_pairs(path, label="Entailment Judgment").y.tolist() == ["NO"]


def test_a_required_label_must_be_there(saved):
    with pytest.raises(InputError, match=r"'a', 'b'.*--label"):
        read_pairs(saved("a,b\nx,y\n"), labels="required")


@pytest.mark.parametrize("column", ["missing", 0, "6"])
def test_a_missing_column_lists_the_real_ones(saved, column):
    with pytest.raises(InputError, match=r"--b: .*'pair_ID', 'sentence_A'"):
        read_pairs(saved(SICK), b=column)


def test_column_names_are_unique(saved):
    with open_table(saved("text,text,,text_2\nx,y,1,z\n")) as table:
        assert table.columns == ["text", "text_3", "column_3", "text_2"]


def test_a_header_alone_gives_no_pairs_and_an_empty_file_is_refused(saved):
    assert read_pairs(saved("sentence1,sentence2,score\n")).X == []
    with pytest.raises(InputError, match="is empty"):
        read_pairs(saved(""))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,category,text\n1,billing and payments,Refund", "text"),
        ("id,opened,title\n1,3 March 2024,Refund", "title"),
        ("customer,Message\nAnn Lee,Hello", "Message"),
        ("title,text\nA long title of many words,Hi", "text"),
        ("id,topic,item\n1,billing and payments,Refund", "item"),
        ("ticket,complaint,stars\nT-1,It broke.,2", "complaint"),
    ],
)
def test_the_text_of_a_list_is_found_by_name_before_content(saved, text, expected):
    assert read_list(saved(text), header=True).column == expected


@pytest.mark.parametrize(
    "text",
    [
        "question,answer\nWhy?,It is so and always was.",
        "queue,item\nbilling and payments,Refund",
        "title,bio\nDr,She has run the lab for years.",
        "text,text\nIt rains.,It pours.",
        "id,category\n1,billing and payments",
    ],
)
def test_where_names_do_not_settle_the_text_of_a_list_the_user_must(saved, text):
    with pytest.raises(InputError, match="--column"):
        read_list(saved(text), header=True)


@pytest.mark.parametrize(
    "header", ["area,text_b", "Sentence 1,area", "premise,area", "topic,answer", "question1,q2"]
)
def test_a_missing_text_is_not_replaced_by_another_column(saved, header):
    path = saved(f"{header},score\nhome and garden,It rains today.,1\n")
    with pytest.raises(InputError, match="--a and --b"):
        read_pairs(path)
    assert read_pairs(path, a=1, b=2).X == [("home and garden", "It rains today.")]


def test_naming_one_side_lets_a_name_settle_the_other(saved):
    path = saved("old,note,text_b\nIt rains.,See page two.,Rain\n")
    assert read_pairs(path, a="old").X == [("It rains.", "Rain")]


def test_records_are_not_compared_by_one_field_unless_that_is_asked_for(saved):
    path = saved("title_left,title_right,brand_left,brand_right\nRed pen,Red pens,Bic,Lamy\n")
    with pytest.raises(InputError, match=r"--fields all.*--a and --b"):
        read_pairs(path)
    assert read_pairs(path, a="title_left", b="title_right").X == [("Red pen", "Red pens")]


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
def test_lines_that_may_be_a_table_or_whole_texts_need_a_choice(saved, name):
    path = saved("Refund my order please.\t1\nRefund my order please.\t2\n", name)
    with pytest.raises(InputError, match=r"--column.*--delimiter none"):
        read_list(path)
    assert read_list(path, column=1).texts == ["Refund my order please."] * 2
    assert read_list(path, delimiter="none").texts == path.read_text().splitlines()
