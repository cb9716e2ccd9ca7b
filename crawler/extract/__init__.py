"""HTML in, records out. Nothing in this package touches the network, Redis or Scrapy."""

from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.listing import product_urls
from crawler.extract.page import Page
from crawler.extract.paging import next_url
from crawler.extract.product import find_product
from crawler.extract.reviews import find_comments, find_review_routes

__all__ = ["Document", "Page", "extract", "read"]


def extract(html: str, url: str) -> Page:
    """Everything that a page holds, with finished records."""
    page = read(Document(html, url))
    page.product = page.product and finish(page.product)
    page.comments = [finish(comment) for comment in page.comments]
    return page


def read(document: Document) -> Page:
    """As `extract`, but long texts and dates are left for `finish`."""
    page = Page(product=find_product(document), next_url=next_url(document))
    page.comments = find_comments(document, page.product.url if page.product else document.url)
    page.review_routes = find_review_routes(document)
    if page.product:
        page.kind = "product"
    elif urls := product_urls(document):
        page.kind, page.product_urls = "listing", urls
    elif page.comments:
        page.kind = "comments"
    return page
