"""Each rule that gives a reason, beside the look-alike change that it must not excuse."""

import pytest

import pairlens
from pairlens._lexicon.values import read_value
from pairlens.features._judging import judge

# The rule, a text, a harmless edit of it, and a change that resembles that edit.
CASES = """
case | Post the form today. | POST THE FORM TODAY. | Post the forms today.
case | We met the new director. | We met the new Director. | We met a new director.
case | I like the nice plates. | i like the nice plates. | I like the Nice plates.
final stop | The gate is shut. | The gate is shut | The gate is shut?
spacing | Wait here, then go in. | Wait here,  then  go in . | Wait there, then go in.
punctuation | If it rains, we stay. | If it rains we stay. | If it rained, we stay.
punctuation | Let us eat, then go. | Let us eat; then go. | Let us eat them, go.
punctuation | Add the sugar (brown). | Add the sugar brown. | Add the sugar (white).
typing slip | Send the invoice today. | Send the invocie today. | Send the invite today.
typing slip | Oil the chain weekly. | Oil the the chain weekly. | Oil the other chain weekly.
typing slip | Wait for two hours. | Wait for two huors. | Wait for two tours.
typing slip | It is due tomorrow. | It is due tommorow. | It is due today.
typing slip | Buy two batteries. | Buy two batterys. | Buy two battens.
joined words | Leave it overnight. | Leave it over night. | Leave it over nights.
possessive | Note the purchase date. | Note the date of purchase. | Note the date of purchases.
moved phrase | Nadia, please call Piet. | Please call Piet, Nadia. | Piet, please call Nadia.
joined words | Use a large saucepan. | Use a large sauce pan. | Use a larger saucepan.
joined words | The pupil's books came. | The pupils books came. | The pupils' books came.
contraction | We cannot ship it. | We can't ship it. | We can ship it.
spelling | Pick a colour for it. | Pick a color for it. | Pick a collar for it.
abbreviation | It is on Elm Street. | It is on Elm St. | It is on Elm Road.
initials | We joined the European Space Agency. | We joined the ESA. | We joined the USA.
value | The disk holds 5 TB. | The disk holds 5 terabytes. | The disk holds 5 Tb.
value | Keep it for seven days. | Keep it for a week. | Keep it for weeks.
value | Come at 6:45. | Come at quarter to seven. | Come at quarter past seven.
value | Store it at -20°C. | Store it at minus 20°C. | Store it at 20°C.
value | Add one egg. | Add an egg. | Add no egg.
courtesy | Close my account. | Please close my account. | Never close my account.
aside | The fee has gone up. | By the way, the fee has gone up. | Perhaps the fee has gone up.
small word | You must sign it. | You have to sign it. | You may sign it.
small word | Take it before meals. | Take it prior to meals. | Take it during meals.
small word | Bring a pen and a pad. | Bring both a pen and a pad. | Bring a pen or a pad.
synonym | We bought the van. | We purchased the van. | We purchase the van.
article | Open the window. | Open window. | Open a window.
agreement | The team is ready. | The team are ready. | The team was ready.
optional word | She said that he left. | She said he left. | She said when he left.
participle | Knock before you enter. | Knock before entering. | Knock before he enters.
same negation | The bill is not paid. | The bill is unpaid. | The bill is prepaid.
moved phrase | We open on Monday. | On Monday, we open. | We open by Monday.
moved phrase | Turn off the pump. | Turn the pump off. | Turn the pump on.
moved phrase | I usually walk. | Usually I walk. | I rarely walk.
list order | Pack shirts and socks. | Pack socks and shirts. | Pack socks in shirts.
list order | It is $9 for men and $5 for boys. | It is $5 for boys and $9 for men. | It is $5 for men and $9 for boys.
passive | The clerk signed the deed. | The deed was signed by the clerk. | The deed signed the clerk.
passive | We were paid late. | We got paid late. | We get paid late.
possessive | Read the ship's log. | Read the log of the ship. | Read the log's ship.
"""  # noqa: E501
ROWS = [line.split(" | ") for line in CASES.strip().splitlines()]


def verdict(a, b):
    return judge([(a, b)])[0].verdict


@pytest.mark.parametrize(("rule", "text", "harmless", "changed"), ROWS)
def test_a_rule_excuses_its_edit_and_not_the_look_alike(rule, text, harmless, changed):
    (found,) = judge([(text, harmless)])
    assert found.verdict == "same"
    assert rule in [reason.rule for reason in found.reasons]
    assert verdict(text, changed) != "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The bill has been paid.", "The bill will be paid."),
        ("Close the ticket.", "Close the tickets."),
        ("Raise the price by 10 dollars.", "Raise the price to 10 dollars."),
        ("He gave up the lease.", "He gave out the lease."),
        ("Only staff can borrow books.", "Staff can only borrow books."),
        ("The nurse says the doctor erred.", "The doctor says the nurse erred."),
        ("It broke, so he left.", "It broke, because he left."),
        ("Run ls -r here.", "Run ls -R here."),
        ("The balance is (500).", "The balance is 500."),
        ("What is 3+4?", "What is 3-4?"),
        ("Deliver it to flat 6.", "Deliver it to flat 6A."),
        ("Save the file and close the lid.", "Close the lid and save the file."),
        ("We may suspend the account.", "We may terminate the account."),
        ("The two results were different.", "The two results were similar."),
        ("He is a pro boxer.", "He is a semi-pro boxer."),
        ("She flew to Guinea.", "She flew to Guinea-Bissau."),
        ("It took two decades.", "It took 19 years."),
        ("On Monday he said that he would pay.", "He said that he would pay on Monday."),
        ("For an hour I did not sleep.", "I did not sleep for an hour."),
        ("Happily, he died.", "He died happily."),
        ("What is the mass of CO?", "What is the mass of Co?"),
        ("Tell the members whose cards expire.", "Tell the members that cards expire."),
        ("We need twenty four-inch tiles.", "We need twenty-four inch tiles."),
        ("She went on talking.", "She went on to talk."),
        ("Let's eat, Grandma.", "Let's eat Grandma."),
        ("Bring the wine glass.", "Bring the glass of wine."),
        ("We painted the greenhouse.", "We painted the green house."),
        ("A few people came.", "Few people came."),
    ],
)
def test_a_change_that_no_rule_excuses_is_never_the_same(a, b):
    assert verdict(a, b) != "same"


def test_a_difference_that_no_rule_knows_is_a_doubt():
    result = pairlens.compare("Open the gate.", "Open that gate.")
    assert (result.verdict, result.flags, result.reasons) == ("unsure", [], [])
    assert [(doubt.a, doubt.b) for doubt in result.doubts] == [("the", "that")]


def test_unrelated_texts_are_different_without_a_flag():
    result = pairlens.compare("Bees make honey from nectar.", "Quarterly audits begin next week.")
    assert (result.verdict, result.flags) == ("different", [])


def test_compare_shows_the_verdict_and_each_reason_in_words():
    result = pairlens.compare("You must pay $5.", "You have to pay 5 dollars.")
    for shown in (str(result), result.to_html()):
        assert all(word in shown for word in ("same", "small word", "value", "have to"))
    assert [(own["rule"], own["a"]) for own in result.to_dict()["reasons"]] == [
        ("small word", "must"),
        ("value", "$5"),
    ]


def test_long_texts_with_their_steps_in_another_order_are_not_the_same(pairs):
    steps = list(dict.fromkeys(a for pair in pairs for a in pair))[:60]
    assert verdict(" ".join(steps), " ".join(steps[::-1])) == "different"
    assert verdict(" ".join(steps), "  ".join(steps)) == "same"


def test_a_decimal_comma_is_read_as_one():
    assert read_value("12,5 kg", 0).key == read_value("12.5 kg", 0).key


DOUBTFUL = [
    "Please close the red gate.",
    "Please close that red gate.",
    "please close the red gate",
]


def test_dedupe_keeps_an_unsure_row_and_names_its_partner():
    result = pairlens.dedupe(DOUBTFUL, threshold=3)
    assert (result.group.tolist(), result.review.tolist()) == ([0, 1, 0], [-1, 0, -1])
    assert result.closest == [None, DOUBTFUL[0], DOUBTFUL[0]]


@pytest.mark.parametrize("options", [{"unsure": "merge"}, {"keep_apart": "none"}])
def test_an_unsure_row_is_merged_on_request(options):
    result = pairlens.dedupe(DOUBTFUL, threshold=3, **options)
    assert (result.group.tolist(), result.review.tolist()) == ([0, 0, 0], [-1, -1, -1])
    index = pairlens.Index(DOUBTFUL[:1])
    assert index.find(DOUBTFUL[1], threshold=3) is None
    assert index.find(DOUBTFUL[1], threshold=3, **options).verdict == "unsure"


def test_a_model_that_the_user_trained_decides_a_doubt(regressor):
    assert pairlens.dedupe(DOUBTFUL, model=regressor, threshold=3).keep.sum() == 1
    assert pairlens.dedupe(DOUBTFUL, model=regressor, threshold=3, unsure="keep").keep.sum() == 2


def test_a_flag_keeps_a_row_apart_even_if_unsure_rows_are_merged():
    texts = ["Refund 30 euros to my card.", "Refund 300 euros to my card."]
    result = pairlens.dedupe(texts, threshold=0, unsure="merge")
    assert (result.keep.tolist(), result.review.tolist()) == ([True, True], [-1, -1])


def test_an_unknown_value_of_unsure_is_refused():
    with pytest.raises(pairlens.PairlensError, match='"keep" or "merge"'):
        pairlens.dedupe(DOUBTFUL, unsure="drop")


def test_a_pair_is_judged_alone_as_among_others():
    pair = ("to", "--to")  # alone, its strings get the smallest numbers
    assert judge([pair]) == judge([("A dog ran.", "A cat sat."), pair])[1:]
