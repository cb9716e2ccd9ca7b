"""The elements by which a shop's product pages are told from its other pages, with no words."""

from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.layout.products import Landmark
from crawler.extract.layout.slots import step_of
from crawler.extract.layout.votes import digest
from crawler.extract.product.amounts import amounts
from crawler.extract.product.evidence import Evidence
from crawler.extract.visible import zones

ALIKE, UNLIKE = 0.65, 0.35  # shares of the landmarks; between the two, they leave the kind open

_ABOVE, _BELOW = 200, 1_200  # characters of text around the heading
_MOST_ELEMENTS = 6_000
_MOST_NEAR = 60
_FEWEST_LANDMARKS = 3
_NO_LANDMARKS = frozenset(
    ["body", "script", "style", "svg", "path", "g", "use", "br", "option", "meta", "link"]
)
_CONTROLS = frozenset(["form", "button", "input", "select", "label"])


def parts(document: Document) -> frozenset[int]:
    """Digests of the paths on a page that is no product's."""
    body = document.tree.body
    return frozenset(map(digest, {path for _, path in _paths(body)} if body else ()))


def landmarks(page: Evidence) -> list[Landmark]:
    """The product's own elements near its heading, nearest first."""
    area, flow = page.area, page.area.view.flow
    selling = [*(each.price.start for each in page.shared(amounts)), *area.buy_buttons]
    nearest: dict[str, tuple[int, LexborNode]] = {}
    for element, path in _paths(area.summary) if isinstance(area.summary, LexborNode) else ():
        if (offset := flow.start(element) - area.top) >= _BELOW:
            break
        is_telling = "." in path or "#" in path or element.tag in _CONTROLS  # any page may have a `div > p`
        is_nearer = path not in nearest or abs(offset) < nearest[path][0]
        if offset > -_ABOVE and is_telling and is_nearer and not area.view.zones.of(element):
            nearest[path] = abs(offset), element

    def sells(element: LexborNode) -> bool:
        start, end = flow.span(element)
        return element.mem_id not in area.around_heading and (
            any(start <= position < end for position in selling)
            or any(box.tag in _CONTROLS for box in zones.ancestors(element, zones.IN_ITS_BLOCK))
        )

    found = sorted(nearest.items(), key=lambda each: each[1][0])[:_MOST_NEAR]
    return [Landmark(path, sells(element)) for path, (_, element) in found]


def _paths(block: LexborNode) -> Iterator[tuple[LexborNode, str]]:
    """Each element, with the path from its parent."""
    steps = {parent.mem_id: step_of(parent)} if (parent := block.parent) else {}
    for element in islice(block.traverse(), _MOST_ELEMENTS):
        if element.tag not in _NO_LANDMARKS and element.is_element_node and (parent := element.parent):
            step = steps[element.mem_id] = step_of(element)
            yield element, f"{steps.get(parent.mem_id) or step_of(parent)} > {step}"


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
