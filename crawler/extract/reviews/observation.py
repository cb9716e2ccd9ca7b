"""What one page of a shop's sample adds to the layout of its reviews."""

from crawler.extract.document import Document
from crawler.extract.layout.reviews import ReviewObservation
from crawler.extract.page import Page


def observe_review(document: Document, page: Page) -> ReviewObservation | None:
    """`page` is what the document was read as, with no layout."""
    return ReviewObservation() if page.comments else None
