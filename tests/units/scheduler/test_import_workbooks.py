"""The same calendar as Excel 97 and LibreOffice save it."""

import io
import zipfile
from datetime import date, time

import pytest
import xlwt

from scheduler.files.parsing import looks_like_calendar
from tests.units.scheduler.test_importing import HEADER, read, utc

WORDS = "Café 你好\nis  open"
OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def xls():
    book, data = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("Notes").write(0, 0, "Ask Ana")
    sheet = book.add_sheet("May")
    for column, name in enumerate(HEADER):
        sheet.write(1, column, name)
    sheet.write_merge(2, 3, 0, 0, date(2027, 5, 4), xlwt.easyxf(num_format_str="D/M/YY"))
    for row, at, text in (2, time(9, 30), WORDS), (3, time(15), "Tea"):
        sheet.write(row, 1, at, xlwt.easyxf(num_format_str="h:mm"))
        sheet.write(row, 2, "X")
        sheet.write(row, 3, text)
    book.save(data)
    return data.getvalue()


def ods():
    def cell(*lines, kind='"string"'):
        text = "".join(f"<text:p>{line}</text:p>" for line in lines)
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    def table(name, *rows):
        cells = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{cells}</table:table>'

    day = cell("4/5/27", kind='"date" office:date-value="2027-05-04"')
    early, late = (cell(kind=f'"time" office:time-value="PT{at}M00S"') for at in ("09H30", "15H00"))
    may = table(
        "May",
        ['<table:table-cell table:number-columns-repeated="1024"/>'],
        map(cell, HEADER),
        [day, early, cell("X"), cell("Café 你好", "is <text:s/>open")],
        [day, late, cell("X"), cell("Tea")],
    )
    names = " ".join(f'xmlns:{name}="{OASIS}:{name}:1.0"' for name in ("office", "table", "text"))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", f'<manifest xmlns="{OASIS}:manifest:1.0"/>')
        file.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>"
            f"{table('Notes', [cell('Ask Ana')])}{may}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


@pytest.mark.parametrize("saved", [xls, ods])
def test_dates_times_and_words_come_from_the_sheet_that_is_a_calendar(saved):
    sheet = read(saved(), zone="UTC")
    assert [(row.number, row.text) for row in sheet.rows] == [(3, WORDS), (4, "Tea")]
    assert utc(sheet) == ["2027-05-04 09:30", "2027-05-04 15:00"]
    assert sheet.notes == ("Only the sheet “May” is read, not “Notes”.",)
    assert looks_like_calendar(saved(), f"plan.{saved.__name__}")
