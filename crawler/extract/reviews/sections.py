"""The parts of a page that are about reviews."""

import re

from selectolax.lexbor import LexborNode

from crawler.extract.document import HEADINGS, Document
from crawler.extract.reviews.belonging import Surroundings, topic_of_names
from crawler.extract.reviews.candidates import named_elements
from crawler.extract.reviews.roles import names_of
from crawler.extract.reviews.words import mentions_reviews

# These bound the work on a hostile page. A real one has a section or two.
MAX_SECTIONS = 12
_MOST_ELEMENTS = 500
_MOST_NAMED = 5_000
_LONGEST_HEADING = 300
_HEADING_WRAPPERS = 2
_BESIDE_A_HEADING = 40  # characters, such as a count or a link, that still belong to its wrapper

_TABS = ':is(a[href*="#"], [aria-controls], [data-bs-target])'
_PANEL_ID = re.compile(r"[\w-]{4,60}", re.ASCII)
_CONTAINERS = frozenset(("div", "section", "ul", "ol", "table", "article", "aside", "details", "main"))


def review_sections(document: Document) -> list[LexborNode]:
    """The outermost elements that are named for reviews, or that hold a heading about them."""
    every = document.select(HEADINGS)
    headings = [
        each for tag in ("h2", "h3", "h4") for each in [h for h in every if h.tag == tag][:_MOST_ELEMENTS]
    ]
    about_reviews = [
        each for each in headings if len(text := each.text()) < _LONGEST_HEADING and mentions_reviews(text)
    ]
    found = [section for each in about_reviews[: 2 * MAX_SECTIONS] if (section := _under(each))]
    found += [
        each for each in document.select('[id*="review" i]')[:_MOST_ELEMENTS] if each.tag in _CONTAINERS
    ]
    named = named_elements(document)[:_MOST_NAMED]
    found += [each for each in named if each.tag in _CONTAINERS and topic_of_names(names_of(each.attributes))]
    found += _tab_panels(document)
    surroundings = Surroundings()
    outermost = _outermost(found)[: 4 * MAX_SECTIONS]
    return [each for each in outermost if surroundings.about_reviews(each) is not False][:MAX_SECTIONS]


def _tab_panels(document: Document) -> list[LexborNode]:
    """What a tab that says "Reviews" opens, whatever that is called."""
    names: set[str] = set()
    for tab in document.select(_TABS)[:_MOST_ELEMENTS]:
        attributes = tab.attributes
        target = attributes.get("data-bs-target") or attributes.get("href") or ""
        name = attributes.get("aria-controls") or target.partition("#")[2]
        # Those named for reviews have been found already.
        if _PANEL_ID.fullmatch(name) and "review" not in name.lower():
            label = tab.text(strip=True)
            names |= {name} if len(label) < _BESIDE_A_HEADING and mentions_reviews(label) else set()
    selectors = [f'[id$="{name}"]' for name in sorted(names)]
    panels = document.tree.css(", ".join(selectors[:MAX_SECTIONS])) if selectors else []
    return [each for each in panels if each.tag in _CONTAINERS]


def _under(heading: LexborNode) -> LexborNode | None:
    """The element around a heading and what it heads. A heading may have a wrapper or two of its own."""
    section = heading.parent
    for _ in range(_HEADING_WRAPPERS):
        if (
            section is None
            or section.tag == "section"
            or len(section.text(strip=True)) > len(heading.text(strip=True)) + _BESIDE_A_HEADING
        ):
            break
        section = section.parent
    return section


def _outermost(elements: list[LexborNode]) -> list[LexborNode]:
    unique = {element.mem_id: element for element in elements}
    is_inside: dict[int, bool] = dict.fromkeys(unique, True)  # whether a node's children are within a section
    kept = []
    for element in unique.values():
        path = []
        parent = element.parent
        while parent is not None and parent.mem_id not in is_inside:
            path.append(parent.mem_id)
            parent = parent.parent
        inside = parent is not None and is_inside[parent.mem_id]
        is_inside.update(dict.fromkeys(path, inside))
        if not inside:
            kept.append(element)
    return kept
