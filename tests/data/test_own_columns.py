import csv
import json

import openpyxl

from crawler.store import open_store
from crawler.store.export import export
from crawler.store.queries.extra_columns import ExtraColumns
from crawler.store.tables import PRODUCTS
from tests.data.test_export import READERS
from tests.store.samples import URL, comment, product

FIRST = {"Delivery": "=1+1", "First_Seen": "May", "status": 3, "@new": True, "tags": ["a"], "kg": 2}
SECOND = {"Delivery": None, "tags": "b", "kg": 0.5}
HEADERS = ["@new", "Delivery", "First_Seen (extra)", "kg", "status", "tags"]


def fill(store):
    store.write("job", 1, [[product(name="Kettle", extra=FIRST), comment("Fine", author="Ann")]])
    store.write("job", 1, [[product(url=f"{URL}2", name="Pot\x1b", extra=SECOND)]])
    store.write("other", 1, [[product(url=f"{URL}3", extra={"theirs": "x"})]])


def test_each_key_is_a_typed_column_in_every_format_and_in_a_frame(store, tmp_path):
    fill(store)

    def added(suffix):
        path = tmp_path / f"products{suffix}"
        export(
            *store.extra_columns("products", "job").added_to(PRODUCTS, store.rows("products", "job")),
            path,
        )
        return [dict(list(row.items())[len(PRODUCTS.public) :]) for row in READERS[suffix](path)]

    rows = ([True, "=1+1", "May", 2, 3, '["a"]'], [None, None, None, 0.5, None, "b"])
    for suffix in (".jsonl", ".parquet", ".xlsx"):
        assert added(suffix) == [dict(zip(HEADERS, row, strict=True)) for row in rows]
    assert (added(".csv")[0]["Delivery"], added(".csv")[0]["'@new"]) == ("'=1+1", "true")
    frame = store.frame("products")
    assert list(frame.columns) == [*PRODUCTS.public, *HEADERS, "theirs"]
    assert (frame["kg"].sum(), frame["status"].dtype) == (2.5, "Int64")


def test_headers_stay_apart_and_only_the_commonest_keys_get_one():
    assert ExtraColumns([{"": 1, "a": 1, "A": 1, "a (extra)": 1}]).headers(["a"]) == [
        *("(extra)", "A (extra)", "a (extra) (extra)", "a (extra) (extra) (extra)")
    ]
    many = ExtraColumns([*({f"key {n}": n} for n in range(500)), {"usual": 1}, {"usual": 2}])
    assert len(many.types) == 200 and "usual" in many.types


def test_a_script_can_choose_columns_and_read_them_from_standard_output(cli):
    cli.environment["STORE_URL"] = str(cli.folder / "shop.db")
    with open_store(cli.environment["STORE_URL"]) as store:
        fill(store)
    chosen = ("export", "products", "-o", "-", "--job", "job", "--columns")

    lines = cli.run(*chosen, "delivery, name").stdout.splitlines()
    assert lines == ['{"Delivery":"=1+1","name":"Kettle"}', '{"Delivery":null,"name":"Pot\\u001b"}']
    rows = csv.reader(cli.run(*chosen, "kg,Delivery", "--format", "csv").stdout.splitlines())
    assert list(rows) == [["kg", "Delivery"], ["2", "'=1+1"], ["0.5", ""]]
    assert "no column 'nmae'; choose from url, name" in cli.run(*chosen, "nmae", status=2).cause

    written = json.loads(cli.run("export", "comments", "-o", "c.csv", "--columns", "body", "--json").stdout)
    assert (written["rows"], READERS[".csv"](cli.folder / "c.csv")) == (1, [{"body": "Fine"}])

    assert json.loads(cli.run("report", "-o", "week.xlsx", "--json").stdout)["products"] == 3
    header, kettle, *_ = openpyxl.load_workbook(cli.folder / "week.xlsx")["Products"].iter_rows()
    cells = {name.value: cell for name, cell in zip(header, kettle, strict=True)}
    assert (cells["Delivery"].value, cells["Delivery"].data_type, cells["@new"].value) == ("=1+1", "s", "yes")
