"""HTML and terminal colour codes in texts."""

import pytest

from pairlens._io import read_list, read_pairs
from pairlens._io.texts import visible_text
from pairlens._runtime.errors import InputError, PairlensWarning

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('<DIV class="a>b"> un<b>like</b>ly\n <i>to</i> rain </DIV>', "unlikely to rain"),
        ("<ul><li>one<li>two</ul>three<br/>four", "one\ntwo\nthree\nfour"),
        ("5&nbsp;&lt;&#32;6 &amp; caf&eacute;", "5 < 6 & café"),
        ("<style>p {}</style><script>a<b</script><!-- note -->Hello", "Hello"),
        ("if a < b and c > d, AT&T wins", "if a < b and c > d, AT&T wins"),
        ("<![if !supportLists]>1.<![endif]> Pay", "1. Pay"),
        ("true when x<y", "true when x<y"),
    ],
)
def test_html_gives_what_a_browser_shows(html, text):
    assert visible_text(html, "html") == text


def test_html_is_refused_until_the_option_says_what_it_is(saved):
    path = saved("a,b\n" + "<p>It rains.</p>,<b>Yes</b>\n" * 2)
    with pytest.raises(InputError, match=r"line 2: .*'<p>'.*--markup html.*--markup none"):
        read_pairs(path)
    assert read_pairs(path, markup="none").X[0] == ("<p>It rains.</p>", "<b>Yes</b>")
    pairs = read_pairs(path, markup="html")
    assert (pairs.X[0], pairs.cells["b"][0]) == (("It rains.", "Yes"), "<b>Yes</b>")
    with pytest.raises(InputError, match="--markup takes"):
        read_pairs(path, markup="xml")


def test_angle_brackets_alone_are_no_html(saved):
    assert read_pairs(saved("a,b\nUse List<T> here.,Write to <ann@example.com>\n")).X


def test_the_limit_counts_only_the_visible_text(saved):
    path = saved(f"<html><body><img src={'x' * 40_000}>A dog.</body></html>\n", "pages.txt")
    assert read_list(path, markup="html").texts == ["A dog."]


def test_colour_codes_are_not_analysed_but_stay_in_the_cells(saved):
    pairs = read_pairs(saved("a,b\n\x1b[1;31mfail\x1b[0m\x1b[Ked,failed\n"))
    assert (pairs.X, pairs.cells["a"][0][0]) == ([("failed", "failed")], "\x1b")


def test_among_plain_texts_a_stray_tag_is_counted_and_a_text_of_html_is_refused(saved):
    plain = "a,b\n" + "It rains.,It pours.\n" * 200
    with pytest.warns(PairlensWarning, match=r"1 row \(line 202\)"):
        assert len(read_pairs(saved(plain + "What is <br> for?,x\n"))) == 201
    for more in ("<p>Hello</p>,x\n", "one<br>two,x\n" * 3):
        with pytest.raises(InputError, match="--markup html"):
            read_pairs(saved(plain + more))


def test_entities_are_decoded_unless_the_markup_is_none(saved):
    path = saved("a,b\nI don&#39;t &amp; won&rsquo;t,R&D; see ?x=1&copy=2 &notes;\n")
    assert read_pairs(path).X == [("I don't & won’t", "R&D; see ?x=1&copy=2 &notes;")]
    assert read_pairs(path, markup="none").X[0][0] == "I don&#39;t &amp; won&rsquo;t"
