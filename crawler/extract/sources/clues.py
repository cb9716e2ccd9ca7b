"""What a page says of its platform and widgets, in attributes and scripts."""

import re

from crawler.extract.document import Document

_SLASH = r"\\?/"  # JSON may escape it
_ORIGIN = re.compile(rf"(https?):{_SLASH}{_SLASH}([\w.-]{{1,200}}(?::\d+)?){_SLASH}\Z")
_LONGEST_ORIGIN = 220


def attribute(document: Document, selector: str, name: str) -> str | None:
    element = document.tree.css_first(selector)
    return ((element.attributes.get(name) or "").strip() or None) if element else None


def setting(source: str, name: str) -> str | None:
    """The value in `name: "value"`, `"name":"value"` or `name="value"`. The name is a regular expression."""
    quote = r"""(?:\\?["']|&quot;)"""
    found = re.search(
        rf"{name}{quote}?\s{{0,9}}[:=]\s{{0,9}}(?:{quote}([\w.-]{{1,200}}){quote}|(\d{{1,20}})\b)", source
    )
    return (found[1] or found[2]) if found else None


def url_in_script(document: Document, before: str) -> str | None:
    """The quoted address that follows `before`, which is a regular expression."""
    found = re.search(rf"""{before}([^"']{{1,2000}})["']""", document.html)
    escaped = found[1].replace("\\/", "/") if found else ""
    return document.absolute(
        re.sub(r"\\(?:u00|x)([0-9a-fA-F]{2})", lambda code: chr(int(code[1], 16)), escaped)
    )


def shopify_domain(document: Document) -> str | None:
    return setting(document.html, r"Shopify\.shop")


def endpoint(document: Document, default_origin: str, path: str) -> str:
    """The address of this path at the host that the page names for it, or else at the vendor's."""
    for found in re.finditer(re.escape(path).replace("/", _SLASH).removeprefix(_SLASH), document.html):
        if origin := _ORIGIN.search(document.html, max(0, found.start() - _LONGEST_ORIGIN), found.start()):
            return f"{origin[1]}://{origin[2]}{path}"
    return default_origin + path


def in_language(source: str, document: Document) -> str:
    """A source's name, with the language that its answers' dates will be written in."""
    language = document.language or ""
    return f"{source}:{language}" if re.fullmatch(r"[A-Za-z_-]{2,12}", language) else source
