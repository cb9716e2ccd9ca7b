"""What one page of a shop's sample adds to the layout of its listings."""

from crawler.extract.document import Document
from crawler.extract.layout.listings import ListingObservation
from crawler.extract.listing import Listing
from crawler.extract.page import Page


def observe_listing(document: Document, page: Page) -> ListingObservation | None:
    """`page` is what the document was read as, with no layout."""
    listing = document.shared(Listing)
    # What stands under a search that found nothing may be the same suggestions each time.
    if page.product or page.obstacle or listing.found_nothing:
        return None
    grids: dict[str, frozenset[str]] = {}
    for grid in listing.grids:
        if grid.of_products and not (grid.title and grid.recommends):
            grids[grid.slot] = grids.get(grid.slot, frozenset()) | {card.url for card in grid.cards}
    chosen = frozenset(grid.slot for grid in listing.grids if grid.cards[0] in listing.cards)
    return ListingObservation(grids, chosen) if grids else None
