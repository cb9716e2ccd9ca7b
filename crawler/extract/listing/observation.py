"""What one page of a shop's sample adds to the layout of its listings."""

from crawler.extract.document import Document
from crawler.extract.layout.listings import ListingObservation
from crawler.extract.page import Page


def observe_listing(document: Document, page: Page) -> ListingObservation | None:
    """`page` is what the document was read as, with no layout."""
    return ListingObservation() if page.product_urls else None
