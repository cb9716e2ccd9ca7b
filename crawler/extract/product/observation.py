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

_ALL_SOURCES = ("name", "rating")  # for the others, the sources that the page needed are enough
_MANY_REVIEWS = 5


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
        frame=document.frame,
        can_be_bought=reader.area.can_be_bought,
        is_sold_out=product.availability in UNAVAILABLE,
    )


def _sightings(reader: ProductReader, name: str) -> list[Sighting]:
    winner = reader.decision(name).winner
    if name == "price":
        return _price_sightings(reader)
    is_guessed = winner is None or winner.best.slot.source in ("page", "catalogue", "opengraph", "meta")
    every = name in _ALL_SOURCES or (is_guessed and name in ("description", "availability"))
    return [
        Sighting(each.slot, each.key, round(each.score, 2), _may_belong_to_the_theme(reader, name, each))
        for each in reader.candidates(name, every=every)
        if each.value is not None
    ]


def _price_sightings(reader: ProductReader) -> list[Sighting]:
    """None where the price came from words or a menu, which no slot can be held against."""
    printed = {each.slot: each for each in reader.shared(amounts)}
    found = [
        each for each in reader.candidates("price", every=True) if weights.ANOTHER_VARIANT not in each.signals
    ]
    placed = [each for each in found if each.slot.source != "page" or each.slot in printed]
    winner = reader.decision("price").winner
    return [
        Sighting(
            each.slot, each.key, round(each.score, 2), each.slot in printed and printed[each.slot].is_plain
        )
        for each in (placed if winner is None or any(each is winner.best for each in placed) else ())
        if each.value
    ]


def _may_belong_to_the_theme(reader: ProductReader, name: str, candidate: Candidate) -> bool:
    """Whether a value would be the theme's, if other products had it too."""
    is_printed = candidate.slot.source == "page"
    match name:
        case "description":
            return candidate.slot.source in ("page", "opengraph", "meta") and not candidate.is_weighed
        case "availability":  # a spare label, which a style sheet hides
            return is_printed and candidate.value in UNAVAILABLE and reader.area.can_be_bought
        case "rating":  # stars that a script is to fill: no one has given them, or too many for a full five
            count = reader.value("review_count")
            return is_printed and (not count or (candidate.value == 5 and count >= _MANY_REVIEWS))
        case "review_count":
            return bool(candidate.value >= _MANY_REVIEWS)
        case _:
            return True


def _heading(reader: ProductReader) -> str | None:
    heading = reader.document.view.heading
    path = path_of(heading, 2, reader.area.around_heading) if heading else None
    return path if path and len(reader.document.tree.css(path)) == 1 else None
