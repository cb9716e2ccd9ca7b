"""The address of the next page."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.addresses import page_numbers
from crawler.extract.addresses.url_parts import changes_state, is_view, parameters, without
from crawler.extract.discovery.matching import searched_words
from crawler.extract.document import Document
from crawler.extract.paging import words
from crawler.extract.paging.buttons import control_url, more_controls
from crawler.extract.paging.numbers import numbered_next
from crawler.extract.visible.zones import ancestors, names
from crawler.extract.words import any_word, word_list

_MARKED = 'a:is([rel~="next" i], [class*="next" i], [id*="next" i], [class*="more" i]), [class*="next"] > a'
_SCRIPTED = ":is([data-url], [data-href]):is(a, button, li, span, div)"
_PAGING_HINT = re.compile(rf"age|[?&/]pg?[=\d]|start|offset|{any_word('urls.page')}|/\d{{1,3}}/?$")
_PAGE_MARKS = word_list("urls.page_marks")
_MAX_LINKS = 20_000
_MAX_CANDIDATES = 500
_LONGEST_LABEL = 60
_SHORT_LABEL = 20  # the link is all that its parent holds, so the parent's name is its own

# How plainly a link says that it leads on.
_SAYS_NEXT_PAGE = 5
_SAYS_NEXT = 3  # which may also mean the next product or article
_NAMED_NEXT = 2  # in its class, while its label says something else
_HINTS = 1  # an arrow, or "more"
# How much its address and surroundings are a pager's.
_NUMBERS_AGREE = 3
_HAS_A_PAGE_NUMBER = 2
_IN_A_PAGER = _SAME_LISTING = 1
_SKIPS_PAGES = -2
_IN_A_CAROUSEL = _SAME_PAGE_NUMBER = -3
_RULED_OUT = -9

_ENOUGH = 4  # "next" alone is not, but is with any other sign
_OVER_NUMBERS = 6  # to overrule a numbered pager that points elsewhere


def next_url(document: Document, within: LexborNode | None = None) -> str | None:
    """The page after this one. `within` confines the search to one section, such as the reviews."""
    return next_link(document, within) or next_by_control(document, more_controls(within or document.tree))


def next_link(document: Document, within: LexborNode | None = None) -> str | None:
    """As `next_url`, by plain links alone."""
    url = _best_link(document, _links(document, within), within or document.tree)
    return url or (None if within else _declared(document))


def next_by_address(document: Document, within: LexborNode | None = None) -> str | None:
    """A link to this very address, one page on. Among reviews that is enough, whatever its label says."""
    here = document.url
    number = (page_numbers.page_number(here) or 1) + 1
    for link, href in _links(document, within)[-_MAX_LINKS:]:
        url = _onward(document, href) if str(number) in href else None
        if url and page_numbers.page_number(url) == number and page_numbers.same_run(url, here):
            theirs, ours = (parameters(page_numbers.first_page(each)) for each in (url, here))
            if theirs == ours and _context(document, link, url, None) > 0:
                return url
    return None


def next_paged_link(document: Document) -> str | None:
    """As `next_link`, among addresses with a page number: enough on a product page, and much quicker."""
    hrefs = " ".join([href for _, href in document.links])
    marks = [mark for mark in _PAGE_MARKS if mark in hrefs]
    links = [pair for mark in marks for pair in document.links if mark in pair[1]]
    return _best_link(document, links, document.tree) if links else None


def _links(document: Document, within: LexborNode | None) -> list[tuple[LexborNode, str]]:
    """With the elements that a script makes links of, if their address may have a page's number."""
    links = document.links if within is None else [(a, a.attrs.get("href") or "") for a in within.css("a")]
    scripted = (
        (each, each.attrs.get("data-url") or each.attrs.get("data-href") or "")
        for each in (within or document.tree).css(_SCRIPTED)
    )
    return links + [(each, href) for each, href in scripted if _PAGING_HINT.search(href)]


def _best_link(
    document: Document, links: list[tuple[LexborNode, str]], root: LexborNode | LexborHTMLParser
) -> str | None:
    numbered, forward = [], []
    marked = {link.mem_id for link in root.css(_MARKED)}
    for link, href in links[-_MAX_LINKS:]:
        label = link.text(strip=True, separator=" ")
        if len(label) > _LONGEST_LABEL:
            continue
        label = label.strip().lower()
        if link.mem_id not in marked and not (_may_page(label) if label else _may_be_arrow(link, href)):
            continue
        if number := words.NUMBER.fullmatch(label):
            numbered.append((link, href, int(number[1])))
        elif (cue := _cue(document, link, label)) and (url := _onward(document, href)):
            forward.append((link, url, cue))
    if len(forward) == 1:  # the numbers could not overrule a plain enough link, and are slow to weigh
        link, url, cue = forward[0]
        if cue + _context(document, link, url, None) >= _OVER_NUMBERS:
            return url
    onward = [(link, url, number) for link, href, number in numbered if (url := _onward(document, href))]
    by_number = numbered_next(document, onward[:_MAX_CANDIDATES])
    scores = [
        (cue + _context(document, link, url, by_number), url) for link, url, cue in forward[:_MAX_CANDIDATES]
    ]
    score, url = max(scores, key=lambda pair: pair[0], default=(0, None))
    if score >= (_OVER_NUMBERS if by_number else _ENOUGH):
        return url
    return by_number


@lru_cache(maxsize=16_384)
def _may_page(label: str) -> bool:
    return len(label) <= 3 or bool(words.ANY_LABEL.fullmatch(label))


def _may_be_arrow(link: LexborNode, href: str) -> bool:
    return bool(_PAGING_HINT.search(href)) or "aria-label" in link.attrs


def _onward(document: Document, href: str | None) -> str | None:
    url = _with_the_search((document.absolute(href) or "").partition("#")[0], document.url)
    usable = document.is_on_site(url) and url != document.url.partition("#")[0] and not changes_state(url)
    return url if usable and not (href or "").startswith("#") else None


def _with_the_search(url: str, here: str) -> str:
    """Some pagers name only the page, and leave it to a script to add what was searched for."""
    address, _, query = url.partition("?")
    if not (query and here.startswith(f"{address}?") and searched_words(here) and page_numbers.is_paged(url)):
        return url
    named = parameters(url)
    if not all(is_view(name) or page_numbers.is_paged(f"?{name}=2") for name in named):
        return url
    return f"{without(here, named.__contains__)}&{query}"


def _cue(document: Document, link: LexborNode, label: str) -> int:
    """How plainly a link says that it leads on."""
    attributes = link.attributes
    if words.NEXT.fullmatch(label):
        return _SAYS_NEXT_PAGE if words.PAGE.search(label) else _SAYS_NEXT
    if "next" in (attributes.get("rel") or "").lower().split():
        return _SAYS_NEXT
    if words.OLDER.fullmatch(label):
        return _SAYS_NEXT * ("?" in document.url or "woocommerce" in document.html)
    if words.MORE.fullmatch(label):
        return _HINTS
    described = attributes.get("aria-label") or attributes.get("title")
    if not described and not label and (image := link.css_first("img[alt]")):
        described = image.attributes["alt"]
    if described and words.NEXT.fullmatch(described[:_LONGEST_LABEL].lower()):
        return _SAYS_NEXT
    named = names(link) + (f" {names(link.parent)}" if link.parent and len(label) < _SHORT_LABEL else "")
    if ("next" in named or "forward" in named) and words.NEXT_NAME.search(named):
        return _NAMED_NEXT if len(label) > 2 else _SAYS_NEXT
    return (
        _HINTS if words.ARROW.fullmatch(label) or ("more" in named and words.MORE_NAME.search(named)) else 0
    )


def _context(document: Document, link: LexborNode, url: str, by_number: str | None) -> int:
    """How much a link's address and surroundings are those of a pager."""
    around = [names(node) for node in ancestors(link, 4)]
    everything = " ".join(around)
    if page_numbers.goes_back(url, document.url) or "disabled" in " ".join(around[:2]).split():
        return _RULED_OUT
    if link.attributes.get("aria-disabled") == "true" or "jump" in around[0].split():
        return _RULED_OUT
    number, here = page_numbers.page_number(url), page_numbers.page_number(document.url)
    paged = page_numbers.is_paged(url)
    if not paged and words.NEIGHBOUR_NAME.search(everything):
        return _RULED_OUT
    score = _HAS_A_PAGE_NUMBER * paged + _NUMBERS_AGREE * (url == by_number)
    score += _IN_A_PAGER * bool(words.PAGER_NAME.search(everything))
    score += _SAME_LISTING * page_numbers.same_run(url, document.url)
    score += _IN_A_CAROUSEL * (not paged and bool(words.NOT_A_PAGER.search(everything)))
    if number is not None and url != by_number:
        skips = number > (1 if here is None else here) + 1
        score += _SKIPS_PAGES * skips
        score += _SAME_PAGE_NUMBER * (number == here and page_numbers.offset(url) is None)
    return score


def _declared(document: Document) -> str | None:
    """`<link rel=next>`, unless it leads to the next article or product, as some templates make it."""
    for link in document.tree.css('link[rel~="next" i]'):
        url = _onward(document, link.attributes.get("href"))
        if url and (page_numbers.is_paged(url) or page_numbers.same_run(url, document.url)):
            return None if page_numbers.goes_back(url, document.url) else url
    return None


def next_by_control(document: Document, controls: list[LexborNode]) -> str | None:
    for control in controls:
        url = _onward(document, control_url(document, control))
        if url and not page_numbers.goes_back(url, document.url):
            return url
    return None
