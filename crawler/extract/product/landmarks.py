"""The elements by which a shop's product pages are told from its other pages, with no words."""

from collections.abc import Iterable
from itertools import islice

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.layout.products import Landmark
from crawler.extract.layout.slots import path_of
from crawler.extract.layout.votes import digest
from crawler.extract.product.amounts import amounts
from crawler.extract.product.evidence import Evidence
from crawler.extract.visible import zones

ALIKE, UNLIKE = 0.65, 0.35  # shares of the landmarks; between the two, they leave the kind open

_LEVELS = 2
_ABOVE, _BELOW = 200, 1_200  # characters of text around the heading
_MOST_ELEMENTS = 6_000
_MOST_NEAR = 150
_FEWEST_LANDMARKS = 3
_NO_LANDMARKS = frozenset(
    ["body", "script", "style", "svg", "path", "g", "use", "br", "option", "meta", "link"]
)
_CONTROLS = frozenset(["form", "button", "input", "select", "label"])


def parts(document: Document) -> frozenset[int]:
    """Digests of the paths on a page that is no product's."""
    elements = islice(document.tree.body.traverse(), _MOST_ELEMENTS) if document.tree.body else ()
    paths = {path_of(each, _LEVELS) for each in elements if each.is_element_node}
    return frozenset(map(digest, paths))


def landmarks(page: Evidence) -> list[Landmark]:
    """The product's own elements near its heading, nearest first."""
    area, flow = page.area, page.area.view.flow
    selling = [*(each.price.start for each in page.once(amounts)), *area.buy_buttons]
    block = area.summary if isinstance(area.summary, LexborNode) else page.document.tree.body
    near = (
        each
        for each in (islice(block.traverse(), _MOST_ELEMENTS) if block else ())
        if -_ABOVE < flow.start(each) - area.top < _BELOW and each.is_element_node
        if each.tag not in _NO_LANDMARKS
    )
    found: dict[str, bool] = {}
    for element in sorted(near, key=lambda each: abs(flow.start(each) - area.top))[:_MOST_NEAR]:
        path = path_of(element, _LEVELS)
        is_telling = "." in path or "#" in path or element.tag in _CONTROLS  # any page may have a `div > p`
        if not is_telling or path in found or area.view.zones.of(element):
            continue
        start, end = flow.span(element)
        found[path] = element.mem_id not in area.around_heading and (
            any(start <= position < end for position in selling)
            or any(box.tag in _CONTROLS for box in zones.ancestors(element, zones.IN_ITS_BLOCK))
        )
    return [Landmark(*each) for each in found.items()]


def likeness(page: Evidence) -> float | None:
    """The share of the landmarks that a page has, with or without those that sell. None with too few."""
    known = page.layout.landmarks if page.layout else []
    if len(known) < _FEWEST_LANDMARKS:
        return None
    has = {each: page.document.tree.css_first(each.path) is not None for each in known}
    lasting = [is_there for each, is_there in has.items() if not each.sells]
    return max(_share(has.values()), _share(lasting) if len(lasting) >= _FEWEST_LANDMARKS else 0)


def _share(answers: Iterable[bool]) -> float:
    listed = list(answers)
    return sum(listed) / len(listed)
