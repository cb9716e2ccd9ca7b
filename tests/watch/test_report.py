from datetime import datetime
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from crawler.items import Comment
from crawler.store.export import xlsx
from crawler.watch import reviews
from crawler.watch.period import Period
from crawler.watch.report import write_report
from tests.store.samples import only
from tests.watch.samples import EAN, START, address, moment, sheet_rows, sold

FORMULAS = ["=1+1", "<r><t>x</t></r>", "{=SUM(A1)}", "https://x.example/", "007", "a\x07b"]


@pytest.fixture
def report(store, tmp_path):
    def report(since=START):
        path = tmp_path / "week.xlsx"
        return path, write_report(store, None, Period.read(store, store.jobs(), since, {}), path)

    return report


def review(body, day=1, shop="a"):
    return Comment(product_url=address(shop), body=body, rating=4.0, published=f"2025-01-{day:02}")


def summary(path):
    return [[cell for cell in row if cell is not None] for row in load_workbook(path)["Summary"].values]


def test_each_sheet_says_what_happened(crawl, watch, report):
    watch(f"Our SKU,Our price,URL\nK-1,19.90,{address('a')}\n")
    crawl(sold("a", 20, gtin=EAN), sold("b", 18, gtin=EAN), review("Fine"))
    crawl(sold("a", 15, gtin=EAN), outcome="a product page failed")
    crawl(sold("a", 20, gtin=EAN), sold("b", 18, gtin=EAN, availability="OutOfStock"))
    path, _ = report()
    book = load_workbook(path)
    assert book.sheetnames == ["Summary", "Changes", "Comparison", "Products", "Reviews"]
    assert all(sheet.freeze_panes and sheet.auto_filter.ref for sheet in book.worksheets[1:])
    assert [
        [row[name] for name in ("Change", "Was", "Now", "Our SKU")] for row in sheet_rows(path, "Changes")
    ] == [
        ["Price cut", 20, 15, "K-1"],
        ["Price rise", 15, 20, "K-1"],
        ["Sold out", "In stock", "Out of stock", None],
    ]
    assert ["2025-03-01 10:02 UTC: a product page failed"] in summary(path)
    assert ["a.example", 1, 0, 1, 1, 0, 0, 0, 0, moment(3).replace(tzinfo=None)] in summary(path)
    assert [(row["Price"], row["Our price"]) for row in sheet_rows(path, "Products")] == [
        (20, 19.9),
        (18, None),
    ]
    (row,) = sheet_rows(path, "Reviews")
    assert (row["Product"], row["Date"]) == ("Kettle", datetime.fromisoformat("2025-01-01"))
    assert report(moment(3))[1].changes == 2


@only("sqlite")
def test_crawled_text_stays_text(crawl, report):
    crawl(sold("a", 1, currency='"x'), *map(review, [*FORMULAS, "x" * 40_000]))
    path, written = report()
    sheet = load_workbook(path)["Reviews"]
    cells = [row[5] for row in sheet.iter_rows(min_row=2)]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert set(FORMULAS[:-1]) < {cell.value for cell in cells}
    assert written.notices == ["Texts that were too long for a cell, and are cut: 1."]


@only("sqlite")
def test_too_many_reviews_give_way_to_each_product_s_newest_and_it_is_said(crawl, report, monkeypatch):
    monkeypatch.setattr(reviews, "MOST_REVIEWS", 5)
    monkeypatch.setattr(xlsx, "ROWS_ON_A_SHEET", 3)
    crawl(
        sold("a", 1),
        sold("b", 1),
        *(review(f"Day {day}", day) for day in range(1, 10)),
        review("Only", shop="b"),
    )
    path, written = report()
    bodies = [row["Review"] for name in ("Reviews", "Reviews 2") for row in sheet_rows(path, name)]
    assert bodies == ["Day 9", "Day 8", "Day 7", "Day 6", "Only"]
    assert "5 of 10 reviews: the newest 4 of each product" in written.notices[0]
    assert written.notices in summary(path)


@only("sqlite")
def test_a_period_with_no_run_says_so(crawl, report):
    crawl(sold("a", 1), job="one")
    crawl(sold("a", 2), job="other")
    path, _ = report(moment(9))
    assert ["Nothing was crawled in this period, so all prices are older."] in summary(path)
    assert [row["Price"] for row in sheet_rows(path, "Products")] == [2]


@only("sqlite")
def test_the_workbook_shows_where_we_are_dearer_under_the_list_s_names_and_prints_legibly(
    crawl, watch, report
):
    notes = ",".join(f"Note {number}" for number in range(9))
    rows = [
        f"K-{path},{price},{address('a', path)},{address('b', path)}{',text' * 9}"
        for path, price in (("mug", 5), ("pan", 30))
    ]
    watch("\n".join([f"Our SKU,Our price,Kettle King URL,Heimwerk,{notes}", *rows]))
    crawl(
        sold("a", 8, "mug"),
        sold("b", 9, "mug"),
        sold("a", 20, "pan"),
        sold("b", 2, "pan", doubts={"price": "two prices"}),
    )
    path, _ = report()
    shown = ("Our SKU", "Position", "Gap %", "Kettle King", "Cheapest", "Notes")
    assert [[row[name] for name in shown] for row in sheet_rows(path, "Comparison")] == [
        ["K-pan", "dearer", 0.5, 20, "Kettle King", "Heimwerk: doubtful, so not compared (two prices)"],
        ["K-mug", "cheaper", -0.375, 8, "Kettle King", None],
    ]
    assert ["We are dearer on 1 of 2, equal on 0 and cheaper on 1."] in summary(path)
    assert ["Pan", 30, 20, 10, 0.5, "Kettle King"] in summary(path)
    assert [row["Doubt"] for row in sheet_rows(path, "Products")] == [None, None, None, "price: two prices"]
    assert sum(name.startswith("xl/charts/chart") for name in ZipFile(path).namelist()) == 1

    sheet = load_workbook(path)["Comparison"]
    king = [cell.value for cell in sheet[1]].index("Kettle King")
    assert [row[king].fill.fgColor.rgb for row in sheet[2:3]] == ["FFFBE3E1", "00000000"]  # red, and no green
    assert sheet.print_area.endswith("$J$3")  # up to the notes
    assert load_workbook(path)["Products"].page_setup.fitToWidth > 1
