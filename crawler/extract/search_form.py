"""A shop's own search for some words, as a browser would send it."""

import codecs
import html
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from selectolax.lexbor import LexborNode

from crawler.extract import structured
from crawler.extract.addresses.paths import is_home
from crawler.extract.addresses.url_parts import changes_state, parameters, route_words, segments, without
from crawler.extract.document import Document
from crawler.extract.page import Search
from crawler.extract.visible.zones import ancestors, names
from crawler.extract.words import any_word
from crawler.platforms import all_platforms

_QUERY_NAME = re.compile(any_word("search.box"))
_SEARCH = re.compile(any_word("search.search"))
_OTHER_FORM = re.compile(any_word("search.other_forms"))
_BOX_PAGES = [re.compile(any_word(name)) for name in ("urls.search", "urls.shop_folder")]  # the best first
_TOKEN = re.compile(r"(?i)csrf|token|nonce|form_key")
_FINDS = re.compile(rf"find|result|{any_word('search.search')}")
# A form that is sent there fills a drop-down, which holds only the first few results.
_SUGGESTIONS = re.compile(r"/wp-json/|/api/|ajax|suggest|autocomplete")
_PLACEHOLDER = re.compile(r"\{[^{}]+\}|%7B\w+%7D")
_BOXES = 'input:is([type="search" i], [type="text" i], :not([type]))'
_BUTTONS = ':is(button:not([type="button" i], [type="reset" i]), input[type="submit" i])'
_SURE = 2  # one plain sign, such as a box named `q`, or two weak ones
_MOST_BOXES = 200
_MOST_LINKS = 2_000


def search_url(document: Document, query: str) -> str | None:
    """By the page's GET form, or else by its platform, or else by its schema.org SearchAction."""
    form = _best_form(document, query, is_post=False)
    if form and not _SUGGESTIONS.search(urlsplit(form.url).path):
        return form.url
    # The action goes last: SEO plug-ins declare the blog's search, which is not of products only.
    by_platform = (platform.search_url(document, query) for platform in all_platforms().values())
    own = next((url for url in by_platform if url and document.is_on_site(url)), None)
    return own or (form.url if form else _by_action(document, query))


def find_search(document: Document, query: str) -> Search | None:
    """As `search_url`, or else by a POST form, or else the way from a home page to the page with the box."""
    if url := search_url(document, query):
        return Search(url)
    return (
        _best_form(document, query, is_post=True)
        or _page_of_the_script(document)
        or _page_of_the_box(document)
    )


def _page_of_the_script(document: Document) -> Search | None:
    """A form may tell its script where the search is. Only a form on that page tells how to ask it."""
    for form in document.tree.css("form")[:_MOST_BOXES]:
        url = _address_for_a_script(form, document)
        if url and segments(url) != segments(document.url) and not changes_state(url):
            return Search(url, is_the_box=True)
    return None


def _address_for_a_script(form: LexborNode, document: Document) -> str | None:
    values = (value for name, value in form.attributes.items() if name.startswith("data-"))
    urls = (document.absolute(value) for value in values if value and "/" in value)
    return next(
        (
            url
            for url in urls
            if url and document.is_on_site(url) and any(map(_BOX_PAGES[0].fullmatch, route_words(url)[-1:]))
        ),
        None,
    )


def _page_of_the_box(document: Document) -> Search | None:
    """A site that is more than a shop may keep the box on a search page, or on the shop's own front page."""
    if not is_home(document.url) or scripted_box(document):
        return None
    urls = [url for _, href in document.links[:_MOST_LINKS] if (url := document.absolute(href))]
    for name in _BOX_PAGES:
        for url in urls:
            if (
                document.is_on_site(url)
                and any(map(name.fullmatch, route_words(url)[-1:]))
                and not changes_state(url)
            ):
                return Search(url, is_the_box=True)
    return None


def scripted_box(document: Document) -> str | None:
    """A selector for the search box of a page where `find_search` finds nothing, for a browser to type in."""
    box = max(document.tree.css(_BOXES)[:_MOST_BOXES], key=_box_score, default=None)
    if box is None or _box_score(box) < _SURE:
        return None
    for name in ("name", "id", "placeholder", "aria-label", "type"):
        if value := box.attrs.get(name):
            escaped = re.sub(r"[^\w -]", lambda found: f"\\{ord(found[0]):06x}", value)
            return f'input[{name}="{escaped}"]'
    return None


def _best_form(document: Document, query: str, *, is_post: bool) -> Search | None:
    scored = [found for found in _by_forms(document, query) if (found[1].body is not None) == is_post]
    return max(scored, key=lambda found: found[0])[1] if scored else None


def _by_forms(document: Document, query: str) -> Iterator[tuple[int, Search]]:
    for form in document.tree.css("form")[:_MOST_BOXES]:
        action = document.absolute(form.attrs.get("action") or document.url)
        box = max(form.css(f"{_BOXES}[name]"), key=_box_score, default=None)
        if not (action and box and document.is_on_site(action)) or form.css_first('[type="password"]'):
            continue
        about = f"{names(form)} {form.attrs.get('role')} {form.attrs.get('action')}".lower()
        score = _box_score(box) + bool(_SEARCH.search(about))
        score += _SURE * _is_sent_by_a_search_button(form)
        is_post = (form.attrs.get("method") or "").lower() == "post"
        fields = list(_fields(form, box, query, with_button=is_post))
        encoded = urlencode(fields, encoding=_encoding(form, document), errors="xmlcharrefreplace")
        action = action.partition("#")[0]
        search = Search(action, encoded) if is_post else Search(f"{action.partition('?')[0]}?{encoded}")
        # Its own address stands in for an action that a script is to supply.
        is_scripted = (form.attrs.get("action") or "#").startswith("#") and (
            "onsubmit" in form.attrs or _address_for_a_script(form, document)
        )
        if score >= _SURE and not (is_scripted or _OTHER_FORM.search(about) or _is_a_command(search.url)):
            yield score + any(value == "product" for _, value in fields), search


def _is_a_command(url: str) -> bool:
    """Some shops put their token in every form, and a search may be named as `action=find`."""
    named = parameters(url)
    harmless = {name for name in named if _TOKEN.search(name) or _FINDS.match(named[name].lower())}
    return changes_state(without(url, harmless.__contains__))


def _is_sent_by_a_search_button(form: LexborNode) -> bool:
    labels = (button.text(strip=True) or button.attrs.get("value") or "" for button in form.css(_BUTTONS))
    return len(form.css(_BOXES)) == 1 and any(_SEARCH.fullmatch(label.lower()) for label in labels)


def _box_score(box: LexborNode) -> int:
    get = box.attributes.get
    around = " ".join(names(node) for node in ancestors(box, 2))
    said = f"{get('placeholder')} {get('aria-label')} {around}".lower()
    is_named = bool(_QUERY_NAME.fullmatch((get("name") or get("id") or "")[:100].lower()))
    label = (get("placeholder") or get("aria-label") or "").lower()
    is_labelled = bool(_SEARCH.match(label)) and not _OTHER_FORM.search(label)
    return _SURE * is_named + _SURE * (get("type") == "search") + bool(_SEARCH.search(said)) + is_labelled


def _fields(form: LexborNode, box: LexborNode, query: str, *, with_button: bool) -> Iterator[tuple[str, str]]:
    """What a browser sends when only the box has been filled. The button is the one that follows the box."""
    is_past_box = False
    for field in form.css(":is(input, select, button)"):
        value = None if "disabled" in field.attrs else _default(field)
        if field.mem_id == box.mem_id:  # a script may enable the box that suits the screen
            value, is_past_box = query, True
        elif with_button and is_past_box and field.css_matches(_BUTTONS):
            value, with_button = field.attrs.get("value") or "", False
        if value is not None and (name := field.attrs.get("name")):
            yield name, value


def _default(field: LexborNode) -> str | None:
    attributes = field.attributes
    if field.tag == "select":
        option = field.css_first("option[selected]") or field.css_first("option")
        return (option.attributes.get("value", option.text(strip=True)) or "") if option else None
    if "checked" in attributes:
        return attributes.get("value", "on") or ""
    return attributes.get("value") or "" if (attributes.get("type") or "").lower() == "hidden" else None


def _encoding(form: LexborNode, document: Document) -> str:
    for label in (form.attrs.get("accept-charset") or "").replace(",", " ").split():
        with suppress(LookupError, ValueError):
            "".encode(label)  # refuses a codec that is not for text
            return codecs.lookup(label).name
    return document.encoding


def _by_action(document: Document, query: str) -> str | None:
    words = quote(query, safe="", encoding=document.encoding, errors="xmlcharrefreplace")
    for action in structured.of_type(document.structured, "SearchAction"):
        for target in structured.values(action.get("target")):
            written = structured.markup(target.get("urlTemplate") if isinstance(target, dict) else target)
            # Templates escape JSON as if it were HTML. Only whole entities count, or &copy=1 would be one.
            template = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), (written or "")[:2_000])
            filled, count = _PLACEHOLDER.subn(words, template, count=1)
            if count and (url := document.absolute(filled)) and document.is_on_site(url):
                return url
    return None
