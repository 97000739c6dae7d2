"""The largest message, and the largest file of each kind, that Copydesk's limits allow."""

import csv
import io
import zipfile
from datetime import UTC, datetime, timedelta
from random import Random

import docx
import openpyxl
import xlwt
from PIL import Image

from benchmarks.speed.work import WORDS
from tests.photos import saved
from tests.units.copydesk.test_documents import pdf as pdf_of

MESSAGE, QUOTED, DOCUMENT, ROWS = 20_000, 40_000, 200_000, 10_000
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def lines(characters, seed=0):
    """Sentences with figures, which cost the checks most. No two are alike."""
    random, made = Random(seed), []
    while characters > 100:
        words = " ".join(random.choices(WORDS, k=8))
        made.append(f"The {words} costs ${random.randrange(10, 999)} in {len(made) + 2} shops.")
        characters -= len(made[-1]) + 2
    return made


def prose(characters, seed=0):
    return "\n".join(lines(characters, seed))


def chinese(characters):
    return "".join(f"第{n}款水杯保冷24小时，售价{n + 49}元。" for n in range(characters))[
        :characters
    ]


def markdown(characters):
    return "\n".join(
        f"- {line}" if n % 20 else f"\n## Part {n}\n" for n, line in enumerate(lines(characters))
    ).encode()


def word(characters):
    document = docx.Document()
    for line in lines(characters):
        document.add_paragraph(line)
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(characters):
    every = lines(characters)
    pages = [every[start : start + 50] for start in range(0, len(every), 50)]
    return pdf_of(*[[(10, 750 - 14 * n, line) for n, line in enumerate(page)] for page in pages])


def calendar(count, characters=900):
    """At 10,000 rows, this length makes a CSV file of nearly 10 MB."""
    first = datetime.now(UTC) + timedelta(days=30)
    rows = [["Date", "Time", "Network", "Text"]]
    for n in range(count - 1):
        at, text = first + timedelta(hours=n), " ".join(lines(characters + 100, seed=n))
        rows.append([f"{at:%Y-%m-%d}", f"{at:%H}:00", "LinkedIn", text])
    return rows


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue().encode()


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Posts")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell[:850])
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    names = " ".join(f'xmlns:{name}="{_OASIS}:{name}:1.0"' for name in ("office", "table", "text"))
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f'<manifest xmlns="{_OASIS}:manifest:1.0"/>')
        archive.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>"
            f'<table:table table:name="Posts">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def picture(kind, pixels):
    """It lies on its side, so Copydesk must draw it again."""
    side = int(pixels**0.5)
    image = Image.radial_gradient("L").resize((side, side)).convert("RGB")
    tags = Image.Exif()
    tags[0x0112] = 6
    return saved(image, kind, exif=tags)


def animation(frames):
    """At 1,000 frames it has nearly 300 megapixels."""
    still = Image.radial_gradient("L").resize((540, 540)).point(lambda shade: shade // 64 * 64)
    first, *rest = (still.point(lambda shade, n=n: shade + n % 60) for n in range(frames))
    return saved(first, "GIF", save_all=True, append_images=rest, duration=40)
