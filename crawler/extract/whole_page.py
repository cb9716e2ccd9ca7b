"""Runs the readers that a page calls for, and decides what it is."""

from typing import Literal

from crawler.extract.document import Document
from crawler.extract.finish import finish, finish_all
from crawler.extract.kind import is_article, is_review_address, kind_of
from crawler.extract.listing import Listing
from crawler.extract.obstacles import SOFT_404, find_obstacle
from crawler.extract.page import Page
from crawler.extract.paging import next_by_control, next_link, next_paged_link
from crawler.extract.paging.buttons import more_controls
from crawler.extract.product import ProductReader
from crawler.extract.rendering import has_scripted_paging, is_shell
from crawler.extract.reviews import find_comments
from crawler.extract.sources import review_routes

_A_FULL_PAGE = 4_000  # characters of prose
_A_FULL_GRID = 12


def extract(html: str, url: str, *, expect: Literal["product"] | None = None) -> Page:
    """Everything that a page holds, with finished records. `expect` says what it is known to be."""
    if expect not in (None, "product"):
        raise ValueError(f"expect must be 'product' or None, not {expect!r}")
    page = read(Document(html, url), expect=expect)
    page.product = page.product and finish(page.product)
    page.comments = finish_all(page.comments)
    return page


def read(document: Document, *, expect: Literal["product"] | None = None) -> Page:
    """As `extract`, but long texts and dates are left for `finish`."""
    if document.refusal:
        return Page(obstacle=document.refusal)
    listing = Listing(document)
    reader = ProductReader(document)
    page = Page(kind=expect or kind_of(document, reader, listing))
    if page.kind == "product":
        page.product = reader.product()
    elif page.kind == "listing" or not is_article(document):
        page.product_urls = listing.urls
    page.next_url = next_paged_link(document) if page.product else next_link(document)
    if page.product_urls and not page.next_url:
        controls = more_controls(listing.surroundings)
        page.next_url = next_by_control(document, controls)
        page.needs_rendering = not page.next_url and has_scripted_paging(document, listing, controls)
    if _may_hold_reviews(document, page, listing):
        page.comments = find_comments(document, page.product.url if page.product else document.url)
        page.review_routes = review_routes(document)
    if page.comments and _is_review_page(document, page):
        page.kind, page.product_urls = "comments", []
    return _with_hindrances(document, page, reader, listing)


def _may_hold_reviews(document: Document, page: Page, listing: Listing) -> bool:
    if page.product or is_review_address(document.url):
        return True
    if page.kind == "listing":
        return len(page.product_urls) < _A_FULL_GRID or listing.is_side_show
    return not is_article(document)


def _is_review_page(document: Document, page: Page) -> bool:
    if is_review_address(document.url):
        return True
    return page.kind == "other" and any(comment.rating for comment in page.comments)


def _with_hindrances(document: Document, page: Page, reader: ProductReader, listing: Listing) -> Page:
    """Only a page that gave nothing solid can be an obstacle or a shell."""
    product = page.product
    if page.kind == "comments" or (product and (product.price or product.availability == "OutOfStock")):
        return page
    if page.kind != "listing" and document.view.prose > _A_FULL_PAGE:
        return page
    listed = bool(page.product_urls and (listing.declared_urls or listing.shows_products))
    on_sale = bool(product and (reader.nodes or reader.area.buy_buttons))
    obstacle = None if on_sale or len(page.product_urls) > _A_FULL_GRID else find_obstacle(document)
    if obstacle == SOFT_404:
        # It may come with suggestions; but "product not found" is a fair answer to a search.
        stands = not (listing.is_search and (listed or listing.found_nothing))
    else:
        stands = bool(obstacle) and not listed
    if stands:
        return Page(obstacle=obstacle)
    if not (listed or (page.kind == "listing" and listing.found_nothing)):
        page.needs_rendering = is_shell(
            document, expects_results=page.kind == "listing" and not page.product_urls
        )
    return page
