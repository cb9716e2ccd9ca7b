"""The address of a shop's own search for some words."""

import re
from urllib.parse import quote, urlencode

from selectolax.lexbor import LexborNode

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.visible.zones import names
from crawler.extract.words import any_word

_QUERY_NAME = re.compile(any_word("search.box"))
_SEARCH = re.compile(any_word("search.search"))
_OTHER_FORM = re.compile(any_word("search.other_forms"))
_PLACEHOLDER = re.compile(r"\{[^{}]+\}|%7B\w+%7D")


def search_url(document: Document, query: str) -> str | None:
    """By the page's GET search form, or else by its schema.org SearchAction."""
    # The form goes first: SEO plug-ins declare the blog's search, and the form adds "products only".
    forms = [found for form in document.tree.css("form")[:100] if (found := _by_form(document, form, query))]
    return max(forms, key=lambda found: found[0])[1] if forms else _by_action(document, query)


def _by_form(document: Document, form: LexborNode, query: str) -> tuple[int, str] | None:
    attributes = form.attributes
    if (attributes.get("method") or "get").lower() != "get" or form.css_first('[type="password"]'):
        return None
    action = document.absolute(attributes.get("action") or document.url)
    boxes = form.css('input[name]:is([type="search" i], [type="text" i], :not([type]))')
    if not action or not boxes or not document.is_on_site(action):
        return None
    box = max(boxes, key=_box_score)
    about = f"{names(form)} {attributes.get('role')} {attributes.get('action')}".lower()
    score = _box_score(box) + bool(_SEARCH.search(about)) - 3 * bool(_OTHER_FORM.search(about))
    if score < 2:
        return None
    pairs = []
    for field in form.css(":is(input, select)[name]:not([disabled])"):
        value = query if field.mem_id == box.mem_id else _default(field)
        if value is not None:
            pairs.append((field.attributes["name"] or "", value))
    score += any(value == "product" for _, value in pairs)
    return score, f"{action.partition('#')[0].partition('?')[0]}?{urlencode(pairs, errors='replace')}"


def _box_score(box: LexborNode) -> int:
    get = box.attributes.get
    said = f"{get('placeholder')} {get('aria-label')} {names(box)}".lower()
    named = bool(_QUERY_NAME.fullmatch((get("name") or "")[:100].lower()))
    return 2 * named + 2 * (get("type") == "search") + bool(_SEARCH.search(said))


def _default(field: LexborNode) -> str | None:
    """What a browser sends for a field that nobody touched."""
    attributes = field.attributes
    if field.tag == "select":
        option = field.css_first("option[selected]") or field.css_first("option")
        return (option.attributes.get("value", option.text(strip=True)) or "") if option else None
    if (attributes.get("type") or "").lower() == "hidden" or "checked" in attributes:
        return attributes.get("value") or ""
    return None


def _by_action(document: Document, query: str) -> str | None:
    for action in structured.of_type(document.structured, "SearchAction"):
        for target in structured.values(action.get("target")):
            template = (
                structured.markup(target.get("urlTemplate") if isinstance(target, dict) else target) or ""
            )
            filled, count = _PLACEHOLDER.subn(
                quote(query, safe="", errors="replace"), template[:2_000], count=1
            )
            if count and (url := document.absolute(filled)) and document.is_on_site(url):
                return url
    return None
