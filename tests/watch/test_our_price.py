"""Where the user's own price stands, and which of a shop's prices a list's row is held against."""

import csv
from decimal import Decimal

import pytest

from crawler.errors import WrongUsage
from crawler.watch.amounts import typed_price
from crawler.watch.columns import Columns
from crawler.watch.comparison import compare
from crawler.watch.comparison_files import write_comparison
from tests.store.samples import only
from tests.watch.samples import EAN, OTHER_EAN, UPC, address, sold, variant

sqlite = only("sqlite")
IN_STORE = ["2001234567893", "0212345678909", "0412345678903", "20123451"]


def verdicts(store, our_price=None):
    """By each row's first cell."""
    return {
        next(iter(each.cells.values())): (each.position, each.gap, each.notes())
        for each in compare(store, None, our_price).products
        if each.cells
    }


def prices(product):
    return {each.shop[0]: each.price for each in product.prices}


@pytest.mark.parametrize(
    ("headings", "ours"),
    [
        (["Our cost", "RRP", "Our price", "Price"], "Our price"),
        (["EK-Preis", "VK brutto (€)"], "VK brutto (€)"),
        (["Prix d'achat", "Notre prix TTC"], "Notre prix TTC"),
        (["Cena zakupu", "Nasza cena [zł]"], "Nasza cena [zł]"),
        (["仕入価格", "自社価格"], "自社価格"),
        (["Min price", "Kettle King price", "price_EUR"], "price_EUR"),
        (["Cost price", "Competitor price", "Old price"], None),
        (["Price", "Price 2"], None),
    ],
)
def test_our_price_is_told_by_its_heading(headings, ours):
    assert Columns([dict.fromkeys(headings, "1")]).price == ours


@pytest.mark.parametrize(
    ("cell", "amount", "currency"),
    [
        *((each, "1299.5", None) for each in ("1299.5", "1.299,50", "1,299.50", "1 299,50", "'1299.50")),
        *((each, "39", "EUR") for each in ("39,- €", "€39", "eur 39.00", "39\xa0EUR")),
        ("CHF 1'299.–", "1299", "CHF"),
        ("１２９９．５", "1299.5", None),
        ("£.99", "0.99", "GBP"),
        ("39,90 zł", "39.9", "PLN"),
        *(
            (each, None, None)
            for each in ("n/a", "0", "-5", "(5)", "10-12", "2 for 5", "5%", "#REF!", "2 kg")
        ),
    ],
)
def test_amounts_are_read_as_people_type_them(cell, amount, currency):
    typed = typed_price(cell)
    read = (typed.beside(None), next(iter(typed.currencies), None)) if typed else (None, None)
    assert read == (amount and Decimal(amount), currency)


def test_the_worst_row_comes_first_and_none_is_dropped(store, crawl, watch, tmp_path):
    rows = {"cheap": "9", "equal": "10,00", "dear": "11 €", "worst": "15", "blank": "", "odd": "ask"}
    lines = [f"{sku};{price};;{address('a', sku)}" for sku, price in rows.items()]
    lines += [f"coded;12;{EAN};", f"unsold;5;{OTHER_EAN};", "rounded;5;4,00638E+12;", "named;5;;n/a"]
    watch("\n".join(["SKU;Our price;EAN;A", *lines]))
    crawl(*(sold("a", 10, sku) for sku in rows), sold("b", 10, gtin=EAN), sold("c", 11, gtin=EAN))
    assert list(verdicts(store).items()) == [
        ("worst", ("dearer", 5, [])),
        ("coded", ("dearer", 2, [])),
        ("dear", ("dearer", 1, [])),
        ("equal", ("equal", 0, [])),
        ("cheap", ("cheaper", -1, [])),
        ("blank", (None, None, ["we have no price"])),
        ("odd", (None, None, ["our price 'ask' is no amount"])),
        ("unsold", (None, None, ["no crawled product has its code"])),
        ("rounded", (None, None, ["4,00638E+12 was rounded by a spreadsheet; format its column as text"])),
        (
            "named",
            (None, None, ["it has no address, GTIN, or brand and MPN; `match` can propose an address"]),
        ),
    ]
    comparison = compare(store)
    assert (
        comparison.verdict
        == "We are dearer on 3 of 5, equal on 1 and cheaper on 1. 5 more could not be compared."
    )
    write_comparison(comparison, tmp_path / "prices.csv")
    worst, *others = csv.DictReader((tmp_path / "prices.csv").read_text("utf-8-sig").splitlines())
    assert [float(worst[name]) for name in ("lowest", "gap", "gap_percent")] == [10, 5, 50]
    assert (worst["cheapest"], worst["position"], len(others)) == ("a.example", "dearer", 9)


@sqlite
def test_sold_out_doubted_and_foreign_prices_decide_nothing(store, crawl, watch):
    urls = ",".join(map(address, "abcd"))
    watch(f"SKU,Our price,A,B,C,D\nK-1,20,{urls}\nK-2,20,,,{address('c', 'mug')},\nK-3,£20,{urls}\n")
    crawl(
        *(sold("a", 25), sold("b", 1, availability="OutOfStock"), sold("c", 2, currency="GBP")),
        *(sold("d", 3, doubts={"price": "the markup says 30"}), sold("c", 2, "mug", currency="GBP")),
    )
    found = verdicts(store)
    assert found["K-1"] == (
        "cheaper",
        -5,
        [
            "b.example: sold out",
            "c.example: in GBP, so not compared",
            "d.example: doubtful, so not compared (the markup says 30)",
        ],
    )
    assert found["K-2"] == (None, None, ["c.example: in GBP, so not compared"])
    assert found["K-3"][:2] == ("dearer", 18)


@sqlite
def test_a_rival_s_price_tells_thousands_from_decimals(store, crawl, watch):
    watch(f"SKU;Preis;A\nTV;1.299;{address('a', 'tv')}\nMug;4.125;{address('a', 'mug')}\n")
    crawl(sold("a", 1300, "tv"), sold("a", 4, "mug"))
    assert verdicts(store) == {"Mug": ("dearer", Decimal("0.125"), []), "TV": ("cheaper", -1, [])}


@sqlite
def test_two_likely_columns_are_named_and_an_option_chooses(store, crawl, watch):
    watch(f"SKU,Price net,Price gross,A\nK-1,9,11,{address('a')}\n")
    crawl(sold("a", 10))
    comparison = compare(store)
    assert (comparison.verdict, comparison.products[0].position) == (None, None)
    assert "could be 'Price net' or 'Price gross'" in comparison.sellers.notices[0]
    assert verdicts(store, "price GROSS") == {"K-1": ("dearer", 1, [])}
    with pytest.raises(WrongUsage, match="not 'Preis': 'SKU', 'Price net'"):
        compare(store, None, "Preis")


@sqlite
@pytest.mark.parametrize(
    ("heading", "option"), [("Our URL", None), ("Acme", "acme"), ("URL", "www.me.example")]
)
def test_our_own_shop_stands_in_for_the_price_and_is_no_rival(store, crawl, watch, heading, option):
    watch(f"SKU,{heading},A\nK-1,{address('me')},{address('a')}\n")
    crawl(sold("me", 8), sold("a", 10), sold("me", 7, "mug", gtin=EAN), sold("a", 5, "mug", gtin=EAN))
    mug, kettle = compare(store, None, option).products
    assert (kettle.position, kettle.gap, kettle.cheapest) == ("cheaper", -2, ["a.example"])
    assert (mug.position, mug.gap_percent) == ("dearer", 40)


@sqlite
def test_a_menu_gives_the_row_s_size_or_no_price_at_all(store, crawl, watch):
    large, menu = f"{address('a')}?size=l", address("b")
    rows = [f"K-1,,{large}", "K-2,Kettle (extra large),", "K-3,Kettle,", "K-4,Kettle Medium,"]
    watch("\n".join(["SKU,Name,A,B,Our price", *(f"{row},{menu},55" for row in rows)]))
    sizes = [variant("Small", 20), variant("Large", 60), variant("X-Large", 70)]
    chosen = {"offers": [variant("Small", 25), variant("Large", 50)], "start_url": large, "variant": "Large"}
    crawl(sold("a", 50, "kettle?size=l", **chosen), sold("b", 20, offers=sizes))
    assert verdicts(store) == {
        "K-1": ("dearer", 5, []),
        "K-2": ("cheaper", -15, []),
        "K-3": (
            None,
            None,
            ["b.example: its variants cost 20.00 to 70.00 EUR, and the row does not say which"],
        ),
        "K-4": (None, None, ["b.example: none of its variants is the row's"]),
    }
    assert [prices(each) for each in compare(store).products] == [
        {"a": 50, "b": 60},
        {"b": 70},
        *[{"b": None}] * 2,
    ]


@sqlite
def test_a_theme_s_gtin_and_an_in_store_barcode_match_nothing(store, crawl, watch):
    watch(f"SKU,EAN,URL\nK-1,{EAN},\nK-2,{IN_STORE[0]},\nK-3,,{address('c')}\n")
    crawl(
        *(sold("a", 1, name, gtin=EAN) for name in ("mug", "lamp")),
        *(sold("b", 30, gtin=EAN), sold("b", 25, "boxless", name="Kettle (no box)", gtin=EAN)),
        *(sold(shop, 1, code, gtin=code) for shop in "ab" for code in IN_STORE),
    )
    coded, in_store, *others = compare(store).products
    assert (prices(coded), prices(in_store)) == ({"b": 25}, {})
    assert "in-store" in in_store.notes()[0]
    assert not any(each.matched_by for each in others)


@sqlite
def test_a_row_s_codes_find_it_everywhere_and_check_its_addresses(store, crawl, watch):
    rows = [f"K-1,{int(UPC)},,,", "K-2,,Okuri,fk 17,", f"K-3,{EAN},,,{address('a', 'wrong')}"]
    watch("\n".join(["SKU,EAN,Marke,MPN,URL", *rows]))
    crawl(
        *(sold("a", 1, gtin=f"0{UPC}"), sold("b", 2, offers=[variant("S", 1), variant("L", 2, gtin=UPC)])),
        sold("a", 3, "mug", brand="OKURI", mpn="FK-17"),
        *(sold("a", 4, "wrong", gtin=OTHER_EAN), sold("b", 5, "wrong", gtin=OTHER_EAN)),
        sold("c", 6, gtin=EAN),
    )
    assert [(prices(each), each.matched_by, each.notes()) for each in compare(store).products[:3]] == [
        ({"a": 1, "b": 2}, "GTIN", []),
        ({"a": 3}, "brand and MPN", []),
        ({"a": 4, "c": 6}, "GTIN + watch list", [f"a.example: its page has another GTIN, {OTHER_EAN}"]),
    ]


@sqlite
def test_one_rival_is_the_cheapest(store, crawl, watch):
    watch(f"SKU,A\nK-1,{address('a')}\n")
    crawl(sold("a", 10))
    (row,) = compare(store).products
    assert (row.lowest, row.cheapest, row.spread) == (10, ["a.example"], None)


@sqlite
def test_a_row_that_gains_an_address_in_a_new_file_is_not_listed_twice(store, crawl, watch):
    watch(f"SKU,Name,A\nK-1,Kettle,\nK-2,Mug,{address('a', 'mug')}\nK-3,Lamp,\n")
    watch(f"SKU,Name,A\nK-1,Kettle,{address('a')}\nK-2,Mug,{address('a', 'mug')}\nK-3,Lamp,\n", "filled.csv")
    crawl(sold("a", 10), sold("a", 5, "mug"))
    assert [each.cells["SKU"] for each in compare(store).products] == ["K-1", "K-2", "K-3"]


@sqlite
def test_a_price_that_fell_tenfold_decides_nothing(store, crawl, watch):
    watch(f"SKU,Size,Our price,A,B\nK-1,L,50,{address('a')},{address('b')}\n")
    for price in ("60", "0.60"):
        crawl(sold("a", price), sold("b", 20, offers=[variant("S", 20), variant("L", price)]))
    ((position, _, notes),) = verdicts(store).values()
    assert (position, ["tenfold" in note for note in notes]) == (None, [True, True])
