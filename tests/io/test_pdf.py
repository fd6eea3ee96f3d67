import re
import textwrap

import pytest

from pairlens._io.documents import read_document
from pairlens._io.documents.symbols import symbol

pypdf = pytest.importorskip("pypdf", reason="needs the extra `documents`")

CLAUSES = [
    f"The tenant of {name} pays the rent on the first day of each month, and keeps the rooms clean "
    "and the garden tidy for as long as the lease runs."
    for name in ("Elm House", "Oak House", "Ash House", "Yew House")
]
FONTS = " ".join(
    f"/{name} <</Type /Font /Subtype /Type1 /BaseFont /{name}>>" for name in ("Courier", "Symbol")
)
RESOURCES = f"/Resources <</Font <<{FONTS}>> /Properties <</Layer 3 0 R>> >>"


def at(x, y, text, size=10, font="Courier"):
    """Each letter of Courier is 0.6 of its size wide."""
    return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n"


def stream(content, entries=""):
    return f"<<{entries} /Length {len(content)}>>\nstream\n{content}\nendstream"


def pdf(pages, annotations="", picture=""):
    """`picture` is object 4, which an annotation may use."""
    kids = " ".join(f"{5 + 2 * k} 0 R" for k in range(len(pages)))
    objects = [
        "<</Type /Catalog /Pages 2 0 R /OCProperties <</D <</OFF [3 0 R]>> >> >>",
        f"<</Type /Pages /Count {len(pages)} /Kids [{kids}]>>",
        "<</Type /OCG /Name (Hidden)>>",
        stream(picture, f"/Subtype /Form /BBox [0 0 99 16] {RESOURCES}"),
    ]
    for k, content in enumerate(pages):
        page = f"/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {6 + 2 * k} 0 R"
        objects += [f"<<{page} {RESOURCES} /Annots [{annotations}]>>", stream(content)]
    file, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1} /Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF"
    return (file + table + trailer).encode("latin-1")


@pytest.fixture
def read(tmp_path):
    def read_(*pages, before=b"", **options):
        (tmp_path / "a.pdf").write_bytes(before + pdf(pages, **options))
        return [block.text for block in read_document(tmp_path / "a.pdf", None, None)]

    return read_


def set_in_pages(width, count, beside=lambda number, y: "", over=lambda page: ""):
    """The clauses, on pages of `count` lines. `beside` is for each line, `over` for each page."""
    lines = [
        (line, place == 0)
        for clause in CLAUSES
        for place, line in enumerate(textwrap.wrap(clause, width))
    ]
    pages = []
    for start in range(0, len(lines), count):
        y, content = 700, over(len(pages) + 1)
        for number, (line, is_first) in enumerate(lines[start : start + count], start + 1):
            y -= 24 if is_first else 12
            content += beside(number, y) + at(72, y, line)
        pages.append(content)
    return pages


RENT = at(72, 700, "Rent:") + at(220, 700, "a month.")
WIDGET = "/Subtype /Widget /Rect [110 696 210 712]"


@pytest.mark.parametrize(
    ("entries", "value"),
    [
        ("/FT /Tx /V ($900)", "$900 "),
        ("/Parent <</FT /Tx /V ($900)>>", "$900 "),
        ("/FT /Tx /V ($900) /AP <</N 4 0 R>>", "$1,900 (stored as $900) "),
        ("/FT /Tx /V ($900) /F 2", ""),
        ("/FT /Ch /V (b) /Opt [[(a) (low)] [(b) (high)]]", "high "),
        ("/FT /Btn /V /Yes /AS /Yes", "☒ "),
        ("/Parent <</FT /Btn /V /Yes>> /AS /Off", "☐ "),
    ],
)
def test_a_form_field_is_read_in_its_line(read, entries, value):
    found = read(RENT, annotations=f"<<{WIDGET} {entries}>>", picture=at(2, 4, "$1,900"))
    assert found == [f"Rent: {value}a month."]


@pytest.mark.parametrize(
    ("entries", "texts"),
    [
        ("/FreeText /Contents (No pets.) /Rect [72 600 200 640]", ["You may not go.", "No pets."]),
        ("/Text /Contents (Agreed.) /Rect [0 750 9 759]", ["You may not go.", "Agreed."]),
        ("/StrikeOut /Rect [120 696 138 710]", ["You may ~~not~~ go."]),
        ("/Link /A <</URI (/a)>> /Rect [72 696 114 710]", ["[You may](/a) not go."]),
        ("/Highlight /Rect [120 696 138 710]", ["You may not go."]),
    ],
)
def test_annotations_are_read(read, entries, texts):
    assert read(at(72, 700, "You may not go."), annotations=f"<</Subtype {entries}>>") == texts


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (at(72, 700, "10") + at(84, 704, "-12", 7) + at(100, 700, "m"), "10⁻¹² m"),
        (at(72, 700, "\xa3", font="Symbol") + at(84, 700, "25"), "≤ 25"),
        (at(72, 700, "may not go") + "96 703 m 114 703 l S", "may ~~not~~ go"),
        (at(72, 700, "may not go") + "96 698.5 m 114 698.5 l S", "may not go"),
        (at(96, 700, "$900") + "72 703 m 300 703 l S", "$900"),
        ("0.9 g 60 690 200 30 re f 0 g " + at(72, 700, "Shaded"), "Shaded"),
        (at(72, 700, "Shown") + f"/OC /Layer BDC {at(72, 600, 'Hidden')} EMC", "Shown"),
        ("0 1 -1 0 612 0 cm " + at(72, 500, "10") + at(84, 504, "3", 7), "10³"),
    ],
    ids=["raised", "symbol", "struck", "underlined", "form line", "shading", "layer", "sideways"],
)
def test_a_line_is_read_as_it_is_seen(read, content, text):
    assert read(content) == [text]


def test_white_text_is_marked_unless_it_has_a_background(read):
    words = at(72, 700, "may") + "1 g " + at(96, 700, "not")
    assert read(words) == ["may [in white: not]"]
    assert read(f"0.5 g 60 690 200 30 re f 0 g {words}") == ["may not"]


def test_a_cell_that_stands_lower_is_no_subscript(read):
    assert read(at(72, 700, "Monthly rent") + at(200, 695, "900")) == ["Monthly rent 900"]


def test_a_link_over_two_lines_is_one(read):
    content = at(72, 700, "Read the full") + at(72, 688, "terms now.")
    link = "<</Subtype /Link /A <</URI (/a)>> /Rect [{}]>>"
    links = link.format("100 698 150 710") + link.format("72 686 102 696")
    assert read(content, annotations=links) == ["Read [the full terms](/a) now."]


def test_the_symbol_font_agrees_with_pypdf():
    import unicodedata

    from pypdf._codecs import charset_encoding

    for code, character in enumerate(charset_encoding["/Symbol"][:0xD2]):
        if unicodedata.category(character)[0] != "C" and character != "∆":  # ours is the letter
            ours = symbol("Symbol", code)  # pypdf's versions differ in which µ they give
            assert unicodedata.normalize("NFKC", ours) == unicodedata.normalize("NFKC", character)


def test_images_and_drawings_are_named_by_their_content_wherever_they_stand(read):
    def page(y, pixel, tick):
        image = f"q 50 0 0 50 72 {y - 90} cm BI /W 1 /H 1 /BPC 8 /CS /G ID {pixel} EI Q\n"
        box = f"72 {y} 9 9 re S " + f"73 {y + 4} m 76 {y + 1} l 80 {y + 8} l S " * tick
        return at(72, 740, CLAUSES[0]) + box + at(90, y, "I agree.") + image

    _, box, image = read(page(700, "a", True))
    assert re.fullmatch(r"\[a drawing \w+\] I agree\.\[an image \w+\]", box + image)
    assert read(page(500, "a", True))[1:] == [box, image]
    assert not {box, image} & {*read(page(700, "b", False))}


@pytest.mark.parametrize(("width", "count"), [(70, 99), (40, 7)])
@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (560, 1)])
def test_line_numbers_are_left_out(read, width, count, x, step):
    pages = set_in_pages(width, count, lambda n, y: at(x, y, n) * (n % step == 0))
    assert read(*pages) == CLAUSES


def test_quantities_that_happen_to_count_up_stay(read):
    table = "".join(at(72, 400 - 24 * n, n) + at(130, 400 - 24 * n, "kg") for n in range(1, 7))
    assert read(set_in_pages(70, 99)[0] + table)[-6:] == [f"{n} kg" for n in range(1, 7)]


@pytest.mark.parametrize("count", [99, 5])
@pytest.mark.parametrize(
    ("footer", "rest"),
    [
        ("Lease, page {roman}", ["Lease"]),
        ("Lease | {n}", ["Lease"]),
        ("Page {n} of 3", []),
        ("- {n} -", []),
        ("Fee: 25 pounds", ["Fee: 25 pounds"]),
    ],
)
def test_a_footer_is_read_once_and_without_its_page_number(read, count, footer, rest):
    pages = set_in_pages(70, count, over=lambda n: at(250, 36, footer.format(n=n, roman="i" * n)))
    assert sorted(read(*pages)) == sorted([*CLAUSES, *rest])


@pytest.mark.parametrize(
    ("y", "texts"),
    [(40, ["500", "900"]), (100, ["500", "501"]), (760, ["Schedule 1", "Schedule 2"])],
)
def test_a_number_that_is_not_the_pages_stays(read, y, texts):
    pages = set_in_pages(70, 6, over=lambda n: at(72, y, texts[n - 1]))
    assert set(texts) <= set(read(*pages))


def test_a_footnote_does_not_cut_the_paragraph_that_passes_it(read):
    first, second = set_in_pages(70, 7)
    note = at(72, 103, "1", 5) + at(75, 100, "Net of tax.", 8)
    assert read(first + note, second) == [*CLAUSES, "¹Net of tax."]


def test_a_tagged_watermark_is_left_out_and_another_is_read_once(read):
    mark = f"q 0.8 g 0.7 0.7 -0.7 0.7 200 500 cm {at(0, 0, 'COPY', 60)} Q "
    tagged = f"/Artifact <</Subtype /Watermark>> BDC {mark} EMC "
    assert read(*set_in_pages(50, 5, over=lambda n: tagged)) == CLAUSES
    assert read(*set_in_pages(50, 5, over=lambda n: mark)) == [*CLAUSES, "COPY"]


@pytest.mark.parametrize("before", [b"\n", b"\xef\xbb\xbf\r\n", b"Content-Type: a/pdf\r\n\r\n"])
def test_a_pdf_may_start_late(read, before):
    assert read(at(72, 700, "Pay on time."), before=before) == ["Pay on time."]
