"""Which names `match` takes for one product. The products are made up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.watch.columns import ListedProduct
from crawler.watch.prices import ShopPrice
from crawler.watch.proposals import MOST_CANDIDATES, Wanted, propose

SAME = [
    ("Okuri Field Kettle 1.7 L, black", "OKURI Field Kettle 1700ml - Black"),
    ("Okuri Field 1,7 l schwarz", "Okuri Field Black 1.7L"),
    ("Veldt WH-1000XM4 Wireless Headphones", "Veldt WH1000XM4 Noise Cancelling Over-Ear Bluetooth"),
    ("Veldt Black Receiver - RXV663BK", "Veldt RX-V663 Home Theatre Receiver"),
    ('Lumière 55" Television QE55Q80', "Lumiere QE55Q80 TV, 139 cm"),
    ("Brio Sparkling Water 6 x 330ml", "Brio Sparkling Water 33 cl, pack of 6"),
    ("Norra Merino Sweater Extra Large", "Norra Sweater Merino XL"),
    ("Okuri Stir Fry Pan 28 cm", "Okuri Stirfry Pan 28cm"),
    ("Tandem Ledger Pro 2025 for Mac", "tandem ledger professional 2025 (mac)"),
    ("Tandem(R) Sketchbook Studio v5.0", "Tandem Sketchbook Studio 5"),
    ("Veldt Carrying Case - LCSCSL", "Veldt LCS-CSL Camera Case"),
    ("Чайник Okuri 1,7 л белый", "Okuri чайник белый 1700 мл"),
    ("オクリ 電気ケトル 1.2L ホワイト", "オクリ　電気ケトル　１．２Ｌ　ホワイト"),
]
OTHER = [
    ("Okuri Field Kettle K100 1.7 L", "Okuri Field Kettle K100 1 L"),
    ("Okuri Field Kettle K100 Red", "Okuri Field Kettle K100 Blue"),
    ("Okuri Wasserkocher K100 weiß", "Okuri Wasserkocher K100 schwarz"),
    ("Okuri Field Kettle Small", "Okuri Field Kettle Large"),
    ("Okuri Field Kettle K100", "Okuri Field Kettle K200"),
    ("Okuri Field Kettle K100", "Okuri Field Kettle K1000"),
    ("Okuri Field Kettle K100", "Okuri Field Kettle K100S"),
    ("Okuri Field Kettle K100", "Okuri Field Kettle Descaler"),
    ("Okuri Field Kettle K100", "Brio Field Kettle K100"),
    ("Okuri Field Kettle 1.7 L", "Brio Field Kettle 1.7 L"),
    ("Veldt WH-1000XM4 Headphones", "Veldt WH-1000XM5 Headphones"),
    ("Veldt WH-1000XM4 Headphones", "Veldt WH-1000XM4 Headphones, refurbished"),
    ("Veldt WH-1000XM4 Headphones", "Ear cushions for Veldt WH-1000XM4 Headphones"),
    ("Veldt WH-1000XM4 Headphones", "Veldt WH-1000XM4 Headphones Case"),
    ("Veldt Nova S21 128GB", "Veldt Nova S21 Ultra 128GB"),
    ("Veldt Nova S21 128GB", "Veldt Nova S21+ 128GB"),
    ("Veldt Nova S21 8GB 128GB", "Veldt Nova S21 8GB 256GB"),
    ("Veldt Nova 14 128GB", "Veldt Nova 15 128GB"),
    ("Veldt Ink PG-545 Black", "Veldt Ink PG-545XL Black"),
    ("Veldt Alkaline LR6-X200 Batteries 4 Pack", "Veldt Alkaline LR6-X200 Batteries 8 Pack"),
    ("Veldt Alkaline LR6-X200 Batteries", "Veldt Alkaline LR6-X200 Batteries, pack of 8"),
    ("Veldt Alkaline AA Batteries", "Veldt Alkaline AAA Batteries"),
    ("Brio Sparkling Water 330ml", "Brio Sparkling Water 24 x 330ml"),
    ("Brio Kaffeekapseln Lungo 10er Pack", "Brio Kaffeekapseln Lungo 50 Stück"),
    ("Brio Whey Protein Powder Drink Mix Vanilla 1 kg", "Brio Whey Protein Powder Drink Mix Banana 1 kg"),
    ("Norra Trail Shoe TR500 Men's", "Norra Trail Shoe TR500 Women's"),
    ("Norra Trail Shoe TR5000 Size 42", "Norra Trail Shoe TR5000 Size 43"),
    ("Norra Merino Sweater M", "Norra Merino Sweater L"),
    ("Norra Rug R-5500 120x170 cm", "Norra Rug R-5500 160 x 230 cm"),
    ("Tandem Ledger 2024", "Tandem Ledger 2025"),
    ("Castle Quest", "Castle Quest II"),
    ("Okuri Kettle Filter K1000 Olive", "Okuri Kettle K1000 Olive"),
    ("Brio Monitor 1080p 27 inch MX27A", "Brio Monitor 1080p 27 inch PL27Q"),
]


def shop(*names, **fields):
    return {
        name: [ShopPrice(shop="a.example", url=name, product_url=name, name=name, **fields)] for name in names
    }


def sure(rows, pages):
    """For each row, the name of its sure match."""
    products = [each if isinstance(each, ListedProduct) else ListedProduct(each) for each in rows]
    return [
        next((each.price.name for each in by_shop.get("a.example", ()) if each.is_sure), None)
        for by_shop in propose(list(map(Wanted, products)), pages)
    ]


@pytest.mark.parametrize(("ours", "theirs"), SAME)
def test_one_product_under_two_shops_names_is_sure(ours, theirs):
    assert sure([ours], shop(theirs)) == [theirs]
    assert sure([theirs], shop(ours)) == [ours]


@pytest.mark.parametrize(("ours", "theirs"), OTHER)
def test_a_near_relative_is_never_sure_even_when_it_is_the_only_candidate(ours, theirs):
    assert sure([ours], shop(theirs)) == sure([theirs], shop(ours)) == [None]
    assert sure([ours, theirs], shop(theirs, ours)) == [ours, theirs]


def test_a_product_that_fits_two_rows_or_has_a_twin_is_not_sure():
    assert sure(["Okuri K1000 Red", "Okuri K1000 Blue"], shop("Okuri K1000")) == [None, None]
    assert sure(["Okuri K1000"], shop("Okuri K1000 Red", "Okuri K1000 Blue")) == [None]
    assert sure(["Okuri K1000"] * 2, shop("Okuri K1000")) == ["Okuri K1000"] * 2


def test_a_shop_s_brand_and_codes_confirm_or_contradict_a_name():
    name, codes = "Field Kettle", {"brand": "Okuri", "mpn": "FK-1700", "gtin": "4006381333931"}
    rows = [
        ListedProduct(name),
        ListedProduct("Okuri kettle FK1700"),
        ListedProduct("Wasserkocher", typed_gtin="4006381333931"),
        ListedProduct(name, brand="Brio"),
        ListedProduct(name, mpn="FK-1200"),
        ListedProduct(name, typed_gtin="9520000000011"),
    ]
    assert [sure([row], shop(name, **codes)) for row in rows] == [[name]] * 3 + [[None]] * 3


WORDS = st.sampled_from(
    ["Okuri", "kettle", "K100", "K-200", "red", "1.7 L", "for", "6 x", "Pro", "-", "黒", "0,000g"]
)
NAMES = st.lists(WORDS | st.text(max_size=4), max_size=5).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(NAMES, max_size=4), st.lists(NAMES, max_size=6))
def test_only_the_first_of_a_few_candidates_is_ever_sure(rows, names):
    for by_shop in propose([Wanted(ListedProduct(each)) for each in rows], shop(*names)):
        for _, *others in by_shop.values():
            assert len(others) < MOST_CANDIDATES
            assert not any(each.is_sure for each in others)
