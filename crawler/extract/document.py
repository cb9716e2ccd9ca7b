"""A page parsed once, for every reader to share."""

from functools import cached_property
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser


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

    def absolute(self, href: str | None) -> str | None:
        """The http(s) URL that a link on this page leads to."""
        return _resolve(self.base_url, href)


def _resolve(base: str, href: str | None) -> str | None:
    try:
        url = urljoin(base, href.strip()) if href else ""
    except ValueError:
        return None
    return url if url.startswith(("http://", "https://")) else None
