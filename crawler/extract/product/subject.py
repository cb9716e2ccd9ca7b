"""Which of a page's schema.org products the page is about."""

from urllib.parse import unquote

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.structured import Node
from crawler.extract.text import share_in, words
from crawler.extract.visible import zones
from crawler.extract.visible.heading import heading_text
from crawler.urls import without_tracking

PRODUCT_TYPES = ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car")
# These are products only when they are on sale.
_GOODS = ("Book", "SoftwareApplication", "VideoGame", "Movie", "MusicAlbum")
_MAX_ROOTS = 2_000
_MAX_CANDIDATES = 200


def subject_nodes(document: Document) -> list[Node]:
    """The nodes that describe the page's own product, best first. Shops often describe it twice."""
    candidates = [
        node for node in _candidates(document.structured)[:_MAX_CANDIDATES] if _is_own(document, node)
    ]
    if not candidates:
        return []
    heading = document.view.heading
    page_names = f"{heading_text(heading) if heading else ''} {document.titles}"
    fits = [(_fit(document, node, page_names), node) for node in candidates]
    best_fit, best = max(fits, key=lambda pair: pair[0])
    name = _name(best)
    rivals = [node for node in candidates if _name(node) and not _same_product(node, best)]
    if best_fit < 0 or (rivals and best_fit < 0.7):
        return []
    if len(rivals) > 1 and best_fit < 2 and share_in(name, page_names) < 0.7:
        return []
    twins = [
        node
        for fit, node in fits
        if fit >= 0 and (_same_product(node, best) or (not rivals and not _name(node)) or fit >= 2)
    ]
    return sorted(twins, key=lambda node: "offers" not in node and "hasVariant" not in node)


def _candidates(roots: list[Node]) -> list[Node]:
    found: dict[int, Node] = {}
    for root in roots[:_MAX_ROOTS]:
        held = [
            child for key in ("mainEntity", "about", "object") for child in structured.children(root, key)
        ]
        for node in (root, *held):
            if structured.is_a(node, *PRODUCT_TYPES) or (structured.is_a(node, *_GOODS) and "offers" in node):
                found[id(node)] = node
            elif structured.is_a(node, "Offer"):
                for item in structured.children(node, "itemOffered"):
                    found[id(item)] = {"offers": node, **item}
    return list(found.values())


def _is_own(document: Document, node: Node) -> bool:
    element = node.get("@element")
    return element is None or not document.view.zones.of(element) & (zones.RELATED | zones.NAVIGATION)


def _name(node: Node) -> str:
    return structured.text(node.get("name")) or ""


def _same_product(one: Node, other: Node) -> bool:
    if one is other or words(_name(one)) == words(_name(other)) != []:
        return True
    sku = structured.text(one.get("sku"))
    if sku and sku == structured.text(other.get("sku")):
        return True
    told_twice = one["@syntax"] != other["@syntax"]
    return told_twice and max(share_in(_name(one), _name(other)), share_in(_name(other), _name(one))) == 1


def _fit(document: Document, node: Node, page_names: str) -> float:
    """Above 2: it is this page by its address or its heading. Below 0: it is another page's product."""
    fit = share_in(_name(node), page_names)
    element, heading = node.get("@element"), document.view.heading
    if element and heading and any(box.mem_id == element.mem_id for box in zones.ancestors(heading, 30)):
        return 2 + fit
    written = structured.markup(node.get("url"))
    if not (url := document.absolute(written)):
        link = element.css_first("a[href]") if element is not None and fit < 0.7 else None
        return -1 if link and share_in(_name(node), link.text()) == 1 else fit
    if _place(url) == _place(document.url) or _place(url) == _place(document.canonical or ""):
        return fit + (2 if fit >= 0.5 else 0.5)
    return fit if fit >= 0.7 or (not page_names.strip()) else -1


def _place(url: str) -> str:
    return unquote(without_tracking(url)).partition("://")[2].partition("/")[2].rstrip("/").lower()
