"""Candidates for the description, the brand, the seller, the pictures, the categories and the specs."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from crawler.extract.product import description, labels
from crawler.extract.product.area import Area
from crawler.extract.product.categories import declared_categories, shown_categories
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.images import shown_images
from crawler.extract.product.specs import declared_specs, shown_specs
from crawler.extract.resolver.candidates import Candidate, Slot, key_of, offered
from crawler.extract.values.long_text import long_text
from crawler.extract.values.text import share_in

_MENTIONS_THE_NAME = 0.5  # a text with this share of the name's words is about the product
_SHOWN: dict[str, Callable[[Area], object]] = {
    "brand": labels.shown_brand,
    "seller": labels.shown_seller,
    "specs": shown_specs,
}


def declared(page: Evidence, name: str) -> list[Candidate]:
    if name == "specs":
        slots = ((node, Slot(node["@syntax"], "additionalProperty")) for node in page.nodes)
        return [each for node, slot in slots for each in offered(declared_specs(node), slot)]
    trails = page.document.lasting(declared_categories, page.value("name") or "")
    # A plugin may add a second trail, by the brand.
    by_category = (each for each in trails if len(trails) == 1 or each[1] != [page.value("brand")])
    syntax, categories = next(chain(by_category, trails), ("", []))
    return offered(_without_codes(page, categories), Slot(syntax, "itemListElement"))


def shown(page: Evidence, name: str) -> list[Candidate]:
    area, product = page.area, page.value("name") or ""
    value: object
    if name == "images":
        value = area.lasting(shown_images, product)
    elif name == "categories":
        value = _without_codes(page, page.document.lasting(shown_categories, product))
    else:
        value = area.lasting(_SHOWN[name])
    return offered(value, Slot("page", label=name))


def _without_codes(page: Evidence, categories: list[str]) -> list[str]:
    """Some shops end the breadcrumb with the product's code."""
    return [each for each in categories if each not in (page.value("sku"), page.value("mpn"))]


def _named(page: Evidence, name: str) -> Iterator[Candidate]:
    return _descriptions(page, Slot("page", label=name), description.named_descriptions(page.area))


def _in_opengraph(page: Evidence, name: str) -> Iterator[Candidate]:
    text = page.document.meta.get("og:description", "")
    return _descriptions(page, Slot("opengraph", "og:description"), [(long_text(text), text)])


def _first_paragraph(page: Evidence, name: str) -> Iterator[Candidate]:
    return _descriptions(page, Slot("page", "p"), description.first_paragraph(page.area))


def _in_meta(page: Evidence, name: str) -> Iterator[Candidate]:
    text = page.document.meta.get("description", "")
    return _descriptions(page, Slot("meta", "description"), [(long_text(text), text)])


def _descriptions(page: Evidence, slot: Slot, texts: Iterable[tuple[str | None, str]]) -> Iterator[Candidate]:
    """`texts` has each one's markup and text, best first. One that names the product is not the theme's."""
    for nth, (markup, text) in enumerate(texts):
        if key_of(text) in (key_of(page.value("name")), key_of(page.document.title)):
            continue
        is_about_it = share_in(page.value("name") or "", text) >= _MENTIONS_THE_NAME
        if is_about_it or not description.is_shop_notice(text, is_named=slot.source == "page"):
            for each in offered(markup, slot._replace(nth=nth), key=key_of(text)):
                each.is_weighed = is_about_it
                yield each


DESCRIPTIONS = (_named, _in_opengraph, _first_paragraph, _in_meta)
