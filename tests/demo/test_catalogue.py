from collections import Counter
from decimal import Decimal
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.demo import STYLES, Catalogue, Options
from crawler.errors import WrongUsage

BASE = "http://shop.test"


def contents(**options):
    catalogue = Catalogue(Options(products=6, **options))
    return list(catalogue.products(BASE)), list(catalogue.comments(BASE))


def test_the_seed_chooses_the_contents_and_the_style_does_not():
    assert contents(seed=2) != contents(seed=3)
    assert all(contents(style=style) == contents() for style in STYLES)


def test_the_default_shop_has_40_products_and_about_1000_reviews():
    catalogue = Catalogue(Options())
    assert catalogue.product_count == 40
    assert 900 < catalogue.comment_count < 1100


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(), st.integers(0, 5), st.integers(0, 40), st.integers(0, 3))
def test_totals_and_ratings_agree_with_the_reviews(seed, products, most, added):
    catalogue = Catalogue(Options(seed=seed, products=products, reviews=(0, most)))
    for _ in range(added if products else 0):
        catalogue.add_review(1, "Newcomer N.", 1, None, "No.")
    assert catalogue.comment_count == catalogue.declared_count == len(list(catalogue.comments(BASE)))
    for product in catalogue.products(BASE):
        stars = [comment.rating for comment in catalogue.comments(BASE, product.search_rank)]
        assert product.review_count == len(stars)
        assert product.rating == (round(mean(stars), 1) if stars else None)


def test_reviews_run_newest_first_and_no_two_share_author_and_day():
    comments = list(Catalogue(Options(reviews=(3000, 3000))).comments(BASE, 1))
    days = [comment.published for comment in comments]
    assert days == sorted(days, reverse=True)
    assert len({(comment.author, comment.published) for comment in comments}) == 3000


def test_every_product_has_two_people_who_wrote_only_great():
    _, comments = contents(reviews=(3, 3))
    short = Counter(comment.product_url for comment in comments if comment.body == "Great")
    assert list(short.values()) == [2] * 6


def test_a_cap_hides_reviews_that_are_still_declared():
    catalogue = Catalogue(Options(products=2, reviews=(137, 137), review_cap=100))
    assert (catalogue.comment_count, catalogue.declared_count) == (200, 274)
    assert catalogue.product(BASE, 1).review_count == 137
    assert len(list(catalogue.comments(BASE, 1))) == 100


def test_a_product_of_a_vast_shop_is_computed_without_the_others():
    product = Catalogue(Options(products=10**12)).product(BASE, 10**12)
    assert product.search_rank == 10**12


def test_the_third_result_on_page_two_has_rank_23():
    product = list(Catalogue(Options()).products(BASE))[22]
    assert (product.search_url, product.search_page, product.search_rank) == (f"{BASE}/search?q=phone", 2, 23)


def test_variants_are_distinct_and_the_first_carries_the_products_price():
    catalogue = Catalogue(Options(variants=15))
    catalogue.set_price(1, "2879.2")
    offers = catalogue.product(BASE, 1).offers
    assert len({offer.sku for offer in offers}) == len({offer.name for offer in offers}) == 15
    assert offers[0].price == min(offer.price for offer in offers) == Decimal("2879.2")


def test_changing_what_the_shop_does_not_have_is_an_error():
    catalogue = Catalogue(Options())
    with pytest.raises(LookupError, match="1 to 40"):
        catalogue.set_price(0, "1")
    with pytest.raises(ValueError, match="InStock"):
        catalogue.set_availability(1, "Gone")


@pytest.mark.parametrize(
    "wrong",
    [{"style": "x"}, {"page_size": 0}, {"reviews": (5, 1)}, {"fault_rate": 2}, {"latency": float("nan")}],
)
def test_an_option_out_of_range_is_named(wrong):
    with pytest.raises(WrongUsage, match=next(iter(wrong))):
        Options(**wrong)
