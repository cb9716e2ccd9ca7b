"""A page parsed once, for every reader to share."""

from functools import cached_property
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.structured import Node, read_structured


class Document:
    def __init__(self, html: str, url: str) -> None:
        self.html = html
        self.url = url
        self.tree = LexborHTMLParser(html)

    @cached_property
    def language(self) -> str | None:
        """The page's language tag, such as `de` or `en-GB`."""
        return self.tree.root.attributes.get("lang") if self.tree.root else None

    @cached_property
    def base_url(self) -> str:
        base = self.tree.css_first("base[href]")
        return (base and _resolve(self.url, base.attributes["href"])) or self.url

    @cached_property
    def structured(self) -> list[Node]:
        """The outermost schema.org nodes; `crawler.extract.structured` describes and reads them."""
        return read_structured(self.tree)

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each `<meta>`, by its property or name in lower case."""
        found: dict[str, str] = {}
        for element in self.tree.tags("meta"):
            attributes = element.attributes
            name = attributes.get("property") or attributes.get("name")
            if name and (content := (attributes.get("content") or "").strip()):
                found.setdefault(name.lower(), content)
        return found

    def absolute(self, href: str | None) -> str | None:
        """The http(s) URL that a link on this page leads to."""
        return _resolve(self.base_url, href)


def _resolve(base: str, href: str | None) -> str | None:
    try:
        url = urljoin(base, href.strip()) if href else ""
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None
