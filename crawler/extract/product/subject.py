"""Which of a page's schema.org products the page is about."""

from itertools import islice, takewhile
from urllib.parse import unquote

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.product.area import Area
from crawler.extract.structured import Node
from crawler.extract.values.text import share_in, words
from crawler.extract.visible import zones
from crawler.extract.visible.heading import heading_text
from crawler.urls import without_tracking

PRODUCT_TYPES = ("Product", "ProductGroup", "ProductModel", "IndividualProduct", "Vehicle", "Car")
# These are products only when they are on sale.
_GOODS = ("Book", "SoftwareApplication", "VideoGame", "Movie", "MusicAlbum")
_OF_EVERY_VARIANT = ("@type", "@syntax", "description", "brand", "manufacturer", "aggregateRating")
_MAX_ROOTS = 2_000
_MAX_CANDIDATES = 200

# A node's fit is the share of its name's words that the page's heading and titles hold, 0 to 1, and:
_IS_THIS_PAGE = 2.0  # it has the page's address, or holds its heading
_ONLY_ITS_ADDRESS = 0.5  # templates also give the page's address to the products that it recommends
_IS_ANOTHER_PAGE = -1.0
_SAME_NAME = 0.7
_SIMILAR_NAME = 0.5


def subject_nodes(area: Area) -> list[Node]:
    """The nodes that describe the page's own product, best first. Shops often describe it twice."""
    document = area.document
    candidates = [
        node
        for node in _grouped(_candidates(document.structured))[:_MAX_CANDIDATES]
        if _is_own(document, node)
    ]
    if not candidates:
        return []
    heading = document.view.heading
    page_names = f"{heading_text(heading) if heading else ''} {document.titles}"
    fits = [(_fit(document, node, page_names), node) for node in candidates]
    best_fit, best = max(fits, key=lambda pair: pair[0])
    name = _name(best)
    rivals = [node for node in candidates if _name(node) and not _same_product(node, best)]
    if best_fit < 0 or (rivals and best_fit < _SAME_NAME):
        return []
    if len(rivals) > 1 and best_fit < _IS_THIS_PAGE and share_in(name, page_names) < _SAME_NAME:
        return []
    twins = [
        node
        for fit, node in fits
        if fit >= 0
        and (_same_product(node, best) or (not rivals and not _name(node)) or fit >= _IS_THIS_PAGE)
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


def _grouped(products: list[Node]) -> list[Node]:
    """Variants that each point to their group, as one group that has them as `hasVariant`."""
    members: dict[str | None, list[Node]] = {}
    groups: dict[str | None, Node] = {
        _group_id(each): each for each in products if structured.is_a(each, "ProductGroup")
    }
    for product in products:
        parent = next(iter(structured.values(product.get("isVariantOf"))), None)
        if isinstance(parent, dict):
            groups.setdefault(key := _group_id(parent), parent)
        else:
            named = (_group_id(each) for each in groups.values() if parent and each.get("@id") == parent)
            key = next(named, None) or structured.text(product.get("inProductGroupWithID") or parent)
        if key:
            members.setdefault(key, []).append(product)
    for key, variants in islice(members.items(), _MAX_CANDIDATES):
        shared = {name: value for name, value in variants[0].items() if name in _OF_EVERY_VARIANT}
        group = groups.get(key, {})
        if len(variants) == 1:  # the other variants have pages of their own
            whole = {name: value for name, value in group.items() if name != "hasVariant"} | variants[0]
        else:
            columns = zip(*(_name(each).split() for each in variants), strict=False)
            common = takewhile(lambda column: len(set(column)) == 1, columns)
            shared["name"] = " ".join(column[0] for column in common).strip(" -–,/(")
            whole = shared | group | {"hasVariant": group.get("hasVariant") or variants}
        parts = {id(each) for each in (group, *variants)}
        products = [whole, *(each for each in products if id(each) not in parts)]
    return products


def _group_id(group: Node) -> str | None:
    return structured.text(group.get("productGroupID") or group.get("@id") or group.get("name"))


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
    fit = share_in(_name(node), page_names)
    element, heading = node.get("@element"), document.view.heading
    if element and heading and any(box.mem_id == element.mem_id for box in zones.ancestors(heading, -1)):
        return _IS_THIS_PAGE + fit
    written = structured.markup(node.get("url"))
    if not (url := document.absolute(written)):
        link = element.css_first("a[href]") if element is not None and fit < _SAME_NAME else None
        return _IS_ANOTHER_PAGE if link and share_in(_name(node), link.text()) == 1 else fit
    if _place(url) == _place(document.url) or _place(url) == _place(document.canonical or ""):
        return fit + (_IS_THIS_PAGE if fit >= _SIMILAR_NAME else _ONLY_ITS_ADDRESS)
    return fit if fit >= _SAME_NAME or not page_names.strip() else _IS_ANOTHER_PAGE


def _place(url: str) -> str:
    return unquote(without_tracking(url)).partition("://")[2].partition("/")[2].rstrip("/").lower()
