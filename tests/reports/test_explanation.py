import pairlens
from pairlens._reports import explanation_terminal, terminal
from pairlens._reports.family_meanings import MEANINGS
from pairlens.features._registry import FAMILIES

HOSTILE = "<img src=x onerror=alert(1)> [bold]dogs[/bold] \x1b[2J bark </svg>"
CLAUSE = "The Supplier shall deliver the Goods to the address in the Order, at its own risk. " * 30


def test_the_terminal_marks_matches_and_differences_without_colour():
    result = pairlens.compare("The man bought 3 old sofas.", "The man bought 5 couches.").to_dict()
    result["flags"] = [flag for flag in result["flags"] if flag["kind"] == "number"]
    shown = terminal.as_text(explanation_terminal.drawing(result, 100))
    assert "a  The man bought *3* [old] ~sofas." in shown
    assert "sofas ~ couches (synonym)" in shown
    assert 'The numbers differ: "3" against "5".' in shown
    assert "on a scale of 0 to 5: " in shown


def test_long_texts_fit_one_screen_and_keep_their_flags_in_view():
    result = pairlens.compare(
        CLAUSE + "Pay in 30 days. " + CLAUSE, CLAUSE + "Pay in 60 days. " + CLAUSE
    )
    shown = terminal.as_text(explanation_terminal.drawing(result.to_dict(), 100))
    assert len(shown.splitlines()) <= 24
    assert "*60 days*" in shown
    assert "but see the flags" in shown


def test_the_terminal_shows_markup_and_escape_codes_as_text():
    shown = str(pairlens.compare(HOSTILE, HOSTILE))
    assert HOSTILE.replace("\x1b", "\\x1b") in shown
    assert "\x1b" not in shown


def test_the_page_draws_every_link_and_shows_markup_as_text(open_page, tmp_path):
    result = pairlens.compare(HOSTILE, f"No {HOSTILE}")
    result.to_html(tmp_path / "pair.html")
    page = open_page(tmp_path / "pair.html")
    assert page.locator("svg path").count() == len(result.alignment) > 5
    assert page.locator("img").count() == 0
    drawn = "".join(page.locator("svg text").all_text_contents())
    assert HOSTILE.replace("\x1b", "\\x1b").replace(" ", "") in drawn
    assert result._repr_html_() in (tmp_path / "pair.html").read_text("utf-8")


def test_the_explanation_names_its_model_and_says_what_each_family_measures(regressor, tmp_path):
    assert set(FAMILIES) <= set(MEANINGS)
    result = pairlens.compare("The man bought 3 old sofas.", "The man bought 5 couches.")
    largest = max(result.contributions, key=lambda family: abs(result.contributions[family]))
    for shown in (str(result), result.to_html()):
        assert "Model: similarity" in shown
        assert MEANINGS[largest] in shown
    pairlens.save(regressor, tmp_path / "mine.pairlens")
    assert "Model: mine.pairlens" in str(
        pairlens.compare("a", "b", model=tmp_path / "mine.pairlens")
    )
    assert "Model: your own tuned ensemble" in str(pairlens.compare("a", "b", model=regressor))


def test_on_a_phone_the_texts_wrap_and_keep_their_marks(open_page, tmp_path):
    a, b = (f"{CLAUSE[:170]} Pay in {days} days." for days in (30, 60))
    pairlens.compare(a, b).to_html(tmp_path / "pair.html")
    page = open_page(tmp_path / "pair.html")
    page.set_viewport_size({"width": 390, "height": 800})
    assert not page.locator("svg").is_visible()
    flagged = page.locator(".side mark.flag")
    assert flagged.all_inner_texts() == ["30 days", "60 days"]
    assert flagged.first.bounding_box()["height"] >= 15
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_page_follows_dark_mode_and_prints_light_with_its_bars(open_page, tmp_path):
    pairlens.compare("A dog runs.", "A cat sleeps.").to_html(tmp_path / "pair.html")
    page = open_page(tmp_path / "pair.html")

    def style(selector, name):
        return page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")

    page.emulate_media(color_scheme="dark")
    assert style("html", "backgroundColor") == style("td", "backgroundColor") == "rgb(20, 23, 28)"
    page.emulate_media(media="print")
    assert style("html", "backgroundColor") == "rgb(255, 255, 255)"
    assert style(".bar div", "printColorAdjust") == "exact"
