import json
import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from urllib.parse import urljoin

import pytest
import requests
from parsel import Selector

from crawler.demo import DemoShop, Options
from crawler.demo.language import ENGLISH, GERMAN
from crawler.urls import without_tracking
from tests.demo.ailing_shop import AilingShop
from tests.demo.visitor import assert_shows_product, expected_reviews, get, pages, shown_reviews, text


@pytest.fixture
def shop():
    with DemoShop(Options(reviews=(25, 25))) as shop:
        yield shop


def json_ld(url):
    return json.loads(Selector(get(url).text).css("script::text").get())


@pytest.mark.parametrize(("style", "language"), [("schema", ENGLISH), ("plain", ENGLISH), ("german", GERMAN)])
def test_following_the_links_shows_exactly_the_known_contents(style, language):
    options = Options(style=style, products=5, page_size=2, reviews=(6, 25), review_cap=15, variants=3)
    with DemoShop(options) as shop:
        links = [link for page in pages(shop.search_url) for link in page.css(".card__title a::attr(href)")]
        for link, product in zip(links, shop.products(), strict=True):
            page = Selector(get(shop.url + link.get()).text)
            assert_shows_product(page, product, language)
            expected = expected_reviews(shop.comments(product.search_rank), language)
            assert shown_reviews(page) == expected[:5]
            review_pages = pages(shop.url + page.css("#reviews > a::attr(href)").get())
            assert [review for page in review_pages for review in shown_reviews(page)] == expected


def test_json_ld_holds_the_product_and_only_its_five_newest_reviews(shop):
    product = shop.product(1)
    data = json_ld(product.url)
    assert (data["sku"], Decimal(data["offers"]["price"])) == (product.sku, product.price)
    assert data["aggregateRating"]["reviewCount"] == product.review_count > 5
    assert [review["reviewBody"] for review in data["review"]] == [c.body for c in shop.comments(1)][:5]
    assert get(f"{product.url}/reviews").text.count("schema.org/Review") == 10


@pytest.mark.parametrize("style", ["plain", "german", "app"])
def test_the_other_styles_have_no_structured_data(style):
    with DemoShop(Options(style=style)) as shop:
        html = "".join(get(shop.product(1).url + rest).text for rest in ("", "/reviews"))
    assert not [mark for mark in ("schema.org", "itemprop", "og:", "ld+json") if mark in html]


def test_german_has_its_own_notation():
    assert GERMAN.price(Decimal(1299)) == "1.299,00\xa0€"
    assert GERMAN.day(date(2025, 3, 3)) == "3. März 2025"


def test_every_link_leads_to_a_page_and_some_carry_tracking_or_a_fragment():
    with DemoShop(Options(products=3, reviews=(0, 12), padding=200)) as shop:
        seen, waiting = {shop.url + "/"}, [shop.url + "/"]
        while waiting:
            response = get(url := waiting.pop())
            assert response.status_code == 200, url
            links = Selector(response.text, type="html").xpath("//@href | //@src | //@action").getall()
            found = {urljoin(url, link) for link in links if not link.startswith("data:")}
            waiting += found - seen
            seen |= found
        assert {product.url for product in shop.products()} <= set(map(without_tracking, seen))
    assert any("utm_source" in url for url in seen)
    assert any("#reviews" in url for url in seen)


def test_robots_txt_leads_through_the_sitemaps_to_every_product():
    with DemoShop(Options(products=501, robots="User-agent: *\nCrawl-delay: 2")) as shop:
        robots = get(f"{shop.url}/robots.txt").text
        assert "Crawl-delay: 2\n" in robots
        sitemaps = Selector(get(robots.split("Sitemap: ")[1].strip()).text).re("<loc>(.*?)</loc>")
        urls = [url for sitemap in sitemaps for url in Selector(get(sitemap).text).re("<loc>(.*?)</loc>")]
        assert [url for url in urls if "/products/" in url] == [product.url for product in shop.products()]


def test_padding_adds_that_many_bytes_of_navigation(shop):
    with DemoShop(replace(shop.options, padding=30_000)) as padded:
        assert 30_000 <= len(get(padded.url).content) - len(get(shop.url).content) < 30_500


def test_what_does_not_exist_is_404(shop):
    paths = ["/x", "/products/x-1", "/products/x-41", "/search?page=3", "/search?page=0", "/search?page=x"]
    assert {path: get(shop.url + path).status_code for path in paths} == dict.fromkeys(paths, 404)


def test_a_page_is_304_until_it_changes(shop):
    url = shop.product(1).url
    known = {"If-None-Match": get(url).headers["ETag"]}
    assert get(url, headers=known).status_code == 304
    shop.set_price(1, "2879.2")
    shop.set_availability(1, "BackOrder")
    assert_shows_product(Selector(get(url, headers=known).text), shop.product(1))
    assert json_ld(url)["offers"]["price"] == "2879.2"


def test_a_new_review_shifts_the_pages(shop):
    url = f"{shop.product(1).url}/reviews"
    before = [shown_reviews(page) for page in pages(url)]
    shop.add_review(1, author="Late L.")
    after = [shown_reviews(page) for page in pages(url)]
    assert after[0][0][0] == "Late L."
    assert after[1][0] == before[0][-1]
    assert [review for page in after for review in page] == expected_reviews(shop.comments(1))


def test_markup_in_a_query_or_a_review_stays_text(shop):
    markup = '</script><b id="x">'
    shop.add_review(1, body=markup)
    assert json_ld(shop.product(1).url)["review"][0]["reviewBody"] == markup
    assert text(Selector(get(shop.product(1).url).text), ".review__body") == markup
    results = Selector(get(f"{shop.url}/search", params={"q": markup}).text)
    assert markup in text(results, "h1")
    assert not results.css("#x, .card")


def test_shops_with_one_seed_share_their_codes_and_differ_in_price():
    cheap, dear, bare = (
        DemoShop(Options(variants=2, **options)).product(1)
        for options in ({}, {"price_level": 110, "style": "german"}, {"codes": "none"})
    )
    assert [offer.gtin for offer in cheap.offers] == [offer.gtin for offer in dear.offers]
    assert len({offer.gtin for offer in cheap.offers}) == 2
    assert sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(cheap.gtin)) % 10 == 0
    assert dear.price == round(cheap.price * Decimal("1.1"), 2)
    assert (bare.gtin, bare.mpn) == (None, None)


def test_one_variant_changes_alone_and_has_an_address_of_its_own():
    with DemoShop(Options(variants=3)) as shop:
        before = shop.product(1)
        shop.set_price(1, "49.00", variant=2)
        shop.set_availability(1, "OutOfStock", variant=2)
        first, second, third = shop.product(1).offers
        assert [first, third] == before.offers[::2]
        page = Selector(get(second.url).text)
    assert (text(page, ".product .price__current"), text(page, ".stock")) == ("€49.00", "Out of stock")
    assert page.css("[selected]::attr(value)").get() == second.sku


def test_a_removed_product_leaves_every_list_until_it_is_restored(shop):
    path = shop.product(2).url.removeprefix(shop.url)
    shop.remove(2, 410)
    assert get(shop.url + path).status_code == 410
    lists = ("/", "/search", "/brands/quillon", "/sitemap-products-1.xml", "/products/norvale-field-1")
    assert not [each for each in lists if re.search(rf"{path}\b", get(shop.url + each).text)]
    assert [product.search_rank for product in shop.products()] == list(range(1, 40))
    shop.restore(2)
    assert get(shop.url + path).status_code == 200


def test_a_chosen_currency_is_kept_in_a_cookie(shop):
    cookies = get(f"{shop.search_url}&currency=GBP").cookies
    in_pounds = shop.in_currency("GBP").product(1)
    assert in_pounds.price < shop.product(1).price
    assert_shows_product(
        Selector(get(in_pounds.url, cookies=cookies).text), in_pounds, ENGLISH.with_sign("£")
    )
    assert_shows_product(Selector(get(in_pounds.url).text), shop.product(1))


def test_a_shop_comes_back_from_being_away_blank_or_stale(cleanup):
    shop = cleanup.enter_context(AilingShop())
    with shop.away(), pytest.raises(requests.ConnectionError):
        get(shop.url)
    with shop.blank():
        assert get(shop.url).text == ""
    with shop.notice():
        assert "<h1>Take it easy</h1>" in get(shop.url).text
    with shop.stale():
        old, new = (get(shop.product(1).url).text for _ in range(2))
        assert old != new == get(shop.product(1).url).text
    assert "<h1>" in get(shop.url).text
