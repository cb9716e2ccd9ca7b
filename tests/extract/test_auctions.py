import pytest

from tests.extract.markup import jsonld, product


def priced(details, declared):
    offer = {"@type": "Offer", "price": declared, "priceCurrency": "USD"}
    return product(details, head=jsonld({"@type": "Product", "name": "Copper Kettle", "offers": offer}))


@pytest.mark.parametrize(
    "details",
    [
        "<p>Estimate $300</p><p>$200</p><p><b>2</b> bids</p><p>Starting price $150</p>",
        "<p>US $200.00 [1 bid]</p>",
        "<p>200,00 $ (12 Gebote)</p>",
    ],
)
def test_the_standing_bid_replaces_a_declared_opening_price(details):
    found = priced(details, 150)
    assert (found.price, found.sources["price"]) == (200, "page")


@pytest.mark.parametrize(
    "details",
    [
        "<p>$200</p><p>0 bids</p>",
        "<p>$90</p><p>2 bids</p><p>Buy it now: $150</p>",
        "<p>$150</p><p>£200</p><p>2 bids</p>",
        "<p>Estimate $200</p><p>So far there are 2 bids</p>",
        '<p>$150</p><div class="related"><p>$200</p><p>2 bids</p></div>',
    ],
)
def test_other_amounts_near_a_count_of_bids_leave_the_declared_price(details):
    assert priced(details, 150).price == 150
