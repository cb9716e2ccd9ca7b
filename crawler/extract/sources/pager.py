"""The pager of the reviews that a product page shows itself."""

from selectolax.lexbor import LexborNode

from crawler.extract.addresses.page_numbers import first_page, is_paged, page_number
from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.paging import next_by_address, next_url
from crawler.extract.paging.words import CURRENT_NAME, NUMBER
from crawler.extract.reviews.addresses import own_url
from crawler.extract.visible.zones import ancestors, names

_LONGEST_LABEL = 30


def pager_route(document: Document, sections: list[LexborNode]) -> Route | None:
    """Its next page, or its first if the product has opened on a later one, as WordPress does on the last."""
    for section in sections:
        if not section.css_first("a[href]"):
            continue
        numbered = _numbered_links(document, section)
        # Beside a link to page 1, a link to page 2 may as well lead back.
        onward = next_url(document, section) or (
            None if 1 in numbered else next_by_address(document, section)
        )
        following = own_url(document, onward)
        is_on_first = following == numbered.get(2) or (
            1 not in numbered and (page_number(following or "") or 0) <= 2
        )
        if following and is_on_first:
            return Route("html", following, continues=True)
        later = following or next((url for url in numbered.values() if is_paged(url)), None)
        if first := numbered.get(1) or (later and first_page(later)):
            return Route("html", first)
    return None


def rewound_route(document: Document) -> Route | None:
    """A card's link may carry its listing's `page=2`, which the shop takes for a page of reviews."""
    if (page_number(document.url) or 1) <= 1:
        return None
    canonical = own_url(document, document.canonical)
    url = first_page(canonical or document.url)
    return Route("html", url, is_guess=True) if url != document.url else None


def _is_current(link: LexborNode) -> bool:
    return any(
        "aria-current" in each.attrs or CURRENT_NAME.search(names(each)) for each in ancestors(link, 2)
    )


def _numbered_links(document: Document, section: LexborNode) -> dict[int, str]:
    numbered = {}
    for link in section.css("a[href]"):
        label = link.text(strip=True)
        number = NUMBER.fullmatch(label.lower()) if len(label) < _LONGEST_LABEL else None
        if number and not _is_current(link) and (url := own_url(document, link.attributes["href"])):
            numbered[int(number[1])] = url
    # A count of votes or of five-star reviews is a number too, but its address has no page in it.
    return numbered if any(map(is_paged, [document.url, *numbered.values()])) else {}
