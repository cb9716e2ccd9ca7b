"""A shop's selectors as a rules file to correct. The crawler's own reading stands in for the examples."""

from collections.abc import Iterator, Sequence
from itertools import islice

from crawler.extract.finish import finish_all
from crawler.extract.rules.file import VERSION, shop_name
from crawler.extract.rules.reviews import ruled_comments
from crawler.extract.rules.selectors import Rule
from crawler.extract.rules.teaching import MOST_REVIEWS, Lesson
from crawler.extract.rules.teaching.choice import surest
from crawler.extract.rules.teaching.examples import Example
from crawler.extract.rules.teaching.places import Place, css_places
from crawler.extract.rules.teaching.repeats import (
    TALLEST_REVIEW,
    first_that,
    link_places,
    links_named,
    urls_at,
)
from crawler.extract.rules.teaching.search import holders
from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.extract.rules.teaching.writing import with_lessons

# Lists and tables, and the currency that comes with the price, stay with the general reader.
_PRODUCT_FIELDS = (
    *("name", "sku", "price", "list_price", "availability", "description"),
    *("brand", "rating", "review_count", "gtin", "mpn"),
)
_IDENTIFYING = ("name", "price", "sku")  # a page that these rules match is taken for a product's
_REVIEW_FIELDS = ("author", "rating", "title", "body", "published")

_HEADER = """\
# Selectors that give what the crawler reads by itself, on {pages}.
# Correct those that select the wrong thing, and give this file as `-a site=FILE`. Delete the others: a
# selector knows only the layouts that it was tried on.
version = {version}
"""
_SECTION = """
[shop."{shop}"]
on_miss = "guess"  # where a selector matches nothing, the crawler's own guess stands
"""


def draft(specimens: Sequence[Specimen]) -> str | None:
    """None if no selector holds on all the pages. A shop's search may have another host than its products."""
    pages = "one page" if len(specimens) == 1 else f"{len(specimens)} pages"
    text = header = _HEADER.format(pages=pages, version=VERSION)
    for shop in dict.fromkeys(shop_name(each.url) for each in specimens):
        own = [each for each in specimens if shop_name(each.url) == shop]
        found = (*_listing_places(own), *_product_places(own), *_review_places(own))
        if lessons := [Lesson(field, [place]) for field, place in found if place]:
            text = with_lessons(text + _SECTION.format(shop=shop), shop, lessons)
    return None if text == header else text


def _listing_places(specimens: Sequence[Specimen]) -> Iterator[tuple[Field, Place | None]]:
    listings = [each for each in specimens if each.page.kind == "listing"]
    products = {each: each.page.product_urls for each in listings}
    following = {each: [each.page.next_url] if each.page.next_url else [] for each in listings}
    yield Field("listing", "products"), _link_place(products)
    yield Field("listing", "next"), _link_place(following)


def _link_place(wanted: dict[Specimen, list[str]]) -> Place | None:
    """The link with the product's name is tried first, since a card may lack one to its reviews."""

    def holds(place: Place) -> bool:
        return place.weight > 0 and all(urls_at(place, page) == urls for page, urls in wanted.items())

    named = (link for page, urls in wanted.items() if urls for link in links_named(page, urls[0]))
    return next(filter(None, (first_that(holds, link_places(link)) for link in named)), None)


def _product_places(specimens: Sequence[Specimen]) -> Iterator[tuple[Field, Place | None]]:
    products = [each for each in specimens if each.page.product]
    others = [each for each in specimens if not each.page.product]
    for field in (Field("product", key) for key in _PRODUCT_FIELDS):
        yield field, surest(field, products, others if field.key in _IDENTIFYING else ())


def _review_places(specimens: Sequence[Specimen]) -> Iterator[tuple[Field, Place | None]]:
    # The page with most reviews goes first, since it refutes a selector soonest.
    pages = sorted(
        (each for each in specimens if each.page.kind != "listing"), key=lambda each: -len(each.page.comments)
    )
    body = next((each.body for page in pages[:1] for each in page.page.comments if each.body), None)
    texts = holders(Example(pages[0], Field("reviews", "body"), body))[:1] if body else []
    around = (each for text in texts for each in islice(text.iterancestors(), TALLEST_REVIEW))
    block = first_that(
        lambda place: bool(place.rule.select(pages[0].scope)) and _agree({"block": place.rule}, pages),
        (place for each in around for place in css_places(each) if place.weight > 0),
    )
    if block:
        yield Field("reviews", "block"), block
        reviews = [each for page in pages for each in page.reviews({"block": block.rule})][:MOST_REVIEWS]
        for field in (Field("reviews", key) for key in _REVIEW_FIELDS):
            if (place := surest(field, reviews)) and _agree(
                {"block": block.rule, field.key: place.rule}, pages
            ):
                yield field, place


def _agree(rules: dict[str, Rule], pages: Sequence[Specimen]) -> bool:
    """A page on which the block matches nothing is left to the general reader."""
    for page in (each for each in pages if rules["block"].select(each.scope)):
        wanted = page.page.comments
        ruled = ruled_comments(
            rules, page.scope, page.document, wanted[0].product_url if wanted else page.url, expected=False
        )
        for comment in ruled if wanted else ():
            comment.fetched_at = wanted[0].fetched_at
        if finish_all(ruled) != wanted:
            return False
    return True
