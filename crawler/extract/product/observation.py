"""What one page of a shop's sample adds to the layout of its products."""

from crawler.extract.document import Document
from crawler.extract.layout.products import THEMED, VOTED, ProductObservation
from crawler.extract.layout.slots import path_of
from crawler.extract.layout.votes import Sighting
from crawler.extract.page import Page
from crawler.extract.product import ProductReader
from crawler.extract.product.amounts import amounts
from crawler.extract.product.landmarks import landmarks, parts
from crawler.extract.product.state import keys_of_price
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, key_of
from crawler.items import UNAVAILABLE

_ALL_SOURCES = ("name", "price", "rating")  # for the others, the sources that the page needed are enough


def observe_product(document: Document, page: Page) -> ProductObservation | None:
    """`page` is what the document was read as, with no layout."""
    if (product := page.product) is None:
        return ProductObservation(parts(document)) if page.kind == "listing" else None
    reader = document.shared(ProductReader)
    price = product.price or (document.card and document.card.price)
    return ProductObservation(
        sightings={name: _sightings(reader, name) for name in dict.fromkeys((*VOTED, *THEMED))},
        landmarks=landmarks(reader),
        heading=_heading(reader),
        data_prices=keys_of_price(document, price) if price else [],
        price=key_of(price) if price else None,
        currency=product.currency,
        can_be_bought=reader.area.can_be_bought,
        is_sold_out=product.availability in UNAVAILABLE,
    )


def _sightings(reader: ProductReader, name: str) -> list[Sighting]:
    winner = reader.decision(name).winner
    is_guessed = winner is None or winner.best.slot.source in ("page", "catalogue", "opengraph", "meta")
    every = name in _ALL_SOURCES or (is_guessed and name in ("description", "availability"))
    return [
        Sighting(each.slot, each.key, round(each.score, 2), _is_plain(reader, name, each))
        for each in reader.candidates(name, every=every)
        if each.value is not None and weights.ANOTHER_VARIANT not in each.signals
    ]


def _is_plain(reader: ProductReader, name: str, candidate: Candidate) -> bool:
    """For a price, that nothing says what else it is. Else, that it is the theme's if it is shared."""
    is_printed = candidate.slot.source == "page"
    match name:
        case "price":
            return any(each.slot == candidate.slot and each.is_plain for each in reader.once(amounts))
        case "description":
            return candidate.slot.source in ("page", "opengraph", "meta") and not candidate.is_weighed
        case "availability":  # a spare label, which a style sheet hides
            return is_printed and candidate.value in UNAVAILABLE and reader.area.can_be_bought
        case _:
            return bool(candidate.value)


def _heading(reader: ProductReader) -> str | None:
    heading = reader.document.view.heading
    path = path_of(heading, 2, reader.area.around_heading) if heading else None
    return path if path and len(reader.document.tree.css(path)) == 1 else None
