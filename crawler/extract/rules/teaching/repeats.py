"""Rules for what a page has many of, or leads on to: a listing's products, reviews, and the next page."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from lxml.html import HtmlElement

from crawler.extract.addresses.page_numbers import goes_back, same_run
from crawler.extract.addresses.url_parts import parameters, same_page, segments
from crawler.extract.rules.selectors import lines_in
from crawler.extract.rules.teaching import places
from crawler.extract.rules.teaching.choice import Unclear
from crawler.extract.rules.teaching.examples import are_same
from crawler.extract.rules.teaching.places import Place, css_places, path_of
from crawler.extract.rules.teaching.specimen import Specimen
from crawler.extract.rules.values import links

_LINKS = "//*[@href or @data-href or @data-url or @hx-get][not(self::base)]"
_CURRENT_PAGE = (".current", ".active", ".selected", "[aria-current]")
TALLEST_REVIEW = 6  # levels from a review's text up to its block


def links_named(specimen: Specimen, typed: str) -> list[HtmlElement]:
    """The links with this address or text. The longest text is first, as that is the product's name."""
    document, root = specimen.document, specimen.scope.element
    address = same_page(document.absolute(typed) or "") if "/" in typed or "?" in typed else None

    def is_named(link: HtmlElement) -> bool:
        urls = links([link], document)
        texts = (*lines_in(link).splitlines(), link.text_content(), link.get("title"), link.get("aria-label"))
        return bool(urls) and (same_page(urls[0]) == address or any(are_same(each, typed) for each in texts))

    return sorted(
        filter(is_named, root.xpath(_LINKS) if root is not None else ()),
        key=lambda each: -len(lines_in(each)),
    )


def urls_at(place: Place, specimen: Specimen) -> list[str]:
    return [url for url in links(place.rule.select(specimen.scope), specimen.document) if url != specimen.url]


def first_that(holds: Callable[[Place], bool], suggested: Iterable[Place]) -> Place | None:
    """The likeliest to last of those that hold."""
    ranked = sorted(dict.fromkeys(suggested), key=lambda each: -each.weight)
    return next((place for place in ranked if place.is_valid and holds(place)), None)


def product_links(examples: Sequence[tuple[Specimen, str]], listings: Sequence[Specimen]) -> Place:
    """The simplest selector for all the links that are placed as the examples are."""
    paths: dict[str, HtmlElement] = {}
    for specimen, typed in examples:
        # A box of recommendations may link to the product too, but has fewer links than the results.
        named = {_card_path(link, specimen): link for link in links_named(specimen, typed)}
        path = max(
            named,
            key=lambda path: len({url for page in listings for url in urls_at(Place("css", path), page)}),
        )
        paths.setdefault(path, named[path])
    exact = Place("css", ", ".join(paths), places.POSITION)
    wanted = {page: set(urls) for page in listings if (urls := urls_at(exact, page))}
    plainer = first_that(
        lambda place: all(set(urls_at(place, page)) == urls for page, urls in wanted.items()),
        (place for link in paths.values() for place in css_places(link)),
    )
    return plainer or exact


def _card_path(link: HtmlElement, specimen: Specimen) -> str:
    """A row may have other links like the product's, as to its maker. Their addresses have another form."""
    every, column = path_of(link), path_of(link, numbered=("td", "a"))
    own = urls_at(Place("css", column), specimen)
    others = set(urls_at(Place("css", every), specimen)).difference(own)
    return column if others and len(own) > 1 and not set(map(_form, own)) & set(map(_form, others)) else every


def _form(url: str) -> str:
    return f"{segments(url)[:-1]} {sorted(parameters(url))}"


def onward_link(
    examples: Sequence[tuple[Specimen, str]], pages: Sequence[Specimen], *, is_next: bool
) -> Place:
    """A link that must lead on from the other pages too, and never back."""
    wanted = {page: links(links_named(page, typed)[:1], page.document) for page, typed in examples}
    first = {same_page(page.url) for page in wanted}

    def holds(place: Place) -> bool:
        for page in pages:
            urls = urls_at(place, page)
            if urls[:1] != wanted.get(page, urls[:1]) or len(urls) > 1:
                return False
            if (
                is_next
                and page not in wanted
                and urls
                and (goes_back(urls[0], page.url) or same_page(urls[0]) in first)
            ):
                return False
        return True

    seed = examples[0][0]
    suggested = (place for link in links_named(seed, wanted[seed][0]) for place in link_places(link))
    place = first_that(holds, (each for each in suggested if each.weight > places.POSITION))
    if not place:
        later = next(
            (page.url for page in pages if page not in wanted and same_run(page.url, seed.url)), None
        )
        raise Unclear("nothing tells that link from the others on every page", later)
    return place


def link_places(link: HtmlElement) -> Iterator[Place]:
    yield from css_places(link)
    text = str(link.xpath("normalize-space()"))
    if 0 < len(text) < 40 and not any(each.isdigit() or each == '"' for each in text):
        yield Place("xpath", f'//{link.tag}[normalize-space()="{text}"]', places.NAME - 0.1)
    # A pager of bare numbers: the one after the page that is marked.
    for scope in islice(css_places(link.getparent()), 3):
        for mark in (*_CURRENT_PAGE, "span", "b", "strong"):
            yield Place("css", f"{scope.selector} > {mark} + a", places.NEIGHBOUR)
    yield from (Place("css", f"li{mark} + li > a", places.NEIGHBOUR) for mark in _CURRENT_PAGE)


def review_block(parts: Sequence[Sequence[HtmlElement]], pages: Sequence[Specimen]) -> Place:
    """The element around one review. `parts` has the elements that may hold each of its values.

    Of those that have all the values, it is the one that repeats most, and the outermost of equals.
    """

    def with_all(block: HtmlElement) -> bool:
        inside = set(block.iter())
        return all(not inside.isdisjoint(each) for each in parts)

    def repeats(block: HtmlElement) -> int:
        return sum(len(Place("css", path_of(block)).rule.select(each.scope)) for each in pages)

    blocks: list[HtmlElement] = []
    for part in parts[0]:
        around = [
            each for each in islice(part.iterancestors(), TALLEST_REVIEW) if each.tag not in ("body", "html")
        ]
        blocks += filter(with_all, around)
    if not blocks:
        raise Unclear("these values are not of one review")
    most = max(map(repeats, blocks))
    block = min(
        (each for each in blocks if repeats(each) == most), key=lambda each: len(list(each.iterancestors()))
    )
    wanted = {page: Place("css", path_of(block)).rule.select(page.scope) for page in pages}
    place = first_that(
        lambda place: (
            all(place.rule.select(page.scope) == found for page, found in wanted.items() if found)
            and not any(
                page.page.product and place.rule.select(page.scope) for page in pages if not wanted[page]
            )
        ),
        css_places(block),
    )
    assert place  # its own path holds
    return place
