"""Values that may be wrong, and changes that are only changes of reading."""

import csv
import json
from decimal import Decimal

from crawler.items import RulesUsed
from crawler.store.changes import Changes
from crawler.store.changes.text import change_rows, describe
from crawler.store.runs.report import Doubted
from tests.data.test_changes import OUT, crawl, found, item, sized
from tests.store.samples import URL, column, contents, only, product
from tests.support.site import product_page

__all__ = ["crawl"]

TWO_PRICES = {"price": "the page also prints 12.00"}


def lines(store, **options):
    return list(map(describe, Changes(store, "job", **options).of_products()))


def test_a_doubted_price_is_never_a_plain_fact(store, crawl):
    crawl(1, "a", "b")
    crawl(2, item("a", "8", doubts=TWO_PRICES), "b", item("c", doubts=TWO_PRICES | {"name": "cut"}))
    assert lines(store) == [
        "c  10.00  (doubtful: the page also prints 12.00)",
        "a  10.00 -> 8.00 (-20.0%)  (doubtful: the page also prints 12.00)",
    ]
    assert [row["doubt"] for row in change_rows(Changes(store, "job"))] == [TWO_PRICES["price"]] * 2
    assert store.report("job").doubts == [
        Doubted("price", 2, f"{URL}/a", TWO_PRICES["price"]),
        Doubted("name", 1, f"{URL}/c", "cut"),
    ]
    assert list(store.frame("products", "job")["doubts"])[:2] == [TWO_PRICES, {}]

    crawl(3, "a", "b", "c")
    assert lines(store) == [
        "a  8.00 -> 10.00 (+25.0%)  (doubtful: the earlier value: the page also prints 12.00)"
    ]
    assert store.report("job").doubts == []
    assert [row["doubts"] for row in store.rows("price_history")] == [{}, TWO_PRICES, {}, {}, {}]


def test_a_price_that_moves_tenfold_is_doubted_until_it_moves_back(store, crawl):
    doubt = "it moved tenfold or more, from 19.99"
    crawl(1, item("a", "19.99"), item("b", "20"), item("c", currency="EUR"), sized("d", "5", S=5, L=6))
    for run in (2, 2, 3):
        crawl(
            run,
            item("a", "1999"),
            item("b", "2.01"),
            item("c", "1600", currency="JPY"),
            sized("d", "5", S=5, L=60),
        )
        doubts = [{"price": doubt}, {}, {}, {"offers": "L: it moved tenfold or more, from 6.00"}]
        assert column(store, "products", "doubts") == column(store, "products", "doubts", "job") == doubts
    assert [bool(change.doubt) for change in Changes(store, "job", back=2).of_products()] == [
        True,
        False,
        False,
        True,
    ]
    crawl(4, item("a", "18"))
    assert column(store, "products", "doubts")[0] == {}
    assert lines(store)[0].endswith(f"(doubtful: the earlier value: {doubt})")


def test_a_change_of_rules_is_no_change_of_price_or_stock(store):
    def read(run, amount, stock="InStock", **rules):
        records = [product(run, name="a", price=Decimal(amount), availability=stock)]
        records += [RulesUsed(url=URL, digests=rules)] * bool(rules)
        store.write("job", run, [records])
        before = contents(store)
        store.write("job", run, [records])
        assert contents(store) == before
        store.end_run("job", run, "complete", "tea")
        return list(found(store))

    read(1, "1849")
    assert read(2, "21.99", OUT, price="x") == ["sold_out"]
    assert column(store, "products", "doubts") == [{}]
    assert read(3, "20", OUT, price="x", name="y") == ["repriced"]
    assert lines(store, back=2)[0] == "a  21.99 -> 20.00 (-9.0%)"
    assert read(4, "20", price="x", availability="z") == read(5, "18", OUT) == []


@only("sqlite")
def test_a_variant_that_gains_a_sku_is_the_same_variant(store, crawl):
    bare = sized("a", "5", S=5, L=6)
    for offer in bare["offers"]:
        offer.sku = None
    crawl(1, bare)
    crawl(2, sized("a", "5", S=5, L=7))
    assert lines(store) == ["a (L)  6.00 -> 7.00 (+16.7%)"]
    assert column(store, "offer_history", "variant") == ["a-L", "a-L", "a-S"]
    crawl(3, sized("a", "5", S=5, M=7))
    assert found(store) == {"new": ["a-M"], "sold_out": ["a-L"]}


def test_a_crawl_says_what_it_doubts_and_a_rule_settles_it_as_no_change(cli, open_site):
    site = open_site({})

    def crawl(price, **more):
        for number in (1, 2, 3):
            own = price if number == 1 else f"{number}.99"
            site.pages[f"/p/{number}"] = product_page(f"Kettle number {number}", own, f"<i>{number}.49</i>")
        urls = cli.folder / "urls.txt"
        urls.write_text("".join(f"{site.url}/p/{number}\n" for number in (1, 2, 3)))
        return cli.run("crawl", "shop", urls=urls, HTTPCACHE_ENABLED=False, **more).stdout

    assert "doubtful" not in crawl("1.99")
    summary = crawl("199.00")
    assert f"doubtful price: 1 product, such as\n    {site.url}/p/1 (it moved tenfold" in summary
    assert f"extract {site.url}/p/1` shows how it was read" in summary
    assert "(doubtful: it moved tenfold" in cli.run("changes").stdout
    cli.run("export", "products", "-o", "products.csv")
    with (cli.folder / "products.csv").open(encoding="utf-8-sig") as file:
        assert [list(json.loads(row["doubts"])) for row in csv.DictReader(file)] == [["price"], [], []]

    (cli.folder / "rules.toml").write_text('[product]\nprice = "i"\n')
    assert "doubtful" not in crawl("199.00", site="rules.toml")
    assert [str(row["price"]) for row in cli.rows("products")] == ["1.49", "2.49", "3.49"]
    assert "Repriced: 0" in cli.run("changes").stdout
