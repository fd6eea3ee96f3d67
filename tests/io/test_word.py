import io
import zipfile

import pytest

from pairlens._io.documents import read_document
from pairlens._io.documents.notation import unread

pytest.importorskip("docx", reason="needs the extra `documents`")
pytestmark = pytest.mark.filterwarnings("ignore:.*tracked changes")

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": f"{OFFICE}/relationships",
    "m": f"{OFFICE}/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "a": "urn:drawing",
}
XMLNS = " ".join(f'xmlns:{name}="{address}"' for name, address in NAMESPACES.items())
TYPES = {"xml": "application/xml", "png": "image/png", "htm": "text/html", "docx": "a/docx"}


def relationships(targets):
    links = (
        f'<Relationship Id="{kind}" Type="{OFFICE}/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    package = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{package}">{"".join(links)}</Relationships>'


def docx(body, **parts):
    """A part is its XML, or its extension and bytes. Its name is its id and its kind too."""
    file, targets = io.BytesIO(), {}
    with zipfile.ZipFile(file, "w") as archive:
        types = "".join(f'<Default Extension="{x}" ContentType="{y}"/>' for x, y in TYPES.items())
        namespace = "http://schemas.openxmlformats.org/package/2006/content-types"
        archive.writestr("[Content_Types].xml", f'<Types xmlns="{namespace}">{types}</Types>')
        archive.writestr("_rels/.rels", relationships({"officeDocument": "word/document.xml"}))
        document = f"<w:document {XMLNS}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        for kind, part in parts.items():
            if isinstance(part, str):
                part = "xml", f"<w:{kind} {XMLNS}>{part}</w:{kind}>"
            targets[kind] = f"{kind}.{part[0]}"
            archive.writestr(f"word/{targets[kind]}", part[1])
        archive.writestr("word/_rels/document.xml.rels", relationships(targets))
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read_(body, **parts):
        (tmp_path / "a.docx").write_bytes(docx(body, **parts))
        return [block.text for block in read_document(tmp_path / "a.docx", None, None)]

    return read_


def r(text, properties=""):
    content = text if text.startswith("<") else f"<w:t>{text}</w:t>"
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def p(*runs, properties=""):
    content = "".join(run if run.startswith("<") else r(run) for run in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def val(tag, value):
    return f'<w:{tag} w:val="{value}"/>'


def field(instruction, result="", form=""):
    begin = r(f'<w:fldChar w:fldCharType="begin"><w:ffData>{form}</w:ffData></w:fldChar>')
    middle, end = (r(f'<w:fldChar w:fldCharType="{kind}"/>') for kind in ("separate", "end"))
    return begin + r(f"<w:instrText>{instruction}</w:instrText>") + middle + result + end


def m(tag, *parts):
    inner = (x if x.startswith("<") else f"<m:r><m:t>{x}</m:t></m:r>" for x in parts)
    return f"<m:{tag}>{''.join(inner)}</m:{tag}>"


UP, DOWN = val("vertAlign", "superscript"), val("vertAlign", "subscript")
ENTRIES = val("listEntry", "30 days") + val("listEntry", "90 days")


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["10", r("-", UP), r("6", UP), " of H", r("2", DOWN), "O"], "10⁻⁶ of H₂O"),
        (["the 2", r("nd", UP), " x", r("k", UP), " Acme", r("®", UP)], "the 2nd x^(k) Acme®"),
        (["10", r("3", val("position", 8))], "10³"),
        ([r('<w:sym w:font="Symbol" w:char="F0B3"/>'), " 5"], "≥ 5"),
        (["5 ", r("m", '<w:rFonts w:ascii="Symbol"/>'), "g"], "5 μg"),
        ([r('<w:sym w:font="Wingdings" w:char="F04A"/>')], unread("a symbol", b"wingdings 74")),
        ([field('SYMBOL 163 \\f "Symbol"'), " 5"], "≤ 5"),
        (["may ", r("no", "<w:dstrike/>"), r("t ", "<w:strike/>"), "go"], "may ~~not~~ go"),
        (["may ", r("not ", val("vanish", "on")), r("go", val("strike", 0))], "may go"),
        ([field('HYPERLINK "https://a.example" \\l "b"', r("it"))], "[it](https://a.example#b)"),
        ([f'<w:fldSimple w:instr="HYPERLINK /a">{r("it")}</w:fldSimple>'], "[it](/a)"),
        ([field("HYPERLINK \\l _Toc12", r("Fees ") + field("PAGEREF _Toc12", r("3")))], "Fees"),
        (["may ", r("not", val("color", "FFFFFF"))], "may [in white: not]"),
        (["5 ", r("mg", val("caps", 1))], "5 MG"),
        (["clause ", field("REF _Ref1 \\r", r("4.2"))], "clause 4.2"),
        ([field("FORMCHECKBOX", form=f"<w:checkBox>{val('default', 1)}</w:checkBox>")], "☒"),
        (
            [field("FORMDROPDOWN", form=f"<w:ddList>{val('result', 1)}{ENTRIES}</w:ddList>")],
            "90 days",
        ),
        ([field("FORMDROPDOWN", form=f"<w:ddList>{ENTRIES}</w:ddList>")], "30 days"),
        ([f"<w:sdt><w:sdtPr/><w:sdtContent>{r('Paris')}</w:sdtContent></w:sdt>"], "Paris"),
        ([m("oMath", m("f", m("num", "a", "+b"), m("den", "2")))], "⟦(a+b)/2⟧"),
        ([m("oMath", m("rad", m("deg", "3"), m("e", "x")), "+1")], "⟦³√(x)+1⟧"),
        ([m("oMath", m("sSubSup", m("e", "x"), m("sub", "1"), m("sup", "2")))], "⟦x₁²⟧"),
        ([m("oMath", m("nary", m("naryPr", '<m:chr m:val="∑"/>'), m("e", "x")))], "⟦∑(x)⟧"),
        ([m("oMath", m("d", m("e", "a+b")), "c")], "⟦(a+b)c⟧"),
        (
            [m("oMath", m("m", m("mr", m("e", "1"), m("e", "2")), m("mr", m("e", "3"))))],
            "⟦[1, 2; 3]⟧",
        ),
    ],
)
def test_a_paragraph_is_read_as_word_shows_it(read, runs, text):
    assert read(p(*runs)) == [text]


def style(name, content, kind="character"):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'


def test_styles_strike_and_hide_and_a_run_may_undo_that(read):
    styles = style("Gone", "<w:rPr><w:strike/></w:rPr>") + style("Old", val("basedOn", "Gone"))
    styles += style("Secret", "<w:rPr><w:vanish/></w:rPr>", "paragraph")
    body = p("may ", r("not", val("rStyle", "Old")))
    body += p("Hidden. ", r("Shown.", val("vanish", 0)), properties=val("pStyle", "Secret"))
    assert read(body, styles=styles) == ["may ~~not~~", "Shown."]


def test_what_was_deleted_is_gone_and_a_deleted_mark_joins_two_paragraphs(read):
    box = r(f"<w:pict><w:txbxContent>{p('In a box.')}</w:txbxContent></w:pict>")
    row = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{p('Cell')}</w:tc></w:tr>"
    body = p("You may ", f"<w:del>{box}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
    assert read(f"{body}{p('go.', box)}<w:tbl>{row}</w:tbl>") == ["You may go.", "In a box."]


def test_a_field_that_is_never_closed_hides_nothing(read):
    begin = r('<w:fldChar w:fldCharType="begin"/>')
    assert read(p(begin, "Pay.") + p(field("REF a", r("Go.")))) == ["Pay.", "Go."]


def test_a_note_stands_where_its_mark_is(read):
    notes = f'<w:footnote w:id="7">{p(r("<w:footnoteRef/>"), " Net of tax.")}</w:footnote>'
    body = p("Rent", r('<w:footnoteReference w:id="7"/>', UP), " is due.")
    assert read(body, footnotes=notes) == ["Rent [footnote: Net of tax.] is due."]


def test_an_image_or_an_object_is_named_by_its_bytes(read):
    image, icon = '<a:blip r:embed="image"/>', '<a:imagedata r:id="image"/>'
    embedded = f'<w:object>{icon}<a:OLEObject r:id="oleObject"/></w:object>'
    body = p("Signed:", r(f"<w:drawing>{image}</w:drawing>")) + p(r(embedded))
    assert read(body, image=("png", b"ink"), oleObject=("png", b"sheet")) == [
        f"Signed: {unread('an image', b'ink')}",
        unread("an embedded object", b"inksheet"),
    ]


def test_a_chart_is_named_by_its_data_and_not_by_its_layout(read):
    body = p(r('<w:drawing><a:chart r:id="chart"/></w:drawing>'))
    charts = ("<a:v>5</a:v>", '<a:v>5</a:v><a:axId val="1"/>', "<a:v>6</a:v>")
    first, moved, other = (read(body, chart=chart) for chart in charts)
    assert first == moved != other
    assert first[0].startswith("[a chart ")


@pytest.mark.parametrize(
    ("chunk", "text"),
    [
        (("htm", b"<p>Pay <b>now</b>."), "Pay now."),
        (("docx", docx(p("Pay now."))), "Pay now."),
        (("png", b"{\\rtf1}"), unread("an embedded object", b"{\\rtf1}")),
    ],
    ids=["html", "docx", "another format"],
)
def test_an_embedded_chunk_is_read_in_its_place(read, chunk, text):
    assert read(f'{p("A.")}<w:altChunk r:id="aFChunk"/>{p("B.")}', aFChunk=chunk) == [
        "A.",
        text,
        "B.",
    ]


def test_numbers_are_those_that_word_shows(read):
    levels = [("upperRoman", "Article %1", ""), ("decimal", "%1.%2", "<w:isLgl/>")]
    levels += [("lowerLetter", "(%3)", val("lvlRestart", 0))]
    scheme = "".join(
        f'<w:lvl w:ilvl="{k}">{val("start", 1)}{val("numFmt", x)}{val("lvlText", y)}{z}</w:lvl>'
        for k, (x, y, z) in enumerate(levels)
    )
    numbering = f'<w:abstractNum w:abstractNumId="0">{scheme}</w:abstractNum>'
    numbering += f'<w:num w:numId="1">{val("abstractNumId", 0)}</w:num>'
    paragraphs = [(0, "A"), (2, "B"), (0, "C"), (1, ""), (1, "D"), (2, "E")]
    body = "".join(
        p(text, properties=f"<w:numPr>{val('ilvl', depth)}{val('numId', 1)}</w:numPr>")
        for depth, text in paragraphs
    )
    expected = ["Article I A", "(a) B", "Article II C", "2.2 D", "(b) E"]
    assert read(body, numbering=numbering) == expected


def test_a_header_counts_while_it_is_shown_and_comments_come_last(read):
    references = (
        '<w:headerReference w:type="first" r:id="header"/><w:footerReference r:id="footer"/>'
    )
    parts = {"header": p("Draft"), "footer": p("Page ", field("PAGE", r("2")))}
    parts["comments"] = f"<w:comment>{p('Agreed.')}</w:comment>"
    for first_page, texts in (("", []), ("<w:titlePg/>", ["Draft"])):
        body = f"{p('Pay.')}<w:sectPr>{references}{first_page}</w:sectPr>"
        assert read(body, **parts) == ["Pay.", *texts, "Agreed."]
