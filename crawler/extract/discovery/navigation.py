"""A shop's own categories: the links that lead to them, and where a page stands among them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from propcache import cached_property
from selectolax.lexbor import LexborNode

from crawler.extract import structured
from crawler.extract.addresses import url_parts
from crawler.extract.addresses.page_numbers import same_run
from crawler.extract.addresses.paths import LISTING_PATH, PRODUCT_PATH
from crawler.extract.addresses.url_parts import is_below, parameters, same_page, segments
from crawler.extract.discovery import category_addresses as addresses
from crawler.extract.document import Document
from crawler.extract.listing.cards import CardBlock
from crawler.extract.page import CategoryLink, Kinship
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list
from crawler.urls import page_address, site_of

_SWITCHER = re.compile(rf"\b{any_word('nav_names.switcher')}\b")
_SUBCATEGORIES = re.compile(rf"\b{any_word('nav_names.subcategories')}\b")
_LOGO = re.compile(rf"\b{any_word('nav_names.logo')}\b")
_ACTION_LABEL = re.compile(rf"\W{{0,3}}?{any_word('buying.buy', 'nav_names.action_label')}")
_TOKEN = re.compile(r"(?=.*\d)[\w.-]{6,}")
_FACET = re.compile(r"([a-z]+)(?:[-_:=/].*)?")
_SORTS_OR_FILTERS = re.compile(r"sort(?:by)?|order_?by|filter")
_TRAILS = f":is({', '.join(word_list('selectors.breadcrumb') + word_list('selectors.crumb'))})"
_MOST_LINKS = 5_000
_PAGES_UNDER_A_TAG = 3  # a parameter on links to so many pages chooses none of them
_LINKS_OF_A_LANGUAGE = 3  # a switch has fewer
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
        trails = document.tree.css(_TRAILS)
        links = (link for trail in trails[:10] if trail.tag != "body" for link in trail.css("a")[:20])
        hrefs = [link.attrs.get("href") for link in links]
        for trail in structured.of_type(document.structured, "BreadcrumbList"):
            for step in structured.children(trail, "itemListElement"):
                item = step.get("item")
                hrefs.append(item.get("@id") or item.get("url") if isinstance(item, dict) else item)
        urls = (document.absolute(href) for href in hrefs if isinstance(href, str))
        return {same_page(url_parts.plain_listing(url)) for url in urls if url}

    def category_links(self, cards: Collection[CardBlock]) -> list[CategoryLink]:
        """Every link that may lead to a category. `cards` are those of the page's products."""
        found: dict[str, CategoryLink] = {}
        carded = {addresses.product_key(card.url) for card in cards}
        folders = {tuple(segments(card.url)[:-1]) for card in cards}
        in_cards = (link for card in cards for link in card.box.css("a"))
        swatches = {link.mem_id for link in in_cards if not link.text(strip=True)}
        first_card = min((card.span[0] for card in cards if self._is_content(card.link)), default=None)
        pages = {url for link, url in self._links if self._is_a_page_number(link, url)}
        for link, url in self._links:
            if url in pages:
                continue
            if addresses.product_key(url) in carded or (
                link.mem_id in swatches and not LISTING_PATH.search(url)
            ):
                continue
            # Categories lie under /products/ too, and only their own pages can tell.
            if PRODUCT_PATH.search(url) and (
                (tuple(segments(url)[:-1]) in folders and self._is_content(link))
                or any(map(url_parts.is_id, parameters(url)))
            ):
                continue
            if self._is_filter(link, url, bool(cards)):
                continue
            url = url_parts.plain_listing(url)
            if (key := same_page(url)) != same_page(self._here):
                candidate = CategoryLink(url, self._kinship(link, url, first_card), _label(link))
                found[key] = max(found.get(key, candidate), candidate, key=lambda each: each.kinship)
        return list(found.values())

    def _is_a_page_number(self, link: LexborNode, url: str) -> bool:
        """As "2" is for /kettles/2, whose address alone may as well be a subcategory's."""
        return url[-1].isdigit() and url.endswith(f"/{link.text(strip=True)}") and same_run(url, self._here)

    def product_links(self, carded: Collection[str]) -> list[str]:
        """For a category that lists its products as bare links, which make no cards."""
        own = (url for link, url in self._links if PRODUCT_PATH.search(url) and self._is_content(link))
        known = set(map(addresses.product_key, carded))
        return [url for url in dict.fromkeys(own) if addresses.product_key(url) not in known]

    @cached_property
    def _links(self) -> list[tuple[LexborNode, str]]:
        """Less the tags, such as `qid`, that are new on every page and would make the menu endless."""
        links = list(self._written_links())
        pages: dict[str, set[str]] = defaultdict(set)
        tokens = set()
        for _, url in links:
            named = parameters(url)
            own = {name: value for name, value in named.items() if addresses.names_the_page(name)}
            for name in named.keys() - own.keys() if own or not url_parts.is_scripted(url) else ():
                is_token = _TOKEN.fullmatch(named[name])
                pages[name].add(f"{segments(url)} {own if is_token else ''}")
                tokens.update([name] if is_token else [])
        tags = {name for name, seen in pages.items() if len(seen) + (name in tokens) >= _PAGES_UNDER_A_TAG}
        return [(link, url_parts.without(url, tags.__contains__)) for link, url in links]

    def _written_links(self) -> Iterator[tuple[LexborNode, str]]:
        document = self._document
        site = site_of(page_address(document.url) or document.url)
        for link, href in document.links[:_MOST_LINKS]:
            url = addresses.catalogue_address(document.absolute(href) or "")
            if not url or site_of(url) != site or self._is_another_edition(url):
                continue
            attributes = link.attributes
            if _ACTION_LABEL.match(_label(link).lower()):
                continue
            if not attributes.keys() & {"hreflang", "download", "data-method", "data-post"}:
                named = " ".join(zones.names(node) for node in zones.ancestors(link, _NAMED_WITHIN))
                if not _SWITCHER.search(named):
                    yield link, url

    def _is_another_edition(self, url: str) -> bool:
        named, own = parameters(url), parameters(self._here)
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
        spoken = (self._document.language or "").lower()[:2]
        own = next((each for each in languages if each and each[:2] == spoken), None)
        if own and languages.count(own) >= _LINKS_OF_A_LANGUAGE:
            return own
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
        if addresses.is_a_search_or_later_page(url):
            return True
        if own.items() < named.items() and segments(url) == segments(self._here):
            # Shops that keep every page behind one script add a parameter to go from home to a category.
            names_category = all(map(url_parts.chooses_page, named.keys() - own.keys()))
            is_scripted = bool(own) or url_parts.is_scripted(url) or not has_products
            if (own or segments(url)) and not (self.is_home or (names_category and is_scripted)):
                return True
        if has_products and (facet := self._facet(url)):
            return bool(_SORTS_OR_FILTERS.fullmatch(facet)) or self._facets[facet] > 1
        is_among_filters = self._document.view.zones.of(link) & zones.FILTERS and not self.is_home
        if "nofollow" in (link.attrs.get("rel") or "") or is_among_filters:
            return not any(
                "categor" in zones.names(node) for node in zones.ancestors(link, _NAMED_WITHIN + 2)
            )
        return False

    def _facet(self, url: str) -> str | None:
        """The `colour` of /kitchen/colour-red, on the page /kitchen."""
        if not is_below(url, self._here) or self.is_home:
            return None
        found = _FACET.fullmatch("/".join(segments(url)[len(segments(self._here)) :]).lower())
        return found[1] if found and url_parts.is_view(found[1]) else None

    @cached_property
    def _facets(self) -> Counter[str | None]:
        return Counter(map(self._facet, {url for _, url in self._links}))

    def _kinship(self, link: LexborNode, url: str, first_card: int | None) -> Kinship:
        if is_below(url, self._here) or link.mem_id in self._submenu:
            return Kinship.SUBCATEGORY
        if same_page(url) in self.breadcrumb or addresses.is_above(url, self._here):
            return Kinship.NONE
        view = self._document.view
        if not self._is_content(link):
            if not self.breadcrumb:
                return Kinship.NONE
            # A side bar or a row above the heading may hold them, which their breadcrumbs will prove.
            in_menu = view.zones.of(link) & zones.NAVIGATION and not any(
                node.tag in ("main", "aside") for node in zones.ancestors(link, _NAMED_WITHIN)
            )
            shows_descent = any(name.lower().endswith("path") for name in parameters(self._here))
            return Kinship.NONE if in_menu or shows_descent else Kinship.POSSIBLE
        named = " ".join(zones.names(node) for node in zones.ancestors(link, _NAMED_WITHIN))
        holder = link.parent or link
        is_listed = holder.tag == "li" or bool(_SUBCATEGORIES.match(holder.text().strip().lower()))
        is_listed_first = is_listed and (first_card is None or view.flow.start(link) < first_card)
        is_tile = is_listed_first or link.css_first("img") is not None
        if self.breadcrumb:  # it will prove the others
            is_tile = is_tile and bool(LISTING_PATH.search(url))
        return Kinship.SUBCATEGORY if _SUBCATEGORIES.search(named) or is_tile else Kinship.POSSIBLE

    @cached_property
    def _submenu(self) -> set[int]:
        """The links that a menu nests under this page's own entry."""
        nested: set[int] = set()
        for link, href in self._document.links[:_MOST_LINKS]:
            if same_page(self._document.absolute(href) or "") != same_page(self._here):
                continue
            entry = next((node for node in zones.ancestors(link, 3) if node.tag == "li"), None)
            if entry and (first := entry.css_first("a")) and first.mem_id == link.mem_id:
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


def _label(link: LexborNode) -> str:
    return link.text(separator=" ", strip=True).strip() or link.attrs.get("title") or ""
