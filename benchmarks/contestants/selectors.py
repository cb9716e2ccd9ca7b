"""The demo shop's selectors, for the peers that parse with parsel."""

from collections.abc import Iterator

from parsel import Selector

from benchmarks.contestants.records import Row, product_row

PRODUCT_LINKS = ".card__title a::attr(href)"
NEXT_PAGE = "head > link[rel=next]::attr(href)"


def product(page: Selector) -> Row:
    return product_row(page.css('head > script[type="application/ld+json"]::text').get())


def reviews(page: Selector, product_url: str) -> Iterator[Row]:
    for review in page.css("article.review"):
        yield {
            "product_url": product_url,
            "author": review.css("[itemprop=author] span::text").get(),
            "rating": float(review.css("[itemprop=ratingValue]::attr(content)").get()),
            "title": review.css("h3::text").get(),
            "body": review.css("[itemprop=reviewBody]::text").get(),
            "published": review.css("time::attr(datetime)").get(),
            "verified": bool(review.css("span.review__badge")) or None,
            "reply": review.css("div.review__reply p::text").get(),
        }
