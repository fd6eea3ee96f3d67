import sys
import textwrap

import matplotlib
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from pairlens import PairlensError, PairlensWarning
from pairlens._io.documents import read_document
from pairlens._io.documents.notation import unread

CLAUSES = [
    f"{n}. The tenant of flat {n} pays the rent on the first day of each month, and keeps the "
    "rooms clean and the garden tidy for as long as the lease runs."
    for n in range(1, 10)
]
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def texts(path, markup=None):
    return [block.text for block in read_document(path, None, markup)]


@pytest.fixture
def docx():
    return pytest.importorskip("docx", reason="needs the extra `documents`")


@pytest.fixture
def pypdf():
    return pytest.importorskip("pypdf", reason="needs the extra `documents`")


def write_pdf(path, pages):
    """Each page is a list of lines, or None for a picture."""
    with matplotlib.rc_context({"pdf.use14corefonts": True}), PdfPages(path) as file:
        for lines in pages:
            figure = Figure((8, 11))
            if lines is None:
                figure.figimage([[0, 1] * 9, [1, 0] * 9] * 9)
            for place, line in enumerate(lines or []):
                figure.text(0.1, 0.95 - place / 60, line, size=10, weight="medium")
            file.savefig(figure)
    return path


@pytest.mark.parametrize("between", ["\n", "\n\n", "\r\n\r\n"])
@pytest.mark.parametrize("width", [60, 1000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_plain_text_gives_the_same_paragraphs_however_it_is_saved(
    tmp_path, between, width, encoding
):
    path = tmp_path / "lease.txt"
    path.write_bytes(between.join(textwrap.fill(own, width) for own in CLAUSES).encode(encoding))
    assert texts(path) == CLAUSES


def test_markdown_has_headings_items_and_table_rows(tmp_path):
    path = tmp_path / "terms.md"
    path.write_text(
        "#\xa0Fees\nPay **2*3*4**:\n- now\n- later\n\n| A | B |\n|---|---|\n| 1 | 2 | 3 |", "utf-8"
    )
    assert texts(path) == ["Fees", "Pay 2*3*4:", "now", "later", "A | B", "1 | 2 | 3"]
    assert [own.is_heading for own in read_document(path, None, None)] == [True] + [False] * 5


def test_html_gives_its_visible_text_and_its_links(tmp_path):
    path = tmp_path / "terms.html"
    path.write_text(
        "<style>p {}</style><h1>Fees</h1><p>See <a href='/f'>the <b>list</b></a>.</p>"
        "<table><tr><td>Rent</td><td>&pound;5</td></tr></table>"
    )
    assert texts(path, "html") == ["Fees", "See [the list](/f).", "Rent | £5"]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>May <del>not</del> <s>ever</s> go", ["May ~~not~~ ~~ever~~ go"]),
        ("<p>10<sup>6</sup> by the 1<sup>st</sup>, CO<sub>2</sub>", ["10⁶ by the 1st, CO₂"]),
        ("<p>By <time>noon</time>, <my-name>Ann</my-name>.<p>Go.", ["By noon, Ann.", "Go."]),
        ("<p>May <i hidden>not</i> <b style='display: none'>ever</b> go", ["May go"]),
        ("<p hidden>No.<p>Yes.<template><p>No.</p></template>", ["Yes."]),
        ("<style>.a { text-decoration: line-through }</style><u class='b a'>No</u>", ["~~No~~"]),
        (
            "<style>#a{display:none} @media print{#b{display:none}}</style><p id=b>A<p id=a>B",
            ["A"],
        ),
        (
            "<style>.a { display: none } .a.open { display: block }</style><p class='a open'>A",
            ["A"],
        ),
        (
            "<ol type=a start=2><li><p>Pay.<li>Go.<ul><li>Now.</ul></ol>",
            ["b. Pay.", "c. Go.", "Now."],
        ),
        ("<input type=checkbox checked>Pets, <input value=2>", ["☒ Pets, 2"]),
        ("In <select><option>30<option selected>90</select> days", ["In 90 days"]),
        ("<img src=a.png alt=Seal>", [f"{unread('an image', b'a.png')} Seal"]),
        ("<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>", ["⟦(a)/(b²)⟧"]),
        ("<table><tr><td><td><p>yes<tr><td>no<td></table>", ["| yes", "no |"]),
    ],
)
def test_html_is_read_as_a_browser_shows_it(tmp_path, html, expected):
    (path := tmp_path / "terms.html").write_text(html, "utf-8")
    assert texts(path) == expected


@pytest.mark.parametrize(
    ("rules", "shown"),
    [
        ("div .x { text-decoration: line-through }", "You may ~~not~~ sublet."),
        ("p > span.x.y { display: none }", "You may sublet."),
        ("div > .x { display: none }", "You may not sublet."),
        (".x.z, .y:hover { display: none }", "You may not sublet."),
        (
            "p .x { text-decoration: none } .x { text-decoration: line-through }",
            "You may not sublet.",
        ),
        (".x::after { content: ' EVER' } .y:before { content: '→' }", "You may not EVER sublet."),
    ],
)
def test_a_rule_of_css_selects_as_in_a_browser(tmp_path, rules, shown):
    page = f"<style>{rules}</style><div><p>You may <span class='x y'>not</span> sublet.</div>"
    (tmp_path / "a.html").write_text(page, "utf-8")
    assert [block.text for block in read_document(tmp_path / "a.html", None, None)] == [shown]


def test_plain_text_keeps_its_marks(tmp_path):
    lines = ["> half", "a *b* c", "# of days: 5", "x_y_ &amp; `z`", "%PDF-1.7 is a format."]
    (path := tmp_path / "terms.txt").write_text("\n~~~~~~\n".join(lines))
    assert texts(path) == lines


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        (">50% agree.\n\n> They said so.", [">50% agree.", "They said so."]),
        ("Pay a*b + c*d, *now*.", ["Pay a*b + c*d, now."]),
        ("~~~~\n\nPay.\n\nGo.", ["~~~~", "Pay.", "Go."]),
        ("1. Pay.\n1. Go.\n\nThen:\n\n1. Rest.", ["1. Pay.", "2. Go.", "Then:", "1. Rest."]),
    ],
)
def test_markdown_loses_no_sign_that_means_something(tmp_path, markdown, expected):
    (path := tmp_path / "terms.md").write_text(markdown)
    assert texts(path) == expected


def test_front_matter_and_comments_are_no_part_of_the_body(tmp_path):
    (path := tmp_path / "terms.md").write_text("---\na: 1\n---\nPay.\n<!-- b\n\nc --> Go.")
    assert [(block.text, block.role) for block in read_document(path, None, None)] == [
        ("a: 1", "front matter"),
        ("Pay.", "body"),
        ("<!-- b c -->", "comment"),
        ("Go.", "body"),
    ]


def test_a_docx_gives_its_numbers_tables_and_footer(docx, tmp_path):
    document = docx.Document()
    document.add_heading("Fees")
    for text in ("Pay on time.", "Keep the receipt."):
        document.add_paragraph(text, "List Number")
    document.add_paragraph("No cheques", "List Bullet")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Rent", "$5"), strict=True):
        cell.text = text
    document.sections[0].footer.paragraphs[0].text = "Draft"
    document.save(path := tmp_path / "lease.docx")
    expected = [
        "Fees",
        "1. Pay on time.",
        "2. Keep the receipt.",
        "No cheques",
        "Rent | $5",
        "Draft",
    ]
    assert texts(path) == expected
    assert [own.is_heading for own in read_document(path, None, None)] == [True] + [False] * 5


def test_open_tracked_changes_are_read_as_accepted_with_a_warning(docx, tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Pay within ")
    for xml in (
        f"<w:del {W}><w:r><w:delText>30</w:delText></w:r></w:del>",
        f"<w:ins {W}><w:r><w:t>14</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(docx.oxml.parse_xml(xml))
    paragraph.add_run(" days.")
    document.save(path := tmp_path / "lease.docx")
    with pytest.warns(PairlensWarning, match="tracked changes .* as if all of them were accepted"):
        assert texts(path) == ["Pay within 14 days."]


def test_a_pdf_gives_whole_paragraphs_across_pages_and_its_header_once(pypdf, tmp_path):
    lines = [line for own in CLAUSES for line in (*textwrap.wrap(own, 60), "")]
    pages = [["Lease of 2024", "", *lines[k : k + 14]] for k in (0, 14, 28)]
    pages = [[*own, *[""] * (50 - len(own)), f"Page {n} of 3"] for n, own in enumerate(pages, 1)]
    assert texts(write_pdf(tmp_path / "lease.pdf", pages)) == [*CLAUSES, "Lease of 2024"]


def test_a_scan_is_refused_and_a_scanned_page_is_named(pypdf, tmp_path):
    with pytest.raises(PairlensError, match=r"scan\.pdf has no text layer.*OCR"):
        texts(write_pdf(tmp_path / "scan.pdf", [None]))
    with pytest.warns(PairlensWarning, match="page 2: a picture"):
        clause, picture = texts(write_pdf(tmp_path / "mixed.pdf", [CLAUSES[:1], None]))
    assert (clause, picture[:9]) == (CLAUSES[0], "[an image")


def test_a_pdf_with_a_password_says_so(pypdf, tmp_path):
    writer = pypdf.PdfWriter(clone_from=write_pdf(tmp_path / "open.pdf", [["Pay on time."]]))
    writer.encrypt("secret")
    writer.write(tmp_path / "locked.pdf")
    with pytest.raises(PairlensError, match=r"locked\.pdf has a password"):
        texts(tmp_path / "locked.pdf")


def test_a_file_that_was_cut_short_is_named(docx, pypdf, tmp_path):
    docx.Document().save(tmp_path / "cut.docx")
    for path in (tmp_path / "cut.docx", write_pdf(tmp_path / "cut.pdf", [["Pay on time."]])):
        path.write_bytes(path.read_bytes()[:500])
        with pytest.raises(PairlensError, match=path.name):
            texts(path)


def test_without_the_extra_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(PairlensError, match=r"\[documents\]"):
        texts(write_pdf(tmp_path / "lease.pdf", [["Pay on time."]]))


def test_another_word_processors_format_is_refused(tmp_path):
    (path := tmp_path / "lease.rtf").write_text(r"{\rtf1 Pay on time.}")
    with pytest.raises(PairlensError, match="Save it as docx, PDF or plain text"):
        texts(path)
