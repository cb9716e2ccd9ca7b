"""A page's title and its links, each in the one spelling under which the link map knows a page."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from crawler.extract.decoding.limits import exceeded_limit
from crawler.extract.values.text import squeeze, storable
from crawler.urls import page_address

_LONGEST_TEXT = 200
_ELEMENTS = 'a[href], area[href], frame[src], iframe[src], meta[http-equiv="refresh" i][content]'
_REFRESH = re.compile(r"""\s*[\d.]+\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_NOFOLLOW = re.compile(r"\b(nofollow|none)\b", re.IGNORECASE)
_FOLDER = re.compile(r"https?://[^/]+/(?:[^?]*/)?")

# A site's menus repeat on every page.
_resolve = lru_cache(maxsize=20_000)(page_address)


class Outline(NamedTuple):
    title: str | None
    links: list[tuple[str, str | None, bool]]  # target, text, nofollow: tuples leave the pool much faster
    refusal: str | None = None  # the limit that the page is past


def read_links(body: bytes, content_type: str, url: str) -> Outline:
    """Each target once, in the page's order, with its first text. It is nofollow if every link to it is."""
    html = html_to_unicode(content_type, body, url=url)[1]
    if refusal := exceeded_limit(html):
        return Outline(None, [], refusal)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    if base := tree.css_first("base[href]"):
        url = page_address(base.attributes["href"] or "", url) or url
    robots = (meta.attributes["content"] or "" for meta in tree.css('meta[name="robots" i][content]'))
    none_followed = any(map(_NOFOLLOW.search, robots))
    links: dict[str, tuple[str, str | None, bool]] = {}
    for target, element, rel in _targets(tree, url):
        _, text, nofollow = links.get(target) or (target, None, True)
        nofollow = nofollow and (none_followed or "nofollow" in rel.lower())
        links[target] = (target, text or _text(element), nofollow)
    title = tree.css_first("title:not(svg title)")
    return Outline(_line(title.text()) if title else None, list(links.values()))


def _targets(tree: LexborHTMLParser, base: str) -> Iterator[tuple[str, LexborNode, str]]:
    folder = match[0] if (match := _FOLDER.match(base)) else base
    for element in tree.css(_ELEMENTS):
        attributes = element.attributes
        if element.tag == "meta":
            if not (refresh := _REFRESH.match(attributes["content"] or "")):
                continue
            written = refresh[1]
        else:
            written = attributes.get("href") or attributes.get("src") or ""
        written = written.partition("#")[0].strip()
        # Against its folder, a path resolves alike, and the answer serves the page's neighbours too.
        has_path = written[:1].isalnum() or written.startswith(("/", "."))
        if target := _resolve(written, folder if has_path else base):
            yield target, element, attributes.get("rel") or ""


def _text(element: LexborNode) -> str | None:
    if text := _line(element.text()):
        return text
    attributes = (element.css_first("[alt]") or element).attributes
    return _line(attributes.get("alt") or attributes.get("aria-label") or attributes.get("title") or "")


def _line(text: str) -> str | None:
    return storable(squeeze(text)[:_LONGEST_TEXT]) or None
