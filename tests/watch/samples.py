from datetime import UTC, datetime, timedelta
from decimal import Decimal

from openpyxl import load_workbook

from crawler.items import Offer, Product
from crawler.seeds.url_lists.batches import batches
from crawler.store.writer import stream

START = datetime(2025, 3, 1, 10, tzinfo=UTC)
EAN, OTHER_EAN, UPC = "4006381333931", "9520000000011", "036000291452"


def moment(minute):
    return START + timedelta(minutes=minute)


def address(shop, path="kettle"):
    return f"https://{shop}.example/{path}"


def sold(shop, price, path="kettle", **fields):
    usual = {"name": path.partition("?")[0].title(), "currency": "EUR", "availability": "InStock"}
    return Product(url=address(shop, path), price=price and Decimal(price), **usual | fields)


def variant(name, price, **fields):
    usual = {"sku": name, "currency": "EUR", "availability": "InStock"}
    return Offer(name=name, price=Decimal(price), **usual | fields)


def list_records(path):
    return [stream.decode(record) for _, record in batches(path, 2) if record]


def sheet_rows(path, name):
    header, *rows = load_workbook(path)[name].values
    return [dict(zip(header, row, strict=True)) for row in rows]
