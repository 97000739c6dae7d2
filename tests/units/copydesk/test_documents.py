import io
import random
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from copydesk.documents import MAX_CHARACTERS, MAX_FILE_BYTES, read_document
from copydesk.errors import Refused


def pdf(*pages, password=None):
    """Each page is a list of (type size, height on the page, text)."""

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = named(Font=named(F=font))
        drawing = StreamObject()
        commands = (f"BT /F {size} Tf 72 {y} Td ({text}) Tj ET\n" for size, y, text in lines)
        drawing.set_data("".join(commands).encode())
        page.replace_contents(drawing)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def archive(name, content):
    with zipfile.ZipFile(
        file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as zipped:
        zipped.writestr(name, content)
    return file.getvalue()


def lines(name, content):
    return read_document(name, content.encode() if isinstance(content, str) else content).split(
        "\n"
    )


@pytest.mark.parametrize(
    ("text", "encodings"),
    [
        ("It’s €9 at the café – “cheap”.", "utf-8 utf-8-sig utf-16 utf-32 utf-16-le utf-16-be"),
        ("Date,Text", "utf-16-le utf-16-be"),
        ("Lunedì: il caffè è pronto", "utf-8"),
        ("Ελάτε να δείτε το νέο μας εργαστήριο", "cp1253"),
        ("Zapraszamy na świąteczną wyprzedaż", "cp1250"),
        ("Schöne Grüße aus der Töpferei", "cp1252"),
        ("Découvrez la collection d’été, déjà très demandée", "cp1252 mac_roman"),
        ("It’s €9 at the café – “cheap”.", "cp1252"),
        ("Informações e promoção", "cp1252"),
        ("Price: £9", "cp1252"),
        ("We’re open: Acme® mugs are £19", "cp1252"),
        ("€9", "utf-8 utf-8-sig"),
        ("Hi 👩🏽‍💻🎉🎉🎉 !!! $$$ ###", "utf-8"),
        ("❤️❤️❤️", "utf-8"),
        ("价格：49元", "gbk utf-8 utf-16"),
        ("离线模式已经上线，专业版每月49元。", "gbk"),
        ("離線模式已經上線，專業版每個月四十九元，我們的產品可以在火車上使用。", "big5"),
        ("オフラインモードが使えるようになりました。価格は月額です。", "cp932"),
        ("Приложение работает без интернета и стоит недорого.", "cp1251"),
    ],
)
def test_usual_encodings_are_recognised(text, encodings):
    for encoding in encodings.split():
        assert lines("a.txt", f"{text}\r\n".encode(encoding)) == [text], encoding


def test_wrapped_text_is_joined_but_separate_facts_are_not():
    text = (
        "Acme Notes is a notebook for people who travel. It was made in\n"
        "Lisbon by four friends who kept losing their work in tunnels.\n"
        "They still run it.\n\n"
        "Works offline on every phone and laptop that is sold today\nFounded in 2019\n"
        "Price: $49\n\n"
        "• Syncs in seconds, even on the slowest of connections that\n  trains offer\n2) No ads\n"
        "-5 °C is its limit"
    )
    assert lines("a.txt", text) == [
        "Acme Notes is a notebook for people who travel. It was made in Lisbon by four friends "
        "who kept losing their work in tunnels. They still run it.",
        "",
        "Works offline on every phone and laptop that is sold today",
        "Founded in 2019",
        "Price: $49",
        "",
        "Syncs in seconds, even on the slowest of connections that trains offer",
        "No ads",
        "-5 °C is its limit",
    ]


def test_chinese_is_unwrapped_without_spaces():
    first, second = "我们的笔记应用在没有网络的时候也可以正常使用并且会在", "恢复连接后自动同步。"
    assert lines("a.txt", f"{first}\n{second}") == [first + second]


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_markdown_loses_its_markup_and_keeps_its_links(name):
    text = (
        "### The **facts**\nSee [our plans](https://a.test/p_1) &amp;\nthe `app`. ![x](a.png)\n\n"
        "- [x] Costs ~~$59~~ $49\n  1. No ads\n\n<!-- draft -->\n\n"
        "| Topic | Claim |\n|---|---|\n| Price | $49 |\n"
    )
    assert lines(name, text) == [
        *["### The facts", "", "See our plans (https://a.test/p_1) & the app.", ""],
        *["- Costs $49", "- No ads", "", "Price: $49"],
    ]


PLANS = ["Plan: Pro; Price: 4,50; Note: Two lines", "Plan: Free; Price: 0"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Plan,Price,Note\r\nPro,"4,50","Two\r\nlines"\r\nFree,0,\r\n', PLANS),
        ("sep=;\nPlan;Price;Note\n;;\nPro;4,50;Two lines\n\nFree;0", PLANS),
        ("\tPlan\tPrice\tNote\n\tPro\t4,50\tTwo lines\n\tFree\t0\t", PLANS),
        ("Plans||\n\nPlan|Price|Note\nPro|4,50|Two lines\nFree|0|", ["# Plans", *PLANS]),
        ("```csv\nPlan,Price,Tax\n,$,(%)\nPro,49,5\n```", ["Plan: Pro; Price ($): 49; Tax (%): 5"]),
        ("Our,,Yearly\nplan,seats,fee\nPro,5,$9", ["Our plan: Pro; seats: 5; Yearly fee: $9"]),
        ("Has 12,000 users\nFast, and small", ["Has 12,000 users", "Fast, and small"]),
        ("Plan, Price, Seats\nPro, $49, 5", ["Plan: Pro; Price: $49; Seats: 5"]),
        ("Fact,Value\nPrice:,$49", ["Price: $49"]),
        ("Fact, Value\nPrice, $49", ["Price: $49"]),
        ("Name,Acme\nPrice,$49", ["Name: Acme", "Price: $49"]),
        ("Pro,$49,yearly\nFree,$0,never", ["Pro: $49; yearly", "Free: $0; never"]),
        (
            "Fact\nFast, and small\nHas 12,000 users\nNo",
            ["Fast, and small", "Has 12,000 users", "No"],
        ),
    ],
)
def test_a_table_gives_one_fact_a_row(text, expected):
    assert lines("a.csv", text) == expected


def test_content_outranks_the_name():
    assert lines("a.txt", "Price\t$49\r\nSeats\t5".encode("utf-16")) == ["Price: $49", "Seats: 5"]
    assert lines("a.docx", pdf([(11, 700, "No ads.")], password="")) == ["No ads."]


def test_a_pdfs_sentences_are_whole_across_lines_and_pages():
    first = [
        (18, 720, "About us"),
        (11, 690, "Acme Notes is a notebook that makes it easy for teams to"),
        (11, 676, "work offline."),
        (11, 648, "- No ads"),
        (11, 634, "- It syncs as soon as the train leaves a tunnel, in real-"),
        (9, 40, "Page 1 of 2"),
    ]
    assert lines("a.pdf", pdf(first, [(11, 720, "time if it can.")])) == [
        *["About us", "Acme Notes is a notebook that makes it easy for teams to work offline."],
        *["No ads", "It syncs as soon as the train leaves a tunnel, in real-time if it can."],
    ]


def test_word_is_read_in_order_with_changes_accepted():
    document = docx.Document()
    document.add_heading("Plans", 2)
    table = document.add_table(3, 3)
    rows = [["Plan", "Term", "Price"], ["Pro", "Month", "$5"], ["", "Year", "$49"]]
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    link = document.part.relate_to("https://a.test/", "hyperlink", is_external=True)
    changed = document.add_paragraph("Seats: ")
    for xml in [
        "<w:del {}><w:r><w:delText>3</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>5, see </w:t></w:r></w:ins>",
        f'<w:hyperlink {{}} r:id="{link}"><w:r><w:t>terms</w:t></w:r></w:hyperlink>',
        "<w:r {}><w:pict><w:txbxContent><w:p><w:r><w:t>In a box</w:t></w:r></w:p>"
        "</w:txbxContent></w:pict></w:r>",
    ]:
        changed._p.append(parse_xml(xml.format(nsdecls("w", "r"))))
    changed.add_run("hidden").font.hidden = True
    document.add_paragraph("No ads", "List Bullet")
    document.add_paragraph("No tracking", "List Number")
    document.save(file := io.BytesIO())
    assert lines("a.docx", file.getvalue()) == [
        *["## Plans", "", "Plan: Pro; Term: Month; Price: $5", "Plan: Pro; Term: Year; Price: $49"],
        *["", "Seats: 5, see terms (https://a.test/)", "", "In a box"],
        *["", "No ads", "No tracking"],
    ]


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_note_in_word_stays_with_the_claim_that_it_qualifies(kind):
    document, names = docx.Document(), nsdecls("w")
    notes = (
        f'<w:{kind}s {names}><w:{kind} w:id="2"><w:p><w:r><w:t> Over $50</w:t></w:r>'
        f"<w:r><w:rPr><w:strike/></w:rPr><w:t> or $40</w:t></w:r></w:p></w:{kind}></w:{kind}s>"
    )
    name, content_type = (
        PackURI(f"/word/{kind}s.xml"),
        getattr(CONTENT_TYPE, f"WML_{kind.upper()}S"),
    )
    part = Part(name, content_type, notes.encode(), document.part.package)
    document.part.relate_to(part, getattr(RELATIONSHIP_TYPE, f"{kind.upper()}S"))
    claim = document.add_paragraph("Shipping is free")
    claim._p.append(parse_xml(f'<w:r {names}><w:{kind}Reference w:id="2"/></w:r>'))
    claim.add_run(".")
    document.save(file := io.BytesIO())
    assert lines("a.docx", file.getvalue()) == ["Shipping is free (Over $50)."]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", lambda: b"", "is empty"),
        ("a.csv", lambda: b"\xef\xbb\xbf,,\r\n \r\n", "is empty"),
        ("a.txt", lambda: bytes(MAX_FILE_BYTES + 1), "larger than 10 MB"),
        ("a.txt", lambda: b"a" * (MAX_CHARACTERS + 1), "more than 200,000 characters"),
        ("a.txt", lambda: random.Random(1).randbytes(2000), "binary|known encoding"),
        ("a.md", lambda: b"*" * 1500 + b"a" + b"*" * 1500, "nested too deeply"),
        ("a.txt", lambda: b"{\\rtf1 Hello}", "Rich Text"),
        ("a.pdf", lambda: b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        ("a.csv", lambda: b'a,b\nc,"d\ne,f\n', "row 2 that is never closed"),
        ("a.pdf", lambda: pdf([(11, 700, "Hi")], password="secret"), "password"),
        ("a.pdf", lambda: pdf([]), "scan"),
        ("a.pdf", lambda: pdf([(11, 700, "Hi")])[:200], "damaged"),
        ("a.doc", lambda: b"\xd0\xcf\x11\xe0" + bytes(500), "old Office format"),
        ("a.docx", lambda: archive("word/document.xml", bytes(30_000_001)), "unpacks to more"),
        ("a.docx", lambda: archive("word/document.xml", "<"), "damaged"),
        ("a.csv", lambda: archive("xl/workbook.xml", ""), "Excel"),
    ],
)
def test_a_refusal_names_the_file_the_cause_and_the_way_out(name, content, cause):
    with pytest.raises(Refused, match=rf"^{name} .*(?:{cause}).*\. Please "):
        read_document(name, content())
