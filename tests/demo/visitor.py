"""A plain HTTP client and a reader that knows the demo shop's theme."""

from datetime import date
from urllib.parse import urljoin

import requests
from parsel import Selector

from crawler.demo.language import ENGLISH


def get(url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, **{"timeout": 10} | options)


def pages(url):
    """The page at `url` and those that its pager leads to."""
    while url:
        page = Selector(get(url).text)
        yield page
        link = page.css(".pagination__next::attr(href)").get()
        url = link and urljoin(url, link)


def text(node, css):
    return node.css(css).xpath("normalize-space()").get()


def shown_reviews(page):
    return [
        (
            text(review, ".review__author"),
            text(review, ".stars").count("★"),
            text(review, ".review__title"),
            text(review, ".review__body"),
            text(review, ".review__date"),
            bool(review.css(".review__badge")),
            text(review, ".review__reply p"),
        )
        for review in page.css(".review")
    ]


def expected_reviews(comments, language=ENGLISH):
    return [
        (
            comment.author,
            comment.rating,
            comment.title,
            comment.body,
            language.day(date.fromisoformat(comment.published)),
            bool(comment.verified),
            comment.reply,
        )
        for comment in comments
    ]


def assert_shows_product(page, product, language=ENGLISH):
    assert page.css("[rel=canonical]::attr(href)").get() == product.url
    assert text(page, "h1") == product.name
    assert text(page, ".product .price__current") == language.price(product.price)
    assert text(page, ".stock") == language.availability[product.availability]
    assert text(page, ".product__description") == product.description
    assert text(page, ".product .rating__value") == language.number(product.rating)
    assert text(page, ".product .rating__count").split()[0] == str(product.review_count)
    facts = [fact for fact in (product.brand, product.sku, product.gtin, product.mpn, product.seller) if fact]
    assert page.css(".breadcrumbs a::text").getall()[1:] == product.categories
    assert {text(row, "th"): text(row, "td") for row in page.css(".product__specs tr")} == product.specs
    assert text(page, ".product .price__old") == (product.list_price and language.price(product.list_price))
    assert page.css("dd::text").getall() == facts
    assert page.css("option::attr(value)").getall() == [offer.sku for offer in product.offers]
    assert [
        urljoin(product.url, src) for src in page.css(".product img::attr(src)").getall()
    ] == product.images
