"""Every review of a product that one page holds."""

from typing import NamedTuple

from crawler.extract.document import Document
from crawler.extract.reviews.blocks import VisibleReviews
from crawler.extract.reviews.date_order import settle_date_order
from crawler.extract.reviews.embedded import jsonld_reviews, state_reviews
from crawler.extract.reviews.merge import merge
from crawler.extract.reviews.observation import without_the_themes
from crawler.items import Comment


class _Merged(NamedTuple):
    comments: list[Comment]
    visible: VisibleReviews
    shows_a_title: bool


def find_comments(document: Document, product_url: str) -> list[Comment]:
    """The reviews from the visible page, its JSON-LD and its scripts, each once."""
    return _settled(document.lasting(_on_the_page, product_url), document, product_url)


def with_embedded(
    visible: VisibleReviews, document: Document, product_url: str, language: str | None
) -> list[Comment]:
    return _settled(_merged(visible, document, product_url, language), document, product_url)


def _on_the_page(document: Document, product_url: str) -> _Merged:
    visible = VisibleReviews(document, product_url, document.language, expected=False)
    return _merged(visible, document, product_url, document.language)


def _merged(visible: VisibleReviews, document: Document, product_url: str, language: str | None) -> _Merged:
    lists = [
        *visible.lists,
        jsonld_reviews(document, product_url, language),
        *state_reviews(document, product_url, language),
    ]
    shows_a_title = any(comment.title for _, comment in visible.found)
    return _Merged(merge([each for each in lists if each]), visible, shows_a_title)


def _settled(merged: _Merged, document: Document, product_url: str) -> list[Comment]:
    """The reviews, in the light of what is known of the shop."""
    comments = without_the_themes(merged.comments, document)
    # Some shops give the product's name as the name of every review.
    titles = {each.title for each in comments}
    if (
        (len(comments) > 1 or not merged.shows_a_title)
        and len(titles - {None}) == 1
        and titles == {merged.visible.product_name}
    ):
        for comment in comments:
            comment.title = None
    settle_date_order(comments, document.facts, product_url)
    return comments
