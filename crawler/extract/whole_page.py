"""Runs the readers that a page calls for, and decides what it is."""

from typing import Literal

from crawler.extract.document import Document
from crawler.extract.finish import finish_page
from crawler.extract.kinds.fit import fit_to_layout
from crawler.extract.kinds.kind import is_article, is_review_address, kind_of
from crawler.extract.kinds.obstacles import find_obstacle, says_gone
from crawler.extract.kinds.promise import kind_as_promised, names_agree
from crawler.extract.kinds.rendering import has_scripted_paging, is_shell
from crawler.extract.layout import Observation
from crawler.extract.listing import Listing
from crawler.extract.listing.observation import observe_listing
from crawler.extract.page import Obstacle, Page
from crawler.extract.paging import next_by_control, next_link, next_paged_link
from crawler.extract.paging.buttons import more_controls
from crawler.extract.product import ProductReader
from crawler.extract.product.frame import trim
from crawler.extract.product.observation import observe_product
from crawler.extract.reviews import find_comments
from crawler.extract.reviews.observation import observe_review
from crawler.extract.sources import review_routes

_A_FULL_PAGE = 4_000  # characters of prose
_A_FULL_GRID = 12


def extract(html: str, url: str, *, expect: Literal["product"] | None = None) -> Page:
    """Everything that a page holds, with finished records. `expect` says what it is known to be."""
    with Document(html, url, expect=checked(expect)) as document:
        trim(document)
        return finish_page(read(document))


def checked(expect: Literal["product"] | None) -> Literal["product"] | None:
    if expect not in (None, "product"):
        raise ValueError(f"expect must be 'product' or None, not {expect!r}")
    return expect


def observe(document: Document) -> Observation:
    """As `crawler.extract.layout.observe`."""
    if document.layout:
        document = document.knowing(card=document.card)
    page = document.shared(read)
    return Observation(
        document.url,
        observe_product(document, page),
        observe_listing(document, page),
        observe_review(document, page),
        dict(document.facts.settled),
    )


def read(document: Document) -> Page:
    """As `extract`, but long texts and dates are left for `finish`."""
    if document.refusal:
        return Page(obstacle=document.refusal)
    if document.layout:
        document.facts.usual = document.layout.facts
    listing, reader = document.shared(Listing), document.shared(ProductReader)
    fit = fit_to_layout(
        document, kind_as_promised(document, reader, listing) or kind_of(document, reader, listing)
    )
    page = Page(kind=fit.kind, fits_layout=fit.fits)
    if page.kind == "product":
        page.product, page.reasons = reader.product(), reader.reasons()
        page.has_unread_variants = not page.product.offers and reader.offers_a_choice
    elif page.kind == "listing" or not is_article(document):
        page.product_urls, page.total = listing.urls, listing.total

    is_product_alone = page.product and not is_review_address(document.url)
    page.next_url = document.lasting(next_paged_link if is_product_alone else next_link)
    if page.product_urls and not page.next_url:
        controls = more_controls(listing.surroundings)
        page.next_url = next_by_control(document, controls)
        is_all = page.total and page.total.ends_with(len(page.product_urls))
        page.needs_rendering = not (page.next_url or is_all) and has_scripted_paging(
            document, listing, controls
        )
    if _may_hold_reviews(document, page, listing):
        page.comments = find_comments(document, page.product.url if page.product else document.url)
        page.review_routes = document.lasting(review_routes)
    if page.comments and _is_review_page(document, page):
        page.kind, page.product_urls = "comments", []
    is_solid = page.kind == "comments" or (page.product and page.product.price is not None)
    if is_solid:
        return page
    page = _looked_at_again(document, page, reader, listing)
    is_explained = page.obstacle or page.is_gone or page.needs_rendering
    return (
        Page(obstacle=Obstacle.ERROR, fits_layout=False) if fit.is_a_stand_in and not is_explained else page
    )


def _may_hold_reviews(document: Document, page: Page, listing: Listing) -> bool:
    if page.product or is_review_address(document.url):
        return True
    if page.kind == "listing":
        return len(page.product_urls) < _A_FULL_GRID or listing.is_side_show
    return not is_article(document)


def _is_review_page(document: Document, page: Page) -> bool:
    if page.product and document.expect:
        return False
    if is_review_address(document.url):
        return True
    return page.kind == "other" and any(comment.rating for comment in page.comments)


def _looked_at_again(document: Document, page: Page, reader: ProductReader, listing: Listing) -> Page:
    """A page that gave nothing solid may be an obstacle, a notice that its product is gone, or a shell."""
    listed = bool(page.product_urls and (listing.declared_urls or listing.shows_products))
    on_sale = bool(page.product and (reader.nodes or reader.area.buy_buttons))
    if (
        not (reader.nodes or listing.is_search)
        and (page.product or document.card or document.expect == "product")
        and says_gone(document)
    ):
        return Page(is_gone=True)
    is_sold_out = page.product and page.product.availability == "OutOfStock"
    if is_sold_out or (page.kind != "listing" and document.view.prose > _A_FULL_PAGE):
        return page
    is_the_product = on_sale or (page.product and (page.fits_layout or names_agree(document)))
    obstacle = None if is_the_product or len(page.product_urls) > _A_FULL_GRID else find_obstacle(document)
    if obstacle == Obstacle.SOFT_404:
        # It may come with suggestions; but "product not found" is a fair answer to a search.
        stands = not (listing.is_search and (listed or listing.found_nothing))
    else:
        # Where a product was promised, any cards are only the theme's.
        stands = bool(obstacle) and (not listed or document.expect == "product")
    if stands:
        return Page(obstacle=obstacle)
    if not (listed or (page.kind == "listing" and listing.found_nothing)):
        expects_results = page.kind == "listing" and (not page.product_urls or listing.is_bare)
        page.needs_rendering = is_shell(document, expects_results=expects_results)
    if not (page.needs_rendering or on_sale or document.view.flow.text.strip() or page.product_urls):
        return Page(obstacle=Obstacle.BLANK)
    return page
