"""What one page of a shop's sample adds to the layout of its products."""

from crawler.extract.document import Document
from crawler.extract.layout.products import ProductObservation
from crawler.extract.page import Page


def observe_product(document: Document, page: Page) -> ProductObservation | None:
    """`page` is what the document was read as, with no layout."""
    return ProductObservation() if page.product else None
