"""A sitemap or a sitemap index, read into further sitemaps and the pages that may be products."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urljoin
from xml.parsers import expat

from crawler.domains import may_hold_sitemap, same_edition
from crawler.extract.addresses.paths import PRODUCT_PATH
from crawler.extract.addresses.url_parts import is_about_reviews
from crawler.extract.discovery.matching import address_matches
from crawler.extract.words import any_word
from crawler.urls import origin_of

MAX_BYTES = 50 * 1024 * 1024  # the protocol's own limit, once unpacked
MAX_DEPTH = 20
_OF_OTHERS, _UNKNOWN, _OF_PRODUCTS = range(3)
ROOTS = ("urlset", "sitemapindex", "rss", "feed")  # the protocol allows RSS and Atom too

_NOT_A_SITEMAP = "the answer is not a sitemap"
_PRODUCTS = re.compile(any_word("sitemaps.products"))
_NOT_PRODUCTS = re.compile(any_word("sitemaps.others"))
_WORDLESS = re.compile(r"(?i)://[^/]+(?:/\w+)*/[a-z]{0,3}[\d_-][\da-f_-]*(?:\.\w+|/)?$|[?&]\w*id=\d")
_NOT_A_PRODUCT_PAGE = re.compile(
    rf"^/?$|/{any_word('sitemaps.other_pages')}/"
    r"|/collections/[^/]*/?$|\.(?:jpe?g|png|gif|webp|pdf)$"
)


class UnreadableSitemap(ValueError):
    """The message says why, in words for the user."""


class NotASitemap(UnreadableSitemap):
    """The answer is something else altogether, such as a web page."""


@dataclass(slots=True)
class Sitemap:
    sitemaps: list[str] = field(default_factory=list)
    other_sitemaps: list[str] = field(default_factory=list)  # whose names speak of other things
    product_urls: list[str] = field(default_factory=list)  # candidates: only the page itself can tell
    wordless: list[str] = field(default_factory=list)  # left out of a search, for having only a number
    modified: dict[str, str] = field(default_factory=dict)  # the lastmod of those pages that have one
    is_of_products: bool = False  # its name says so


def read_sitemap(
    body: bytes, url: str, *, words: str | None = None, is_other: bool = False, shop: str = ""
) -> Sitemap:
    """Reads a sitemap, an RSS or Atom feed or a plain list of URLs, gzipped or not.

    It raises UnreadableSitemap. Only addresses that hold the `words` are kept. Of one of `other_sitemaps`,
    only those of products are. `shop` is an address of the shop, and other shops' entries are left out.
    """
    body = _unpacked(body).removeprefix(b"\xef\xbb\xbf").lstrip()
    children: list[str]
    locations = _Locations()
    if body.startswith(b"http"):
        children, pages = [], body.decode(errors="replace").split()
    else:
        children, pages = locations.read(body)
    children = _of_the_shop(_absolute(children, url), may_hold_sitemap, shop, url)
    pages = _of_the_shop(_absolute(pages, url), same_edition, shop, url)
    pages = [
        page
        for page in pages
        if PRODUCT_PATH.search(page) or not (is_other or _NOT_A_PRODUCT_PAGE.search(_path(page)))
    ]
    ranks = {child: _rank(child) for child in children}
    best = max(ranks.values(), default=0)
    return Sitemap(
        [child for child in children if ranks[child] == best or ranks[child] == _UNKNOWN],
        [child for child in children if _UNKNOWN != ranks[child] != best],
        [
            page
            for page in pages
            if (not words or address_matches(words, page)) and not is_about_reviews(page)
        ],
        [page for page in pages if words and _WORDLESS.search(page)],
        locations.modified,
        _rank(url) == _OF_PRODUCTS,
    )


def _of_the_shop(urls: list[str], belongs: Callable[[str, str], bool], shop: str, sitemap: str) -> list[str]:
    if own := [url for url in urls if belongs(url, shop or sitemap)]:
        return own
    if not shop:  # a user gave this sitemap, and it lies elsewhere than its shop
        return urls
    # A sitemap that names only other hosts was made under an old or default one, but has good paths.
    paths = (url.partition("://")[2].partition("/")[2] for url in urls)
    return list(dict.fromkeys(f"{origin_of(shop)}/{path}" for path in paths))


def _rank(sitemap: str) -> int:
    """The word nearest the end decides: `posts-product` lists products, and `product-cat` does not."""
    name = _name(sitemap)
    ends = {
        _OF_PRODUCTS: max((found.end() for found in _PRODUCTS.finditer(name)), default=0),
        _OF_OTHERS: max((found.end() for found in _NOT_PRODUCTS.finditer(name)), default=0),
    }
    return max(ends, key=ends.__getitem__) if any(ends.values()) else _UNKNOWN


def _unpacked(body: bytes) -> bytes:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
        except zlib.error as error:
            raise UnreadableSitemap("the sitemap is a damaged gzip file") from error
    if len(body) > MAX_BYTES:
        raise UnreadableSitemap(f"the sitemap is larger than the limit of {MAX_BYTES // 2**20} MiB")
    return body


def _absolute(locations: list[str], base: str) -> list[str]:
    urls = (urljoin(base, each) if re.match(r"/\w", each) else each for each in locations)
    return list(dict.fromkeys(url for url in urls if url.startswith(("http://", "https://"))))


def _path(url: str) -> str:
    return "/" + url.partition("://")[2].partition("/")[2].lower()


def _name(url: str) -> str:
    """WordPress puts `posts` before the name of every type of page, so that word says nothing."""
    return re.sub(r"[_\d]|(?:posts|post-type)(?=-[a-z])(?!-sitemap)", " ", _path(url))


class _Locations:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._text: list[str] = []
        self._found: dict[str, list[str]] = {"sitemap": [], "url": []}
        self._entry: dict[str, str] = {}
        self._has_begun = False
        self.modified: dict[str, str] = {}

    def read(self, body: bytes) -> tuple[list[str], list[str]]:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.EntityDeclHandler = self._refuse_entity
        try:
            # Hand-made sitemaps often leave the & of a query unescaped.
            parser.Parse(body if b"<![CDATA[" in body else re.sub(rb"&(?!#?\w+;)", b"&amp;", body), True)
        except UnreadableSitemap:
            raise
        except (expat.ExpatError, ValueError, LookupError) as error:
            if not self._has_begun:
                raise NotASitemap(_NOT_A_SITEMAP) from error
            raise UnreadableSitemap(f"the sitemap is not well-formed XML: {error}") from error
        return self._found["sitemap"], self._found["url"]

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._open.append(name.rpartition(":")[2])
        self._text.clear()
        if self._open[0] not in ROOTS:
            raise NotASitemap(_NOT_A_SITEMAP)
        self._has_begun = True
        if self._open == ["feed", "entry", "link"] and attributes.get("rel", "alternate") == "alternate":
            self._found["url"].append(attributes.get("href", ""))
        if len(self._open) > MAX_DEPTH:
            raise UnreadableSitemap(f"the sitemap is nested past the limit of {MAX_DEPTH} levels")

    def _end(self, _name: str) -> None:
        if self._open == ["rss", "channel", "item", "link"]:
            self._found["url"].append("".join(self._text).strip())
        name = self._open.pop()
        if name in ("loc", "lastmod") and self._open[-1] in self._found:
            self._entry[name] = "".join(self._text).strip()
            if name == "loc":
                self._found[self._open[-1]].append(self._entry[name])
        elif name in self._found:
            if self._entry.get("loc") and self._entry.get("lastmod"):
                self.modified[self._entry["loc"]] = self._entry["lastmod"]
            self._entry.clear()

    def _refuse_entity(self, *_declaration: object) -> None:
        raise UnreadableSitemap("the sitemap declares XML entities, which are never expanded")
