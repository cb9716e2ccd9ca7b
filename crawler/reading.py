"""What the pool's children do with a response: decode it, parse it once, and send back plain results."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from w3lib.encoding import html_to_unicode

from crawler import extract
from crawler.extract import Document, Page, sources
from crawler.extract.page import Route
from crawler.extract.search_form import search_url
from crawler.extract.sources import Answer

if TYPE_CHECKING:
    from crawler.extract.rules import Rules


class Body(NamedTuple):
    url: str
    content_type: str
    data: bytes

    @property
    def text(self) -> str:
        # Web pages that name no encoding are UTF-8 far more often than not.
        return html_to_unicode(self.content_type, self.data, default_encoding="utf-8")[1]


@dataclass(slots=True)
class Entrance:
    """A page that a user started from, and the ways that it offers into the shop."""

    page: Page
    search_url: str | None
    catalogue: Route | None


def read_page(body: Body, site: str | None) -> Page:
    return _read(Document(body.text, body.url), site)


def read_entrance(body: Body, site: str | None, query: str | None) -> Entrance:
    document = Document(body.text, body.url)
    page = _read(document, site)
    return Entrance(page, search_url(document, query) if query else None, sources.catalogue_route(document))


def read_route(body: Body, site: str | None, source: str, product_url: str) -> Answer:
    read = _rules(site).read_route if site else sources.read_route
    return read(Route(source, body.url), body.text, product_url)


def _read(document: Document, site: str | None) -> Page:
    return _rules(site).read(document) if site else extract.read(document)


def _rules(site: str) -> "Rules":
    from crawler.extract import rules  # its selector engines are slow to import, and most jobs have no rules

    return rules.parse(site)
