"""A page parsed once, for every reader to share."""

import re
from collections.abc import Callable, Hashable, Mapping
from copy import copy
from string import punctuation
from typing import Any, NamedTuple, Self, TypeVar
from urllib.parse import quote, urljoin

from propcache import cached_property
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from crawler.domains import same_shop
from crawler.extract.context import Card, Expected, Facts
from crawler.extract.decoding.fragment import unwrapped
from crawler.extract.decoding.limits import exceeded_limit
from crawler.extract.decoding.streaming import assemble
from crawler.extract.layout import Layout
from crawler.extract.layout.products import Part
from crawler.extract.structured import Node, read_jsonld, read_marked_up
from crawler.extract.values.text import plain, storable
from crawler.extract.visible.styles import Styles
from crawler.extract.visible.view import View
from crawler.items import Product

T = TypeVar("T")

MAX_URL = 8_000
HEADINGS = "h1, h2, h3, h4"

_ORIGIN = re.compile(r"https?://(?:[^/?#@]*@)?([^/?#]+)", re.IGNORECASE)
# Most links have nothing to tidy, and urljoin is slow.
_TIDY = re.compile(r"(?:(?:https?:)?//[\w.:-]++)?(?>(?:/[\w%~-][\w%~.,+=:-]*+)+)/?(?:[?#][!-~]+)?", re.ASCII)


class Script(NamedTuple):
    type: str  # in lower case
    source: str
    id: str | None


class Document:
    """A page past a limit is read as an empty one, and `refusal` names the limit."""

    def __init__(
        self,
        html: str,
        url: str,
        *,
        expect: Expected | None = None,
        card: Card | None = None,
        listed: Product | None = None,
        layout: Layout | None = None,
        facts: Facts | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.url = storable(url)
        self.expect = expect
        self.card = card
        self.listed = listed  # the product as the platform's confirmed list gives it
        self.layout = layout
        self.ruled: Mapping[str, object] = {}  # the product's values by the user's rules
        self.skipped_text = ""  # of the frame, once that is taken out of the tree
        self.frame: list[Part] = []  # what may be the frame, on a page of the sample
        self.encoding = encoding
        self.facts = facts or Facts()
        self.refusal = exceeded_limit(html)
        if not self.refusal and (markup := unwrapped(html)) is not html:
            self.refusal = exceeded_limit(markup)
        self.html = "" if self.refusal else html
        # With DOM events on, the parser takes seconds over a <select> of many options.
        self.tree = LexborHTMLParser("" if self.refusal else markup, options=LexborDocumentOptions.WO_EVENTS)
        assemble(self.tree, self.html)
        self._selected: dict[str, list[LexborNode]] = {}
        self._scripts_with: dict[str, list[Script]] = {}
        self._readers: dict[object, Any] = {}
        self._earlier: Document | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Frees the tree now. A page and its readers refer to each other, so Python would keep it long."""
        if self._earlier:
            self._earlier.__exit__()
        if view := vars(self).get("view"):
            vars(view).clear()
        vars(self).clear()

    def knowing(self, *, layout: Layout | None = None, card: Card | None = None) -> "Document":
        """The same page, to be read afresh with this layout and card. It is not parsed again."""
        other = copy(self)
        other.layout, other.card, other.facts, other._readers = layout, card, Facts(), {}
        other._earlier = self
        if old := vars(other).pop("view", None):
            other.view = other.view.unless_same_as(old)
        return other

    def shared(self, reader: Callable[["Document"], T]) -> T:
        """This page's one instance of a reader, so that what it has worked out is not worked out again."""
        if reader not in self._readers:
            self._readers[reader] = reader(self)
        made: T = self._readers[reader]
        return made

    def lasting(self, reader: Callable[..., T], *arguments: Hashable) -> T:
        """As `shared`, for a reader that uses neither layout nor card, so that it need never run again."""
        return self.view.lasting(reader, self, *arguments)

    def take_out_code(self) -> None:
        """Empties the scripts and styles in the tree, once they are noted, so that texts are only words."""
        _ = self.scripts, self.styles.rules
        for element in (*self.tree.tags("script"), *self.tree.tags("style")):
            if code := element.first_child:
                code.decompose(recursive=False)

    def select(self, selector: str) -> list[LexborNode]:
        """For a selector that several readers use: each search is a pass over the whole body."""
        if selector not in self._selected:
            self._selected[selector] = self.body.css(selector)
        return self._selected[selector]

    @cached_property
    def body(self) -> LexborNode | LexborHTMLParser:
        return self.tree.body or self.tree

    @cached_property
    def language(self) -> str | None:
        """The page's language tag, such as `de` or `en-GB`."""
        return self.tree.root.attributes.get("lang") if self.tree.root else None

    @cached_property
    def host(self) -> str:
        return _host(self.url)

    @cached_property
    def base_url(self) -> str:
        base = self.tree.head.css_first("base[href]") if self.tree.head else None
        return (base and resolve(self.url, base.attributes["href"])) or self.url

    @cached_property
    def _origin(self) -> str | None:
        origin = _ORIGIN.match(self.base_url)
        return origin[0] if origin else None

    @cached_property
    def canonical(self) -> str | None:
        link = self.tree.css_first('link[rel="canonical" i][href]')
        return self.absolute(link.attributes["href"]) if link else None

    @cached_property
    def structured(self) -> list[Node]:
        """The outermost schema.org nodes; `crawler.extract.structured` describes and reads them."""
        return [*self.jsonld, *(read_marked_up(self.tree) if self.is_marked_up else ())]

    @cached_property
    def is_marked_up(self) -> bool:
        """Whether it has any microdata or RDFa."""
        return self.tree.css_first("[itemscope], [itemtype], [typeof]") is not None

    @cached_property
    def jsonld(self) -> list[Node]:
        return read_jsonld([each.source for each in self.scripts if "ld+json" in each.type])

    @cached_property
    def scripts(self) -> list[Script]:
        """Those that have any text."""
        return [
            Script((each.attrs.get("type") or "").lower(), source, each.id)
            for each in self.tree.tags("script")
            if (source := each.text())
        ]

    def scripts_with(self, text: str) -> list[Script]:
        """Those with this text, JSON-LD aside. Text is found sooner than a pattern, and only once."""
        if text not in self._scripts_with:
            code = (each for each in self.scripts if "ld+json" not in each.type)
            self._scripts_with[text] = [each for each in code if text in each.source]
        return self._scripts_with[text]

    @cached_property
    def styles(self) -> Styles:
        return Styles(self.tree)

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each `<meta>`, by its property or name in lower case."""
        return dict(reversed(self.every_meta))

    @cached_property
    def every_meta(self) -> list[tuple[str, str]]:
        found = []
        for element in self.tree.tags("meta"):
            attributes = element.attributes
            name = attributes.get("property") or attributes.get("name")
            if name and (content := (attributes.get("content") or "").strip()):
                found.append((name.lower(), content))
        return found

    @cached_property
    def title(self) -> str:
        title = self.tree.css_first("title:not(svg title)")
        return plain(title.text()) if title else ""

    @cached_property
    def titles(self) -> str:
        """The names that the page gives itself in `<head>`, as one text."""
        return f"{plain(self.meta.get('og:title', ''))} {self.title}".strip()

    @cached_property
    def view(self) -> View:
        layout = self.layout and self.layout.products
        slot = layout.heading if layout and (self.card or self.expect == "product") else None
        return View(self.tree, self.titles, self.card, slot)

    @cached_property
    def links(self) -> list[tuple[LexborNode, str]]:
        """Each link that leaves the page, with its `href` as written."""
        return [
            (link, href)
            for link in self.tree.tags("a")
            if (href := link.attrs.get("href")) and not href.startswith(("#", "javascript:"))
        ]

    def absolute(self, href: str | None) -> str | None:
        """The http(s) URL that a link on this page leads to."""
        if href and len(href) < MAX_URL and _TIDY.fullmatch(href) and (origin := self._origin):
            if href.startswith("//"):
                return origin[: origin.index("/")].lower() + href
            return origin + href if href[0] == "/" else href
        url = resolve(self.base_url, href)
        if url and self.encoding != "utf-8" and not url.isascii():
            # A browser sends a query in the page's encoding, and everything else in UTF-8.
            address, mark, query = url.partition("?")
            url = address + mark + quote(query, punctuation, self.encoding, "xmlcharrefreplace")
        return url

    def is_on_site(self, url: str) -> bool:
        return same_shop(url, self.url)


def _host(url: str) -> str:
    origin = _ORIGIN.match(url)
    return origin[1].lower().removeprefix("www.") if origin else ""


def resolve(base: str, href: str | None) -> str | None:
    try:
        url = urljoin(base, storable(href).strip()) if href and len(href) < MAX_URL else ""
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None
