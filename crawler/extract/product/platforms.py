"""The variants that WooCommerce and Magento list for their own scripts."""

import re
from typing import Any
from urllib.parse import urlencode

from crawler.extract import money, structured
from crawler.extract.loose_json import object_at, objects_in
from crawler.extract.product.address import with_query
from crawler.extract.product.area import Area
from crawler.extract.product.draft import MAX_OFFERS
from crawler.extract.product.fields import code
from crawler.extract.product.gtin import gtin
from crawler.extract.structured import text
from crawler.items import Offer

_MAGENTO = re.compile(r'Config"\s*:\s*(?=\{\s*"attributes")')


def platform_variants(area: Area) -> list[Offer]:
    for form in area.in_summary("form[data-product_variations^='[']"):
        listed = next(iter(objects_in(form.attributes["data-product_variations"] or "")), None)
        variations = [each for each in structured.values(listed)[:MAX_OFFERS] if isinstance(each, dict)]
        return [_woocommerce(area.document.url, each) for each in variations]
    for script in area.document.scripts:
        if script.attrs.get("type") == "text/x-magento-init" and (found := _MAGENTO.search(script.text())):
            return _magento(_object(object_at(found.string, found.end())))
    return []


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
