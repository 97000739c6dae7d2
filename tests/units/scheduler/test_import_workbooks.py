"""The same calendar as Excel 97 and LibreOffice save it."""

import io
import zipfile
from datetime import date, time

import openpyxl
import pytest
import xlwt

from copydesk.documents.grids import read_grids
from copydesk.documents.refusals import Unreadable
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


def cell(*lines, kind='"string"', rows=1):
    text = "".join(f"<text:p>{line}</text:p>" for line in lines)
    span = f' table:number-rows-spanned="{rows}"' * (rows > 1)
    return f"<table:table-cell office:value-type={kind}{span}>{text}</table:table-cell>"


def row(*cells, times=1):
    repeated = f'table:number-rows-repeated="{times}"'
    return f"<table:table-row {repeated}>{''.join(cells)}</table:table-row>"


def empty(columns, kind="table-cell"):
    return f'<table:{kind} table:number-columns-repeated="{columns}"/>'


def covered(columns):
    return empty(columns, "covered-table-cell")


def ods():
    day = cell("4/5/27", kind='"date" office:date-value="2027-05-04"', rows=2)
    early, late = (cell(kind=f'"time" office:time-value="PT{at}M00S"') for at in ("09H30", "15H00"))
    return ods_of(
        Notes=[row(cell("Ask Ana"))],
        May=[
            row(empty(1024)),
            row(*map(cell, HEADER)),
            row(day, early, cell("X"), cell("Café 你好", "is <text:s/>open")),
            row(covered(1), late, cell("X"), cell("Tea")),
        ],
    )


def ods_of(**sheets):
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(rows)}</table:table>'
        for name, rows in sheets.items()
    )
    names = " ".join(f'xmlns:{name}="{OASIS}:{name}:1.0"' for name in ("office", "table", "text"))
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", f'<manifest xmlns="{OASIS}:manifest:1.0"/>')
        file.writestr(
            "content.xml",
            f"<office:document-content {names}><office:body><office:spreadsheet>"
            f"{tables}"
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


def test_merged_cells_read_the_same_in_ods_as_in_xlsx():
    header = row(empty(2), *map(cell, ["Date", "Network", "Text"]))
    in_ods = ods_of(
        Notes=[row(cell("Ask", rows=2), cell("Ana")), row(covered(1), cell("Bo"))],
        May=[
            row(empty(1024), times=3),
            f"<table:table-header-rows>{header}</table:table-header-rows>",
            row(empty(2), cell("4 May", rows=4), cell("X"), cell("Tea")),
            row(empty(2), covered(1), cell("Bluesky", rows=3), cell("Cake")),
            row(empty(2), covered(2), cell("Jam"), times=2),
            row(empty(4), cell("Undated")),
            row(empty(1024), times=1_000_000),
        ],
    )
    book, in_xlsx = openpyxl.Workbook(), io.BytesIO()
    rows = [
        ["Date", "Network", "Text"],
        ["4 May", "X", "Tea"],
        ["4 May", "Bluesky", "Cake"],
        *[["4 May", "Bluesky", "Jam"]] * 2,
        ["", "", "Undated"],
    ]
    for cells in [[]] * 3 + [[None, None, *cells] for cells in rows]:
        book.active.append(cells)
    book.active.merge_cells("C5:C8")
    book.active.merge_cells("D6:D8")
    book.save(in_xlsx)
    for data in in_ods, in_xlsx.getvalue():
        assert [line[:2] for line in read_grids(data)[-1].lines] == [*enumerate(rows, 4)]


def test_merged_text_counts_towards_the_size_limit_in_each_of_its_rows():
    rows = [row(cell("a" * 30_000, rows=10**12), cell("X")), row(covered(1), cell("X"), times=2100)]
    with pytest.raises(Unreadable, match="more than"):
        read_grids(ods_of(May=rows))
