"""The reviews on a page, and the ways from it to more."""

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.reviews.comments import find_comments

__all__ = ["find_comments", "find_review_routes"]


def find_review_routes(document: Document) -> list[Route]:
    """Ways to the rest of a product page's reviews, best first. One is enough; the others are fallbacks."""
    # The sources read reviews with this package, so they cannot be imported before it.
    from crawler.extract.sources import review_routes

    return review_routes(document)
