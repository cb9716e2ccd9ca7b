"""A shop's own categories: the links that lead to them, and where a page stands among them."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from selectolax.lexbor import LexborNode

from crawler.extract import structured, url_parts
from crawler.extract.document import Document
from crawler.extract.page import CategoryLink, Kinship
from crawler.extract.page_numbers import offset, page_number
from crawler.extract.paths import LISTING_PATH, PRODUCT_PATH
from crawler.extract.url_parts import is_below, parameters, same_page, segments
from crawler.extract.visible import zones
from crawler.extract.words import any_word
from crawler.urls import page_address, site_of

_OTHER_SECTION = re.compile(any_word("urls.no_catalogue"), re.IGNORECASE)
_PERSONAL = re.compile(any_word("urls.account", "urls.basket", "urls.search"), re.IGNORECASE)
_NOT_A_PAGE = re.compile(r"\.(?!html?$|php$|aspx?$|jsp$|cfm$|cgi$)[a-z]{2,4}$", re.IGNORECASE)
_CALENDAR = re.compile(r"(?i)(?<!\d)(?:19|20)\d\d[/-][01]?\d(?!\d)|[?&](?:month|year|date|day|week|m)=")
_SWITCHER = re.compile(rf"\b{any_word('nav_names.switcher')}\b")
_SUBCATEGORIES = re.compile(rf"\b{any_word('nav_names.subcategories')}\b")
_LOGO = re.compile(rf"\b{any_word('nav_names.logo')}\b")
_CURRENCY_CODE = re.compile(r"=[A-Z]{3}(?:&|$)")
_MOST_LINKS = 5_000
_NAMED_WITHIN = 5  # how many elements above a link may name what it is


class Navigation:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._here = url_parts.plain_listing(document.url)

    @cached_property
    def is_home(self) -> bool:
        """A home page may have any address, but the logo leads to it."""
        if segments(self._here) == [url_parts.language_of(self._here)] and "?" not in self._here:
            language = (self._document.language or "").lower()
            if language.startswith(segments(self._here)[0][:2]):
                return True
        logos = self._document.tree.css(':is([class*="logo" i], [id*="logo" i]) a, a[class], a[rel="home"]')
        for link in logos[:60]:
            named = " ".join(zones.names(node) for node in zones.ancestors(link, 3))
            if _LOGO.search(named) or link.attrs.get("rel") == "home":
                href = link.attrs.get("href") or "#"
                url = not href.startswith("#") and self._document.absolute(href)
                return bool(url) and same_page(url or "") == same_page(self._here)
        return False

    @cached_property
    def breadcrumb(self) -> set[str]:
        """The pages above this one, as `same_page` spells them."""
        document = self._document
        trails = document.tree.css(
            ':is([class*="crumb" i], [id*="crumb" i], [aria-label*="crumb" i], .pathway)'
        )
        links = (link for trail in trails[:10] if trail.tag != "body" for link in trail.css("a")[:20])
        hrefs = [link.attrs.get("href") for link in links]
        for trail in structured.of_type(document.structured, "BreadcrumbList"):
            for step in structured.children(trail, "itemListElement"):
                item = step.get("item")
                hrefs.append(item.get("@id") or item.get("url") if isinstance(item, dict) else item)
        urls = (document.absolute(href) for href in hrefs if isinstance(href, str))
        return {same_page(url_parts.plain_listing(url)) for url in urls if url}

    def category_links(self, products: Collection[str]) -> list[CategoryLink]:
        """Every link that may lead to a category. `products` are the page's own, as its cards link them."""
        found: dict[str, CategoryLink] = {}
        carded = set(map(_product_key, products))
        for link, url in self._links():
            is_product = _product_key(url) in carded or PRODUCT_PATH.search(url)
            if is_product or self._is_filter(link, url, bool(products)):
                continue
            url = url_parts.plain_listing(url)
            if (key := same_page(url)) != same_page(self._here):
                candidate = CategoryLink(url, self._kinship(link, url))
                found[key] = max(found.get(key, candidate), candidate, key=lambda each: each.kinship)
        return list(found.values())

    def product_links(self, carded: Collection[str]) -> list[str]:
        """For a category that lists its products as bare links, which make no cards."""
        own = (url for link, url in self._links() if PRODUCT_PATH.search(url) and self._is_content(link))
        known = set(map(_product_key, carded))
        return [url for url in dict.fromkeys(own) if _product_key(url) not in known]

    def _links(self) -> Iterator[tuple[LexborNode, str]]:
        document = self._document
        site = site_of(page_address(document.url) or document.url)
        for link, href in document.links[:_MOST_LINKS]:
            url = page_address(document.absolute(href) or "")
            if not url or site_of(url) != site or self._leaves_the_catalogue(url):
                continue
            attributes = link.attributes
            if not attributes.keys() & {"hreflang", "download", "data-method", "data-post"}:
                named = " ".join(zones.names(node) for node in zones.ancestors(link, _NAMED_WITHIN))
                if not (_SWITCHER.search(named) or _CURRENCY_CODE.search(url)):
                    yield link, url

    def _leaves_the_catalogue(self, url: str) -> bool:
        named, own = parameters(url), parameters(self._here)
        if (
            url_parts.changes_state(url)
            or _CALENDAR.search(url)
            or _NOT_A_PAGE.search(url.partition("?")[0][8:])
        ):
            return True
        if not LISTING_PATH.search(url) and _names_another_section(url):
            return True
        if url_parts.language_of(url) not in (None, self.language):
            return True
        locales = (name for name in named if url_parts.LOCALE.fullmatch(name))
        return any(named[name] != own.get(name, self._usual_locale.get(name)) for name in locales)

    @cached_property
    def language(self) -> str | None:
        """A home page at `/` may keep all its pages under one language's folder."""
        if own := url_parts.language_of(self._here):
            return own
        languages = [url_parts.language_of(url) for url in self._sample]
        return max(languages, key=languages.count, default=None)

    @cached_property
    def _usual_locale(self) -> dict[str, str]:
        """Parameters such as `language=en-gb` that most links repeat. One that few have is a switch."""
        pairs = [pair for url in self._sample for pair in parameters(url).items()]
        return dict(pair for pair in set(pairs) if 3 * pairs.count(pair) > len(self._sample))

    @cached_property
    def _sample(self) -> list[str]:
        urls = (self._document.absolute(href) for _, href in self._document.links[:150])
        return sorted({url for url in urls if url and self._document.is_on_site(url)})

    def _is_filter(self, link: LexborNode, url: str, has_products: bool) -> bool:
        """Filters, searches and later pages show nothing that the categories do not."""
        named, own = parameters(url_parts.plain_listing(url)), parameters(self._here)
        if (page_number(url) or 1) > 1 or offset(url) or any(map(url_parts.QUERY.fullmatch, named)):
            return True
        if segments(url) == segments(self._here) and own.items() < named.items():
            # Shops that keep every page behind one script add a parameter to go from home to a category.
            names_category = all(map(url_parts.chooses_page, named.keys() - own.keys()))
            is_scripted = bool(own) or url_parts.is_scripted(url) or not has_products
            if (own or segments(url)) and not (self.is_home or (names_category and is_scripted)):
                return True
        if "nofollow" in (link.attrs.get("rel") or "") or self._document.view.zones.of(link) & zones.FILTERS:
            return not any(
                "categor" in zones.names(node) for node in zones.ancestors(link, _NAMED_WITHIN + 2)
            )
        return False

    def _kinship(self, link: LexborNode, url: str) -> Kinship:
        if is_below(url, self._here) or link.mem_id in self._submenu:
            return Kinship.SUBCATEGORY
        if not self._is_content(link) or same_page(url) in self.breadcrumb:
            return Kinship.NONE
        named = " ".join(zones.names(node) for node in zones.ancestors(link, _NAMED_WITHIN))
        is_tile = link.css_first("img") is not None and not self.breadcrumb
        return Kinship.SUBCATEGORY if _SUBCATEGORIES.search(named) or is_tile else Kinship.POSSIBLE

    @cached_property
    def _submenu(self) -> set[int]:
        """The links that a menu nests under this page's own entry."""
        nested: set[int] = set()
        for link, href in self._document.links[:_MOST_LINKS]:
            entry = next((node for node in zones.ancestors(link, 3) if node.tag == "li"), None)
            is_first = entry is not None and (first := entry.css_first("a")) and first.mem_id == link.mem_id
            if entry and is_first and same_page(self._document.absolute(href) or "") == same_page(self._here):
                nested.update(each.mem_id for each in entry.css("li a"))
        return nested

    def _is_content(self, link: LexborNode) -> bool:
        view = self._document.view
        start, end = self._column
        return start <= view.flow.start(link) <= end and not view.zones.of(link) & ~zones.FILTERS

    @cached_property
    def _column(self) -> tuple[int, int]:
        """From the heading to the end of the first block around it that holds some links."""
        view = self._document.view
        if not view.heading:
            return 0, len(view.flow.text)
        start = view.flow.start(view.heading)
        for box in zones.ancestors(view.heading, -1):
            if sum(view.flow.start(link) > start for link in box.css("a")[:200]) > 1:
                return start, view.flow.span(box)[1]
        return start, len(view.flow.text)


def _product_key(url: str) -> str:
    """The same for a card's link and for those of its swatches."""
    return same_page(url) if url_parts.is_scripted(url) else "/".join(segments(url))


def _names_another_section(url: str) -> bool:
    """A last segment is not enough, since /feed and /calendar are also things that shops sell."""
    is_personal = any(map(_PERSONAL.fullmatch, url_parts.route_words(url)))
    return is_personal or any(map(_OTHER_SECTION.fullmatch, url_parts.sections(url)))
