import csv
import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.items import Gone
from crawler.watch.comparison import compare
from crawler.watch.comparison_files import write_comparison
from crawler.watch.lists import with_list_cells
from crawler.watch.matching import Codes, match_by_codes
from crawler.watch.prices import ShopPrice
from tests.store.samples import only
from tests.watch.samples import EAN, OTHER_EAN, UPC, address, sheet_rows, sold, variant


def table(store, job=None):
    """Each row's prices by shop, and what it was matched by."""
    return [
        ({each.shop.replace(".example", ""): each.price for each in product.prices}, product.matched_by)
        for product in compare(store, job).products
    ]


def test_products_match_by_gtin_then_brand_and_mpn_then_a_list_s_row(store, crawl, watch):
    watch(f"Our SKU,A,C\nK-1,{address('a', 'old')}?utm_source=x,{address('c')}\n")
    crawl(
        sold(
            "a", 20, gtin=UPC, brand="Lumière", mpn="LK-100", start_url=f"{address('a', 'old')}?utm_source=x"
        ),
        sold("b", 25, gtin=f"0{UPC}"),
        sold("c", 18, start_url=address("c")),
        sold("d", 22, brand="LUMIERE", mpn="lk 100"),
        sold("e", 9),  # the same name and nothing else
    )
    assert table(store) == [
        ({"a": 20, "b": 25, "c": 18, "d": 22}, "GTIN + brand and MPN + watch list"),
        ({"e": 9}, None),
    ]
    matched, alone = compare(store).products
    assert (matched.cheapest, matched.spread, matched.spread_percent) == (["c.example"], 7, Decimal("38.9"))
    assert (matched.cells, alone.cheapest, alone.spread) == ({"Our SKU": "K-1"}, [], None)


@only("sqlite")
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"brand": "Okuri", "mpn": "K1"}, {"brand": "Veldt", "mpn": "K1"}),
        ({"mpn": "K1"}, {"mpn": "K1"}),
        ({"brand": "Okuri", "mpn": "K1"}, {"brand": "Okuri", "mpn": "K1+"}),
        ({"brand": "Okuri", "mpn": "N/A"}, {"brand": "Okuri", "mpn": "n/a"}),
        ({"brand": "Okuri", "mpn": "K1", "gtin": EAN}, {"brand": "Okuri", "mpn": "K1", "gtin": OTHER_EAN}),
    ],
)
def test_a_doubt_is_no_match(store, crawl, one, other):
    crawl(sold("a", 1, **one), sold("b", 2, **other))
    assert table(store) == [({"a": 1}, None), ({"b": 2}, None)]


@only("sqlite")
def test_a_list_may_match_two_gtins_or_one_product_twice(store, crawl, watch):
    watch(f"SKU,A,B\nK-1,{address('a')},{address('b')}\nK-2,{address('a')},{address('c')}\n")
    crawl(sold("a", 1, gtin=EAN), sold("b", 2, gtin=UPC), sold("c", 3))
    assert table(store) == [({"a": 1, "b": 2}, "watch list"), ({"a": 1, "c": 3}, "watch list")]
    assert [row.notes() for row in compare(store).products] == [["the GTINs differ"], []]


@only("sqlite")
def test_only_what_can_be_bought_in_one_currency_is_compared(store, crawl):
    crawl(
        *(sold("a", 30, gtin=EAN), sold("b", 40, gtin=EAN), sold("c", 1, gtin=EAN, currency="GBP")),
        *(sold("d", 2, gtin=EAN, availability="OutOfStock"), sold("e", 3, gtin=EAN, currency=None)),
        *(sold("a", 5, "mug", gtin=UPC), sold("c", 4, "mug", gtin=UPC, currency="GBP")),
    )
    kettle, mug = compare(store).products
    assert (kettle.currency, kettle.cheapest, kettle.lowest, kettle.spread) == ("EUR", ["a.example"], 30, 10)
    assert kettle.notes() == [
        "c.example: in GBP, so not compared",
        "d.example: sold out",
        "e.example: in an unknown currency, so not compared",
    ]
    assert (mug.matched_by, mug.cheapest, mug.lowest, mug.spread) == ("GTIN", [], None, None)


@only("sqlite")
def test_variants_match_by_their_own_codes_or_by_the_address_that_a_list_has(store, crawl, watch):
    chosen = f"{address('c')}?variant=2L"
    sizes = [variant("1L", 40), variant("2L", 70)]
    watch(f"Our SKU,A,B,C\nK-2,{address('a')},{address('b')},{chosen}\n")
    crawl(
        sold("a", 41, offers=[variant("1L", 41, gtin=EAN), variant("2L", 79, gtin=OTHER_EAN)]),
        sold("b", 75, gtin=OTHER_EAN),
        sold("c", 70, "kettle?variant=2L", offers=sizes, start_url=chosen, variant="2L"),
    )
    assert table(store) == [
        ({"a": 79, "b": 75, "c": 70}, "GTIN + watch list"),
        ({"a": 41}, None),
    ]
    assert compare(store).products[0].stated("name") == "Kettle (2L)"
    _, offers = with_list_cells(store, "offers", (), store.rows("offers"), None)
    assert [row["Our SKU"] for row in offers if "c.example" in row["product_url"]] == [None, "K-2"]


@only("sqlite")
def test_a_row_says_which_prices_are_gone_unread_or_out_of_date(store, crawl, watch):
    watch(f"SKU,A,B,C,D\nK-1,{','.join(map(address, 'abcd'))}\n")
    crawl(sold("a", 10), sold("b", 11), sold("c", 12), sold("a", 5, "mug"))
    crawl(Gone(url=address("a")), sold("b", 11), Gone(url=address("a", "mug")), outcome="a page failed")
    (row,) = compare(store).products
    assert row.notes() == [
        "a.example: gone",
        "c.example: not seen since 2025-03-01 10:01 UTC",
        "d.example: no product was read",
    ]
    assert row.cheapest == ["b.example"]


def test_an_edited_or_renamed_list_replaces_the_old_cells(store, crawl, watch):
    def cells():
        names, rows = with_list_cells(store, "products", ["name"], store.rows("products"), None)
        return [{name: row[name] for name in names} for row in rows]

    crawl(sold("a", 1), sold("b", 2))
    watch(f"name,Our price,URL\nOld,5,{address('a')}\nDropped,6,{address('b')}\nTwin,5,{address('a')}\n")
    assert cells() == [
        {"name (list)": "Old; Twin", "Our price": "5"},
        {"name (list)": "Dropped", "Our price": "6"},
    ]
    watch(f"SKU,URL\nK-1,{address('a')}\n")
    assert cells() == [{"SKU": "K-1"}, {"SKU": None}]
    watch(f"SKU,URL\nK-9,{address('a')}\n", "next week.csv")
    assert cells() == [{"SKU": "K-9"}, {"SKU": None}]
    for name in ("watch.csv", "next week.csv"):
        watch(address("a"), name)
    assert cells() == [{}, {}]


@only("sqlite")
def test_jobs_are_compared_together_and_one_shop_in_two_currencies_is_two_columns(store, crawl):
    crawl(sold("a", 10, gtin=EAN), job="eu")
    crawl(sold("a", 9, gtin=EAN, currency="GBP"), sold("b", 8, gtin=EAN, currency="GBP"), job="uk")
    assert table(store) == [({"a": 10, "a (uk)": 9, "b": 8}, "GTIN")]
    assert table(store, "eu") == [({"a": 10}, None)]


@only("sqlite")
def test_every_format_has_a_price_column_for_each_shop_and_the_list_s_cells(store, crawl, watch, tmp_path):
    watch(f"Our SKU;Our price;A;B\n007;1.299,50 €;{address('a')};{address('b')}\n")
    crawl(sold("a", "20.50", name="=1+1"), sold("b", 25))
    for ending in ("csv", "jsonl", "parquet", "xlsx"):
        write_comparison(compare(store), tmp_path / f"prices.{ending}")
    (row,) = csv.DictReader((tmp_path / "prices.csv").read_text("utf-8-sig").splitlines())
    assert (row["Our SKU"], row["name"], Decimal(row["a.example"])) == ("007", "'=1+1", Decimal("20.5"))
    row = json.loads((tmp_path / "prices.jsonl").read_text())
    assert (row["b.example"], row["spread"], row["b.example url"]) == (25, 4.5, address("b"))
    (row,) = sheet_rows(tmp_path / "prices.xlsx", "Comparison")
    assert [row[name] for name in ("Our SKU", "Our price", "Cheapest")] == ["007", 1299.5, "A"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.tuples(
            st.sampled_from("abc"), st.sampled_from([None, EAN, UPC]), st.sampled_from([None, "K1", "K2"])
        ),
        max_size=8,
    )
)
def test_matches_part_the_prices_and_never_join_two_gtins_or_one_shop_twice(codes):
    prices = [
        ShopPrice(shop=shop, url=str(place), product_url=str(place), gtin=gtin, brand="Okuri", mpn=mpn)
        for place, (shop, gtin, mpn) in enumerate(codes)
    ]
    matches = match_by_codes(prices, Codes(prices))
    assert sum(len(match.prices) for match in set(matches.values())) == len(prices)
    for price, match in matches.items():
        assert price in match.prices
        assert len({each.shop for each in match.prices}) == len(match.prices)
        assert len({each.gtin for each in match.prices} - {None}) < 2
