"""The categories that a product is in, from its breadcrumb."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.structured import children
from crawler.extract.values.text import share_in, squeeze, words
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

_BREADCRUMBS = ", ".join(word_list("selectors.breadcrumb"))
_CATEGORY_LINK = ", ".join(word_list("selectors.category"))
_HOME = re.compile(any_word("breadcrumbs.home"))
_NO_CATEGORY = re.compile(any_word("breadcrumbs.no_category"))
_BRANDS = re.compile(any_word("labels.brand"))
_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?/?(?:(?:index|default|home)\.\w+)?", re.IGNORECASE)
_SEPARATOR = re.compile(r"(?:^|\s)(?:[>›»/|\\→❯·•]+|::|->)(?:\s|$)")
_ARROW = re.compile(r"(?:^|\s)(?:[>›»→❯]+|::|->)(?:\s|$)")  # after a link, a slash is part of a name
_BETWEEN_LINKS = re.compile(r"\n([>›»→❯]|::)\n.+\n\1\n")

_MOST_CRUMBS = 12  # a longer list is a menu
_LONGEST_CRUMB = 300
_DEEPEST_CRUMB = 8  # levels of elements
_BEFORE_HOME = 2  # crumbs: a label, or a link back
_MOST_TRAILS = 10
_NAME_IN_CRUMB = 0.8  # of the product's words; "Kettles" has too few of "Copper Kettle" to be the product


class Crumb(NamedTuple):
    name: str
    url: str | None


def declared_categories(document: Document, name: str) -> list[tuple[str, list[str]]]:
    """The syntax and the categories of each BreadcrumbList that has some."""
    roots, trails = document.structured, []
    for trail in (each for root in roots for each in (root, *children(root, "breadcrumb"))):
        if structured.is_a(trail, "BreadcrumbList"):
            items = children(trail, "itemListElement")[:_MOST_CRUMBS]
            items.sort(key=lambda item: structured.number(item.get("position")) or 0)
            if found := _categories(document, [_declared(document, item) for item in items], name):
                trails.append((trail["@syntax"], found))
    return trails


def shown_categories(document: Document, name: str) -> list[str]:
    for trail in _trails(document):
        # Themes also name the page's body, or its whole title bar, for the breadcrumb in it.
        if trail.tag not in ("body", "a", "li") and not trail.css_first("h1 ~ *, form"):
            crumbs = list(
                islice((each for each in _shown(document, trail) if words(each.name)), _MOST_CRUMBS + 1)
            )
            if len(crumbs) <= _MOST_CRUMBS and (found := _categories(document, crumbs, name)):
                return found
    link = document.body.css_first(_CATEGORY_LINK)
    return _categories(document, [Crumb(link.text(), None)], name) if link else []


def _trails(document: Document) -> Iterator[LexborNode]:
    """Those that are named for it, and then links with arrows between them, above the heading."""
    yield from document.body.css(_BREADCRUMBS)[:_MOST_TRAILS]
    flow, heading = document.view.flow, document.view.heading
    if heading and (arrows := _BETWEEN_LINKS.search(flow.text, 0, flow.start(heading))):
        yield flow.element_at(arrows.start(1))


def _declared(document: Document, entry: structured.Node) -> Crumb:
    item = next(iter(structured.values(entry.get("item"))), None)
    url = (item.get("@id") or item.get("url")) if isinstance(item, dict) else item
    name = structured.text(entry.get("name")) or (structured.text(item) if isinstance(item, dict) else None)
    return Crumb(name or "", document.absolute(structured.markup(url)))


def _shown(document: Document, trail: LexborNode) -> Iterator[Crumb]:
    """A crumb for each link, and for each piece of text between separators."""
    flow = document.view.flow
    start, end = flow.span(trail)
    linked: set[int] = set()  # the links, and list items, that have given their crumb
    for line in range(flow.line_at(start), flow.line_at(end - 1) + 1) if end > start else ():
        around = zones.ancestors(flow.element_at(flow.starts[line]), _DEEPEST_CRUMB)
        own = list(takewhile(lambda each: each.mem_id != trail.mem_id, around))
        link = next((each for each in own if each.tag == "a"), None)
        entry = next((each for each in reversed(own) if each.tag == "li"), link)
        if entry and entry.mem_id in linked:
            continue  # the rest of a link, or a crumb's menu of its siblings
        if link and entry:
            linked.add(entry.mem_id)
            yield Crumb(flow.text_in(link), document.absolute(link.attributes.get("href")))
        elif not flow.lines[line].endswith((":", "：", "?")):  # "You are here:"
            pieces = (_ARROW if linked else _SEPARATOR).split(flow.lines[line])
            yield from (Crumb(each, None) for each in pieces)


def _categories(document: Document, crumbs: list[Crumb], name: str) -> list[str]:
    named = [Crumb(squeeze(each.name).strip(" >›»/|:-"), each.url) for each in crumbs]
    kept = [each for each in named if words(each.name) and len(each.name) < _LONGEST_CRUMB]
    kept = [each for each in kept if not _NO_CATEGORY.fullmatch(each.name.lower())]
    homes = [i for i, each in enumerate(kept[: _BEFORE_HOME + 1]) if _is_home(document, each)]
    kept = kept[homes[0] + 1 :] if homes else kept
    if kept and _BRANDS.fullmatch(kept[0].name.lower()):
        return []
    # Whatever follows the product, such as "Next", is no category either.
    own = (i for i, each in reversed(list(enumerate(kept))) if _is_the_product(document, each, name))
    return list(dict.fromkeys(each.name for each in kept[: next(own, None)]))


def _is_home(document: Document, crumb: Crumb) -> bool:
    if _HOME.fullmatch(crumb.name.lower()) or crumb.name.lower().removeprefix("www.") == document.host:
        return True
    path = crumb.url and "/" + crumb.url.partition("://")[2].partition("/")[2]
    return bool(path and _HOME_PATH.fullmatch(path))


def _is_the_product(document: Document, crumb: Crumb, name: str) -> bool:
    if crumb.url in (document.url, document.canonical or document.url):
        return True
    if crumb.url:
        return words(crumb.name) == words(name)
    # With no link, it may also be the name cut short, the name with a brand before it, or the model.
    is_cut = len(words(crumb.name)) > 1 and share_in(crumb.name, name) >= _NAME_IN_CRUMB
    return is_cut or crumb.name.endswith(("...", "…")) or share_in(name, crumb.name) >= _NAME_IN_CRUMB
