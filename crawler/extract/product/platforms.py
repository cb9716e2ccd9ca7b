"""What WooCommerce, Magento and Shopify put in a product's page for their own scripts."""

import re
from typing import Any
from urllib.parse import urlencode

from crawler.extract import money, structured
from crawler.extract.document import Document
from crawler.extract.loose_json import object_at, objects_in
from crawler.extract.product.address import with_query
from crawler.extract.product.area import Area
from crawler.extract.product.fields import MAX_OFFERS, code
from crawler.extract.product.gtin import gtin
from crawler.extract.product.state import product_state, state_offer, variants_of
from crawler.extract.structured import text
from crawler.items import Offer, Product

_MAGENTO = re.compile(r'Config"\s*:\s*(?=\{\s*"attributes")')


def platform_product(document: Document) -> Product | None:
    """The product as far as a known platform's data gives it. The readers ask no more of platforms."""
    offers = _woocommerce_variants(document) or _magento_variants(document) or _shopify_variants(document)
    return Product(url=document.url, offers=offers) if offers else None


def _woocommerce_variants(document: Document) -> list[Offer]:
    selector = "form[data-product_variations^='[']"
    for form in Area(document).in_summary(selector) if document.tree.css_first(selector) else ():
        listed = next(iter(objects_in(form.attributes["data-product_variations"] or "")), None)
        variations = [each for each in structured.values(listed)[:MAX_OFFERS] if isinstance(each, dict)]
        return [_woocommerce(document.url, each) for each in variations]
    return []


def _magento_variants(document: Document) -> list[Offer]:
    for script in document.tree.css('script[type="text/x-magento-init"]'):
        if found := _MAGENTO.search(script.text()):
            return _magento(_object(object_at(found.string, found.end())))
    return []


def _shopify_variants(document: Document) -> list[Offer]:
    """Its product JSON counts in hundredths, whatever the currency."""
    state = document.shared(product_state).data if '"variants' in document.html else {}
    offers = []
    for variant in variants_of(state) if "handle" in state or "gid" in state else ():
        offer = state_offer(variant, in_cents=True)
        if (number := (text(variant.get("id")) or "").rpartition("/")[2]).isdigit():
            offer.url = with_query(document.url, f"variant={number}")
        offers.append(offer)
    return [offer for offer in offers if offer.price]


def _woocommerce(url: str, variation: dict[str, Any]) -> Offer:
    chosen = {
        key: value for key, each in _object(variation.get("attributes")).items() if (value := text(each))
    }
    in_stock = variation.get("is_in_stock")
    return Offer(
        name=" / ".join(chosen.values()) or None,
        sku=code(text(variation.get("sku"))),
        gtin=gtin(text(variation.get("global_unique_id"))),
        price=money.amount(variation.get("display_price")),
        list_price=money.amount(variation.get("display_regular_price")),
        availability=None if in_stock is None else "InStock" if in_stock else "OutOfStock",
        url=with_query(url, urlencode(chosen, errors="replace")) if chosen else None,
    )


def _magento(config: dict[str, Any]) -> list[Offer]:
    labels: dict[str, list[str]] = {}
    for attribute in _object(config.get("attributes")).values():
        for option in structured.children(_object(attribute), "options"):
            for variant in structured.values(option.get("products")):
                labels.setdefault(str(variant), []).append(text(option.get("label")) or "")
    return [
        Offer(
            name=" / ".join(labels.get(variant, ())) or None,
            sku=code(text(_object(config.get("sku")).get(variant))),
            price=money.amount(_object(_object(prices).get("finalPrice")).get("amount")),
            list_price=money.amount(_object(_object(prices).get("oldPrice")).get("amount")),
        )
        for variant, prices in list(_object(config.get("optionPrices")).items())[:MAX_OFFERS]
    ]


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
