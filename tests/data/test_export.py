import csv
import json
from datetime import UTC, datetime
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest

from crawler.errors import CannotRun, WrongUsage
from crawler.items import Link, Offer, WebPage
from crawler.store import StoreUnavailable
from crawler.store.export import FORMATS, check_target, export, xlsx
from crawler.store.tables import COMMENTS, READABLE
from tests.store.samples import URL, at, comment, only, product

PRICE = Decimal("2879.25")
HOSTILE = ["=1+1", " @SUM(A1)", "-2+3", "{=1+1}", "<r><t>x</t></r>", "https://a.example/", 'a,"b"\nc', "007"]


@pytest.fixture
def exported(store, tmp_path):
    phone = product(
        name="Café 手机",
        sku="007",
        price=PRICE,
        rating=4.5,
        review_count=8,
        images=[f"{URL}.jpg"],
        offers=[Offer(name="Red", price=PRICE)],
        extra={"tags": ["a"]},
    )
    reviews = [comment(body, review_id=str(n), verified=True) for n, body in enumerate(HOSTILE)]
    page = WebPage(url=URL, status=200, seconds=0.5, links=[Link(f"{URL}/a")], fetched_at=at(0))
    assert store.write("job", 1, [[phone, *reviews, page]]) == []
    store.write("other", 1, [[product(url=f"{URL}0")]])

    def exported(table, suffix):
        path = tmp_path / f"{table}{suffix}"
        export(READABLE[table], store.rows(table, "job"), path)
        return path

    return exported


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_jsonl(path):
    return [json.loads(line, parse_float=Decimal) for line in path.read_bytes().splitlines()]


def read_parquet(path):
    return pyarrow.parquet.read_table(path).to_pylist()


def read_xlsx(path):
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(path)]
    return [dict(zip(header, row, strict=True)) for header, *rows in sheets for row in rows]


READERS = {".csv": read_csv, ".jsonl": read_jsonl, ".parquet": read_parquet, ".xlsx": read_xlsx}


def test_every_table_of_a_job_reaches_every_format_with_its_types(exported, store):
    read = {}
    for name, table in READABLE.items():
        for suffix, reader in READERS.items():
            rows = read[name, suffix] = reader(exported(name, suffix))
            assert [tuple(row) for row in rows] == [table.public] * len(list(store.rows(name, "job"))) != []

    def values(suffix):
        (row,) = read["products", suffix]
        names = ("name", "sku", "price", "rating", "review_count", "brand", "fetched_at")
        return *(row[name] for name in names), read["comments", suffix][0]["verified"]

    moment = datetime(2025, 3, 1, 10, tzinfo=UTC)
    assert values(".csv") == ("Café 手机", "007", "2879.25", "4.5", "8", "", at(0), "true")
    assert values(".jsonl") == ("Café 手机", "007", PRICE, 4.5, 8, None, at(0), True)
    assert values(".parquet") == ("Café 手机", "007", PRICE, 4.5, 8, None, moment, True)
    assert values(".xlsx") == ("Café 手机", "007", 2879.25, 4.5, 8, None, moment.replace(tzinfo=None), True)
    assert read["products", ".jsonl"] == list(store.rows("products", "job"))
    assert read["products", ".parquet"][0]["offers"] == read["products", ".jsonl"][0]["offers"]


@only("sqlite")
def test_crawled_text_stays_text_in_a_spreadsheet(exported):
    sheet = openpyxl.load_workbook(exported("comments", ".xlsx")).active
    cells = [row[COMMENTS.public.index("body")] for row in sheet.iter_rows(min_row=2)]
    assert {(c.value, c.data_type, c.hyperlink) for c in cells} == {(body, "s", None) for body in HOSTILE}
    path = exported("comments", ".csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert {row["body"] for row in read_csv(path)} == {*(f"'{body}" for body in HOSTILE[:3]), *HOSTILE[3:]}


def rows_of(table, column, values):
    return [dict.fromkeys(table.public) | {column: value} for value in values]


def test_what_passes_excel_s_limits_goes_to_further_sheets_or_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_ON_A_SHEET", 2)
    path = tmp_path / "comments.xlsx"
    result = export(COMMENTS, rows_of(COMMENTS, "body", ["a", "b", "c", "😀" * 20_000]), path)
    assert openpyxl.load_workbook(path).sheetnames == ["comments", "comments 2"]
    assert [row["body"] for row in read_xlsx(path)] == ["a", "b", "c", "😀" * 16_383 + "…"]
    assert (result.rows, result.notice[-3:]) == (4, ": 1")


def test_a_price_is_never_rounded(tmp_path):
    table, long = READABLE["price_history"], "1.0000000000000000001"
    rows = rows_of(table, "price", [Decimal(long)])
    for suffix in (".csv", ".jsonl", ".xlsx"):
        export(table, rows, tmp_path / f"prices{suffix}")
        assert str(READERS[suffix](tmp_path / f"prices{suffix}")[0]["price"]) == long
    with pytest.raises(CannotRun, match="cannot hold a value of price"):
        export(table, rows, tmp_path / "prices.parquet")


@pytest.mark.parametrize("suffix", READERS)
def test_a_failed_export_leaves_the_earlier_file_and_an_empty_table_is_a_valid_one(tmp_path, suffix):
    def failing():
        yield from rows_of(COMMENTS, "body", ["a"])
        raise StoreUnavailable("gone")

    path = tmp_path / f"comments{suffix}"
    path.write_text("earlier")
    path.chmod(0o600)
    with pytest.raises(StoreUnavailable):
        export(COMMENTS, failing(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")
    export(COMMENTS, [], path)
    assert (READERS[suffix](path), path.stat().st_mode & 0o777) == ([], 0o600)


def test_a_target_that_cannot_be_right_is_refused(tmp_path):
    database = tmp_path / "shop.csv"
    database.touch()
    (tmp_path / "link.xlsx").symlink_to(database)
    (tmp_path / "folder.csv").mkdir()
    for name, cause in {
        "shop.csv": "the database itself",
        "link.xlsx": "the database itself",
        "folder.csv": "not a file",
        "shop.xls": ", ".join(FORMATS),
    }.items():
        with pytest.raises(WrongUsage, match=cause):
            check_target(tmp_path / name, str(database))
    with pytest.raises(CannotRun, match="No such file or directory"):
        export(COMMENTS, [], tmp_path / "absent" / "comments.csv")
