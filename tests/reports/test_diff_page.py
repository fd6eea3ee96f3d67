import dataclasses
import re

import pytest

import pairlens
from pairlens._meaning.flags import Flag

WIDTHS = (1280, 390)


@pytest.fixture(scope="module")
def terms(examples):
    old, new = ((examples / f"terms-{side}.md").read_text("utf-8") for side in ("old", "new"))
    return pairlens.diff(old, new, model="mean")


@pytest.fixture
def show(tmp_path, open_page):
    def show_(result, width=WIDTHS[0]):
        result.to_html(tmp_path / "changes.html")
        page = open_page(tmp_path / "changes.html")
        page.set_viewport_size({"width": width, "height": 700})
        return page

    return show_


def diff(old, new):
    return pairlens.diff(old, new, model="mean", markup="none")


def statuses(page):
    return page.locator(".row:visible .status b:first-child").all_inner_texts()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def tab_to(page, words):
    """Press Tab until the focus is on something with these words."""
    for _ in range(80):
        press(page, "Tab")
        if page.evaluate("document.activeElement.innerText").startswith(words):
            return
    pytest.fail(f"Tab does not reach {words!r}")


def target(page):
    return page.evaluate("document.querySelector(':target').id")


@pytest.mark.parametrize("width", WIDTHS)
def test_each_side_has_its_own_heading_and_marked_words(terms, show, width):
    page = show(terms, width)
    row = page.locator(".row.kind-modal")
    assert row.locator(".flag").all_inner_texts() == ["will", "may"]
    headings = row.locator(".heading").all_inner_texts()
    assert headings == ["4.2 4. Ending the hire", "3.2 3. Ending the hire"]
    assert page.get_by_text("moved from clause 3.2, under 3. Loss and damage").is_visible()
    old, new = (row.locator(side).bounding_box() for side in (".old", ".new"))
    assert old["x"] + old["width"] <= new["x"]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".key").bounding_box()["y"] < page.locator("nav").bounding_box()["y"]


@pytest.mark.parametrize("width", WIDTHS)
def test_the_keyboard_goes_from_the_list_through_every_change(terms, show, width):
    page = show(terms, width)
    tab_to(page, "2.1 Fees")
    press(page, "Enter")
    for number in range(1, page.locator(".row").count()):
        assert target(page) == f"change-{number}"
        press(page, "Tab", "Enter")
    row = page.locator(":target")
    head = row.locator("xpath=../thead//th").first.bounding_box()
    assert head["y"] + head["height"] - 1 <= row.bounding_box()["y"] < 700
    assert row.get_by_role("link", name="Next").count() == 0
    tab_to(page, "Previous")
    press(page, "Enter")
    assert target(page) == f"change-{number}"
    tab_to(page, "In context")
    assert not page.get_by_text("food or plants").first.is_visible()
    press(page, "Enter")
    assert page.get_by_text("food or plants").first.is_visible()


def test_the_filters_hide_rows_and_next_passes_over_them(terms, show):
    page = show(terms)
    assert statuses(page)[:3] == ["changed", "added", "changed"]
    press(page, "Tab", "Space")
    assert "changed" not in statuses(page)  # not even the one that also moved
    assert page.locator("nav li:visible").count() == len(statuses(page))
    page.locator(".row.added").get_by_role("link", name="Next").click()
    assert page.locator(":target:visible").count() == 1
    page.check("#show-changed")
    page.check("#kind-modal")
    assert statuses(page) == ["changed"]
    message = page.get_by_text("No change matches these filters.")
    assert not message.is_visible()
    page.uncheck("#show-changed")
    assert message.is_visible()
    assert page.locator("h2:visible").count() == 0


def test_no_difference_is_said_in_words(show):
    page = show(diff("You must pay.", "You must pay."))
    assert page.get_by_text("No paragraph was changed").is_visible()
    assert page.locator("form, nav").count() == 0


def test_meaning_comes_before_doubts_links_and_front_matter(show):
    old = "---\nid: 1\n---\n\nRead [the rules](/a) first.\n\nKeep it tidy.\n\nPay within 30 days."
    paragraphs = diff(old, old.replace("1", "2").replace("/a", "/b").replace("30", "60")).paragraphs
    doubt = Flag("wording", "tidy", "neat", ((8, 12),), ((8, 12),))
    paragraphs[2] = dataclasses.replace(
        paragraphs[2], status="changed", new="Keep it neat.", doubts=[doubt]
    )
    result = pairlens.DocumentDiff(paragraphs, ["/home/ann/2023/terms.md", "/home/ann/v2/terms.md"])
    page = show(result)
    titles = ["Changes of meaning", "Doubts", "Changed links", "Front matter and comments"]
    assert page.locator(".group h2").all_inner_texts() == titles
    assert page.locator(".row .doubt").all_inner_texts() == ["tidy", "neat"]
    assert page.inner_text("h1") == "Changes from terms.md (2023) to terms.md (v2)"
    assert "/home/ann" not in page.content()
    marks = [*titles[:2], "?neat?", '? wording: "tidy" became "neat"', *titles[2:]]
    assert sorted(marks, key=repr(result).index) == marks


def test_a_link_shows_its_words_and_target_and_only_safe_ones_are_live(show):
    targets = ["https://example.com/a", "mailto:a@example.com", "javascript:alert(1)", "/b", "//c"]
    links = ", ".join(f"[page]({target})" for target in targets)
    page = show(diff(f"You may read {links}.", f"You must read {links}."))
    shown = ", ".join(f"page ({target})" for target in targets)
    assert page.inner_text(".row .new") == f"You must read {shown}."
    assert [own.get_attribute("href") for own in page.locator(".row .new a").all()] == targets[:2]


def test_a_long_quotation_is_cut_between_words(show):
    sentence = "Notwithstanding " + "comprehensive indemnification obligations " * 9 + "remain."
    page = show(diff("We pay the rent.", f"We pay the rent. {sentence}"))
    quoted = re.search('"(.*)"', page.inner_text(".findings"))[1].split()
    assert set(quoted) - set(sentence.split()) == {"..."}


def test_renumberings_are_counted_listed_and_printed(terms, show):
    page = show(terms)
    assert page.inner_text(".summary").endswith("; 6 renumbered")  # two sections of three
    rows = page.locator(".numbers tbody tr:visible")
    assert rows.count() == 0
    page.emulate_media(media="print")
    assert rows.count() == 6
    page.emulate_media(media="screen")
    page.click("#renumbered summary")
    assert rows.nth(2).locator("td").all_inner_texts()[:2] == ["4.2", "3.2"]


def test_print_shows_the_filters_only_if_they_hide_something(terms, show):
    page = show(terms)
    on_screen = statuses(page)
    page.emulate_media(media="print")
    assert statuses(page) == on_screen
    assert not page.locator("form").is_visible()
    page.emulate_media(media="screen")
    page.uncheck("#show-added")
    page.emulate_media(media="print")
    assert page.locator("form").is_visible()
    assert "added" not in statuses(page)


def test_every_printed_page_names_its_columns(show, tmp_path):
    pypdf = pytest.importorskip("pypdf", reason="needs the extra `documents`")
    page = show(diff("", "\n\n".join(f"Keep box {n} dry." for n in range(30))))
    page.pdf(path=tmp_path / "changes.pdf")
    sheets = [sheet.extract_text() for sheet in pypdf.PdfReader(tmp_path / "changes.pdf").pages]
    with_rows = [text for text in sheets if "Not in the old version" in text]
    assert len(with_rows) > 1
    assert all("Old" in text and "New" in text for text in with_rows)


def test_the_links_work_inside_a_notebooks_frame(terms, tmp_path, open_page):
    (tmp_path / "notebook.html").write_text(terms._repr_html_(), "utf-8")
    frame = open_page(tmp_path / "notebook.html").frame_locator("iframe")
    frame.locator("nav a").nth(1).click()
    assert frame.locator(":target").get_attribute("id") == "change-2"


def test_text_stays_text(show):
    markup = '<img src=x onerror="alert(1)"> </div><script>alert(2)</script> {{ 7 + 7 }}'
    old, new = (f"# {markup}\n\nYou {word} type {markup}" for word in ("may", "must"))
    page = show(diff(old, f'{new}\n\n{markup} [twice](https://a.example/"onclick="b)'))
    assert page.locator("img, script, [onclick]").count() == 0
    assert page.inner_text(".row.changed .old") == f"You may type {markup}"
    assert page.locator(".row.changed .heading").first.inner_text() == markup
