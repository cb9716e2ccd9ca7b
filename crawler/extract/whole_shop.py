"""Reads saved pages of one shop as a crawl does: with their cards, and the layout of a sample."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple
from zlib import crc32

from crawler.extract.addresses.url_parts import same_page
from crawler.extract.context import Card, Facts
from crawler.extract.document import Document
from crawler.extract.finish import finish_page
from crawler.extract.layout import SAMPLE_LISTINGS, SAMPLE_PRODUCTS, Observation, learn
from crawler.extract.listing import Listing
from crawler.extract.listing.promises import card_of
from crawler.extract.page import Page
from crawler.extract.product.frame import trim
from crawler.extract.whole_page import checked, observe, read

_MOST_TRIED = 100  # pages of unknown kind, in the search for a sample
_OBJECTS_IN_A_SAMPLE = 200_000


class _Saved(NamedTuple):
    html: str
    url: str
    expect: Literal["product"] | None

    def __hash__(self) -> int:
        return hash(self.url)  # the HTML is long

    def document(self, parsed: dict["_Saved", Document]) -> Document:
        """The sample's pages are parsed only once."""
        return parsed.pop(self) if self in parsed else Document(self.html, self.url, expect=self.expect)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """The sample's pages stay in memory, and Python's collector would scan them over and over."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_IN_A_SAMPLE)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def extract_shop(pages: Iterable[tuple[str, str, Literal["product"] | None]]) -> list[Page]:
    """A `Page` for each `(html, url, expect)`, in the order given. That order changes no value."""
    given = [_Saved(html, url, checked(expect)) for html, url, expect in pages]
    # The order of a hash spreads the sample over the shop, which that of the addresses would not.
    ordered = sorted(set(given), key=lambda each: (crc32(each.url.encode(errors="replace")), each[:2]))
    unknown = [each for each in ordered if not each.expect]
    parsed: dict[_Saved, Document] = {}
    layout = learn(_sample(unknown, [each for each in ordered if each.expect], parsed))
    cards: dict[str, Card] = {}
    found: dict[_Saved, Page] = {}
    facts: dict[_Saved, Facts] = {}

    def read_page(
        each: _Saved, card: Card | None = None, known: Mapping[str, str] | None = None
    ) -> dict[str, Card]:
        with each.document(parsed).knowing(layout=layout, card=card) as document:
            trim(document)
            document.facts = facts[each] = Facts(known)
            found[each] = read(document)
            return _cards(document, found[each])

    for each in unknown:
        cards = read_page(each) | cards
    led_to = {
        each: cards.get(same_page(each.url))
        for each in ordered
        if each.expect or found[each].kind != "listing"
    }
    for each, card in led_to.items():
        if each.expect or card:
            read_page(each, card)
    # One page may settle what another had to guess, such as which dollar is meant.
    settled = dict(sorted((fact for each in facts.values() for fact in each.settled.items()), reverse=True))
    for each in ordered:
        if any(settled.get(name, guess) != guess for name, guess in facts[each].assumed.items()):
            read_page(each, led_to.get(each), settled)
    return [finish_page(found[each]) for each in given]


def _sample(
    unknown: list[_Saved], products: list[_Saved], parsed: dict[_Saved, Document]
) -> list[Observation]:
    """A few listings, and then product pages, first those that the listings' cards lead to."""
    listings: list[Observation] = []
    cards: dict[str, Card] = {}
    for each in unknown[:_MOST_TRIED]:
        if len(listings) == SAMPLE_LISTINGS and len(products) >= SAMPLE_PRODUCTS:
            break
        document = parsed[each] = Document(each.html, each.url)
        page = document.shared(read)
        if page.product:
            products = [*products, each]
        elif page.kind == "listing" and len(listings) < SAMPLE_LISTINGS:
            listings.append(observe(document))
            cards = _cards(document, page) | cards
    observations = listings
    for each in sorted(products, key=lambda each: same_page(each.url) not in cards)[:SAMPLE_PRODUCTS]:
        parsed[each] = each.document(parsed).knowing(card=cards.get(same_page(each.url)))
        trim(parsed[each], is_in_the_sample=True)
        observations.append(observe(parsed[each]))
    return observations


def _cards(document: Document, page: Page) -> dict[str, Card]:
    blocks = document.shared(Listing).cards if page.kind == "listing" else []
    return {same_page(block.url): card_of(document, block) for block in blocks}
