"""Products, changes and the comparison, served from each kind of database, with no Redis."""

import csv
import io
from contextlib import closing

import openpyxl
import pytest

from crawler.store import open_store
from tests.monitor.shops import FORMULA, SHOP, write_all
from tests.monitor.staging import Dashboard
from tests.servers.databases import KINDS, running
from tests.servers.redis_server import free_port


@pytest.fixture(scope="module", params=KINDS)
def dashboard(request):
    with running(request.param) as server:
        url = server.fresh_url()
        with open_store(url) as store:
            write_all(store)
        with closing(Dashboard(STORE_URL=url, REDIS_URL=f"redis://127.0.0.1:{free_port()}")) as dashboard:
            yield dashboard


@pytest.fixture
def ask(dashboard):
    return lambda path, **query: dashboard.ask(f"api/{path}", params={"job": "watch"} | query)


def keys(rows):
    return [row["url"].removeprefix(SHOP) for row in rows]


def test_products_are_searched_filtered_and_sorted(ask):
    def found(**query):
        return keys(ask("products", **query).json()["products"])

    assert found(q="telephone ACME") == ["phone"]
    assert found(q="GROSSE") == ["kettle"]
    assert found(q="%") == ["fan"]
    assert found(q="' OR .*") == []
    assert found()[:3] == ["phone", "shirt", "lamp"]
    assert found(only="cheaper", since=2) == ["kettle", "phone", "shirt"]
    assert found(only="gone") == ["radio"]
    assert found(sort="cheapest", lowest=10, highest=44, only="in_stock") == ["kettle", "fan", "lamp"]
    assert found(sort="dearest", rows=2) == ["phone", "lamp"]
    assert found(sort="rating", rows=1) == ["kettle"]
    assert found(shop="rival.example") == []


def test_a_product_comes_with_its_own_job_s_prices_and_its_newest_reviews(ask):
    details = ask("product", url=SHOP + "phone", reviews=2).json()

    assert [float(row["price"]) for row in details["prices"]] == [200, 150]
    assert [row["body"][:5] for row in details["reviews"]] == ["Day 2", "Day 1"]
    assert details["reviews_stored"] == 3
    assert ask("product", url=SHOP + "phone", job="rival").status_code == 404


def test_changes_are_listed_by_kind_with_the_deepest_cut_first(ask):
    def listed(**query):
        sections = ask("changes", **query).json()["sections"]
        return {each["kind"]: keys(each["changes"]) for each in sections if each["count"]}

    assert listed() == {
        "repriced": ["phone", "shirt", "lamp"],
        "new": ["fan"],
        "unpriced": ["yacht"],
        "vanished": ["radio"],
    }
    assert listed(since=2, min_drop=20)["repriced"] == ["kettle", "phone"]
    assert listed(since="7d") == {}
    assert [row["reviews"] for row in ask("new-reviews", since=2).json()["products"]] == [2]


def test_the_comparison_sets_shops_side_by_side(ask):
    def cheapest(**query):
        products = ask("comparison", **query).json()["products"]
        return [price["shop"] for each in products for price in each["prices"] if price["is_cheapest"]]

    assert cheapest(sort="spread") == ["rival.example", "shop.example"]
    assert cheapest(q="telephone") == ["shop.example"]
    assert cheapest(scope="job") == []


@pytest.mark.parametrize("table", ["products", "changes", "comparison"])
def test_no_crawled_text_is_a_formula_in_a_download(ask, table):
    text = ask(f"download/{table}").content.decode("utf-8-sig")
    book = openpyxl.load_workbook(io.BytesIO(ask(f"download/{table}", format="xlsx").content))

    names = [row["name"] for row in csv.DictReader(io.StringIO(text))]
    assert f"'{FORMULA}" in names
    assert [cell.data_type for row in book.active for cell in row if cell.value == FORMULA] == ["s"]


def test_a_download_has_what_the_filters_leave(ask):
    text = ask("download/products", only="cheaper", q="acme", rows=1).content.decode("utf-8-sig")

    (row,) = csv.DictReader(io.StringIO(text))
    assert [float(row[name]) for name in ("old_price", "new_price", "percent")] == [200, 150, -25]


@pytest.mark.parametrize(
    "query",
    [{"sort": "up"}, {"only": "x"}, {"since": "0"}, {"lowest": "NaN"}, {"highest": "-1"}, {"format": "../x"}],
)
def test_a_bad_value_is_refused_by_name(ask, query):
    answer = ask("download/products", **query)

    assert answer.status_code == 400
    assert repr(*query.values()) in answer.text
