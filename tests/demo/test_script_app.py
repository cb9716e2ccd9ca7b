import os
import shutil

import pytest
from parsel import Selector
from playwright.sync_api import sync_playwright

from crawler.demo import DemoShop, Options
from tests.demo.visitor import assert_shows_product, expected_reviews, get, shown_reviews


@pytest.fixture
def shop():
    options = Options(style="app", products=30, page_size=12, reviews=(25, 25), variants=2)
    with DemoShop(options) as shop:
        yield shop


@pytest.fixture
def tab():
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        yield browser.new_page()


def test_without_a_browser_the_pages_are_empty(shop):
    for url in (shop.url, shop.search_url, shop.product(1).url):
        assert Selector(get(url).text).xpath("normalize-space(//body)").get() == "This shop needs JavaScript."


def test_scrolling_and_load_more_show_exactly_the_known_contents(shop, tab):
    tab.goto(shop.search_url)
    for shown in (12, 24, 30):
        tab.wait_for_function(f"document.querySelectorAll('.card').length === {shown}")
        tab.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert tab.locator(".card__title").all_inner_texts() == [product.name for product in shop.products()]

    shop.add_review(3, body="<b>bold</b> & plain")
    tab.goto(shop.product(3).url)
    for shown in (20, 26):
        tab.get_by_text("Load more reviews").dispatch_event("click")
        tab.wait_for_function(f"document.querySelectorAll('.review').length === {shown}")
    page = Selector(tab.content())
    assert not page.css(".reviews__more")
    assert_shows_product(page, shop.product(3))
    assert shown_reviews(page) == expected_reviews(shop.comments(3))
