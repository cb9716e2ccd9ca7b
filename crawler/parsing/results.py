"""Gathers, in the pool, all that a spider needs of a page that lists products."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from zlib import crc32

from crawler.extract import Document, Page
from crawler.extract.addresses import page_numbers, url_parts
from crawler.extract.addresses.paths import PRODUCT_PATH
from crawler.extract.context import Card
from crawler.extract.discovery.matching import address_matches, matches
from crawler.extract.discovery.navigation import Navigation
from crawler.extract.kinds.obstacles import find_obstacle
from crawler.extract.listing import Listing
from crawler.extract.listing.cards import CardBlock
from crawler.extract.listing.promises import card_kind, card_of, card_product, card_state
from crawler.extract.page import Kinship, Obstacle
from crawler.extract.paging.buttons import more_controls
from crawler.extract.paging.orders import in_another_order
from crawler.extract.visible import zones
from crawler.extract.visible.heading import heading_text
from crawler.parsing.reading import Entry, ListingDetails, Purpose, Quote


def read_results(document: Document, page: Page, purpose: Purpose) -> ListingDetails:
    listing = document.shared(Listing)
    blocks = {block.url: block for grid in listing.grids for block in grid.cards if block.priced}
    blocks |= {block.url: block for block in listing.cards if block.priced or block.url not in blocks}
    results = ListingDetails(
        entries=_entries(document, page.product_urls, blocks, purpose),
        is_search=listing.is_search,
        found_nothing=listing.found_nothing,
        has_next_button=bool(listing.cards and not page.next_url and more_controls(listing.surroundings)),
        says_error=purpose.kind == "listing" and find_obstacle(document) == Obstacle.ERROR,
        signature=_signature(document),
        other_order=in_another_order(document) if purpose.kind == "listing" and not page.next_url else None,
        last_page=_last_page(document) if page.next_url else 0,
    )
    if purpose.kind != "listing" and not (listing.is_search and purpose.kind == "start"):
        navigation = Navigation(document)
        priced = [url for url, block in blocks.items() if block.priced]
        results.categories = navigation.category_links([blocks[url] for url in priced])
        results.breadcrumb, results.is_home = navigation.breadcrumb, navigation.is_home
        results.language = navigation.language
        results.is_in_a_side_bar = all(
            grid.zone & zones.SIDE for grid in listing.grids if grid.priced
        ) and bool(priced)
        subcategories = {link.url for link in results.categories if link.kinship == Kinship.SUBCATEGORY}
        # Tiles that go on over several pages are likelier products that show no price.
        are_tiles_paged = page.next_url and not any(url in priced for url in results.entries)
        if subcategories and not (results.is_home or are_tiles_paged):
            # A category of categories shows them as tiles, and may put other products forward below them.
            is_showcase = any(grid.is_showcase and grid.cards[0] in listing.cards for grid in listing.grids)
            is_showcase &= not page.next_url
            kept = (
                link
                for link in results.entries
                if not is_showcase and url_parts.plain_listing(link) not in subcategories
            )
            results.entries = {link: results.entries[link] for link in kept}
        beside = [url for url in priced if url not in results.entries]
        results.beside = list(_entries(document, beside, blocks, purpose).values())
        if not (page.product_urls or results.is_home):
            results.entries = _entries(document, navigation.product_links(priced), {}, purpose)
    return results


def _entries(
    document: Document, links: Sequence[str], blocks: dict[str, CardBlock], purpose: Purpose
) -> dict[str, Entry]:
    links = [link for link in links if not url_parts.is_about_reviews(link)]
    plain = url_parts.without_context(links, document.url, purpose.ignored)
    sold_from = {_folder(link) for link in links if link in blocks and blocks[link].priced}
    times: Counter[str] = Counter()
    entries = {}
    for link, url in zip(links, plain, strict=True):
        block = blocks.get(link)
        card = card_of(document, block) if block else Card()
        key = f"{url_parts.segments(url)} {url_parts.product_part(url)} {card.name}"
        times[key] += 1
        entries[link] = Entry(
            url=url,
            key=f"{key} {times[key]}",
            card=card,
            state=card_state(document, block) if block else None,
            is_promised=_is_promised(link, block, sold_from),
            is_match=not purpose.words or _is_match(document, purpose.words, url, block),
            quote=_quote(document, block, url, purpose) if block and purpose.wants_quotes else None,
        )
    return entries


def _quote(document: Document, block: CardBlock, url: str, purpose: Purpose) -> Quote | None:
    if not (product := card_product(document, block)):
        return None
    product.url, product.fetched_at = url, purpose.fetched_at
    return Quote(product, card_kind(document, block, product))


def _is_promised(link: str, block: CardBlock | None, sold_from: Collection[str]) -> bool:
    """A card with no price may lead to an article or a category, unless it links as the priced ones do."""
    return bool(block and (block.priced or _folder(link) in sold_from or PRODUCT_PATH.search(link)))


def _is_match(document: Document, words: str, url: str, block: CardBlock | None) -> bool:
    shown = document.view.flow.text[slice(*block.span)] if block else ""
    return matches(words, shown) or address_matches(words, url)


def _folder(url: str) -> str:
    return f"{url_parts.segments(url)[:-1]} {sorted(url_parts.parameters(url))}"


def _signature(document: Document) -> int:
    """The same on every page of one listing: its heading, less any numbers."""
    heading = document.view.heading
    text = heading_text(heading) if heading else document.title
    return crc32(re.split(r"(?i)\W+(?:page|seite)\W*\d|\d", text)[0].strip().encode(errors="replace"))


def _last_page(document: Document) -> int:
    """The highest number that the pager links to."""
    numbered = (href for link, href in document.links if link.text(strip=True).isdecimal())
    urls = (url for href in numbered if (url := document.absolute(href)))
    own = (url for url in urls if page_numbers.same_run(url, document.url))
    return max((page_numbers.page_number(url) or 0 for url in own), default=0)
