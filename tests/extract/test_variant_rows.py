"""Variants that are laid out as swatches, or as the lines of an order form."""

from decimal import Decimal

from crawler.extract import extract
from tests.extract.markup import SHOP, page, product

PRICE = '<p class="price">$20.00</p>'


def summary(found):
    return [(each.name, each.sku, each.price, each.availability) for each in found.offers]


def swatch(name, sku, price, stock="true"):
    return f'<li data-sku="{sku}" data-price="{price}" data-in-stock="{stock}">{name}</li>'


def line(sku, name, price, stock):
    return (
        f"<tr><td>{sku}</td><td>{name}</td><td class=price>${price}</td></tr>"
        f'<tr><td>{stock}</td><td><input name="quantity" value="1"></td></tr>'
    )


def test_swatches_are_variants_and_the_cheapest_on_sale_speaks_for_the_product():
    rows = swatch("Small", "KT-1", "20.00", "false") + swatch("Large", "KT-2", "26.50")
    found = product(f"{PRICE}<ul>{rows}</ul>")
    assert summary(found) == [
        ("Small", "KT-1", Decimal("20.00"), "OutOfStock"),
        ("Large", "KT-2", Decimal("26.50"), "InStock"),
    ]
    assert (found.price, found.availability) == (Decimal("26.50"), "InStock")


def test_a_swatch_may_count_in_cents():
    found = product(f"{PRICE}<ul>{swatch('Small', 'K-1', '2000')}{swatch('Large', 'K-2', '2650')}</ul>")
    assert [each.price for each in found.offers] == [Decimal("20.00"), Decimal("26.50")]


def test_extras_with_tick_boxes_are_no_variants():
    extras = "".join(
        swatch(f'<input type="checkbox"> {name}', name, price)
        for name, price in (("LID-1", "20.00"), ("MAT-2", "4.00"))
    )
    assert product(f"{PRICE}<ul>{extras}</ul>").offers == []


def test_one_sold_out_line_of_an_order_form_does_not_sell_out_the_product():
    lines = line("KT-1", "Small", "20.00", "Sold out") + line("KT-2", "Large", "26.50", "In stock")
    found = product(f"<table>{lines}</table>")
    assert summary(found) == [
        ("Small", "KT-1", Decimal("20.00"), "OutOfStock"),
        ("Large", "KT-2", Decimal("26.50"), "InStock"),
    ]
    assert found.availability == "InStock"


def test_a_range_of_prices_tells_of_variants_that_were_not_read():
    body = '<h1>Copper Kettle</h1><p class="price">$20.00 – $26.50</p><button>Add to cart</button>'
    assert extract(page(body), f"{SHOP}/copper-kettle").has_unread_variants
