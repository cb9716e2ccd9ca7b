"""Candidates for the SKU, the GTIN and the MPN."""

from collections.abc import Iterator

from crawler.extract import structured
from crawler.extract.product import accounts, labels, variants
from crawler.extract.product.amounts import shown_price
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.fields import code
from crawler.extract.product.labels import labelled, printed_sku
from crawler.extract.product.titles import code_in_heading
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot, offered
from crawler.extract.values.text import plain


def declared_or_labelled(page: Evidence, name: str) -> list[Candidate]:
    declared = [each for account in accounts.declared(page) for each in account.offers(name)]
    if name == "sku":
        printed = _in_place_of_the_declared(page, declared) if declared else shown_sku(page, name)
    else:
        codes = page.area.lasting(labelled)
        value = labels.shown_gtin(codes) if name == "gtin" else labels.first_code(codes, name)
        printed = offered(value if _shows_the_lead(page) else None, Slot("page", label=name))
    return variants.with_the_lead(page, name, declared + printed)


def shown_sku(page: Evidence, name: str) -> list[Candidate]:
    return offered(page.area.lasting(printed_sku), Slot("page", label=name))


def stand_in_for_sku(page: Evidence, name: str) -> Iterator[Candidate]:
    """For a page that calls nothing its SKU, the first other code that the shop knows the product by."""
    for slot, value in _other_codes(page):
        for each in offered(value, slot):
            yield each
            if not (page.layout and page.layout.signals(name, each)):
                return


def _other_codes(page: Evidence) -> Iterator[tuple[Slot, str | None]]:
    document, codes = page.document, page.area.lasting(labelled)
    for node in page.nodes:
        identifier = structured.text(node.get("productID") or node.get("productGroupID")) or ""
        yield Slot(node["@syntax"], "productID"), code(identifier.partition(" ")[0])
    tag = "product:retailer_item_id"
    yield Slot("opengraph", tag), code(plain(document.meta.get(tag, "")))
    yield Slot("page", "h1"), code_in_heading(document)
    # osCommerce and its descendants call their code the model, and others just "Item".
    for kind in ("model", "bare"):
        yield Slot("page", label=kind), labels.first_code(codes, kind, within=labels.NEAR)
    yield Slot("url"), labels.sku_in_address(page.area)
    yield Slot("page", label="upc"), labels.first_code(codes, "own_upc")
    yield Slot("state", "sku"), labels.sku_in_scripts(page.area)


def _in_place_of_the_declared(page: Evidence, declared: list[Candidate]) -> list[Candidate]:
    """Shoppers know a product by the code that is printed, unless that is just one variant's."""
    codes = [] if any(each.sku for each in page.value("offers") or ()) else page.area.lasting(labelled)
    printed = labels.first_code(codes, "sku", within=labels.NEAR)
    if (
        not printed
        or not any(map(str.isdigit, printed))
        or any(each.value == declared[0].value for each in codes)
    ):
        return []
    return offered(printed, Slot("page", label="sku"), weights.PRINTED_IN_ITS_PLACE)


def _shows_the_lead(page: Evidence) -> bool:
    """The codes that a page prints are those of the variant whose price it prints."""
    shown = shown_price(page)
    return not page.value("offers") or bool(shown and shown.value == page.value("price"))
