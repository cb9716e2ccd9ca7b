"""What the state that a framework embeds says of the product."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import reduce
from typing import Any, NamedTuple

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.layout.products import DataPrice
from crawler.extract.product.fields import MAX_OFFERS, code, image_urls, with_offers
from crawler.extract.product.gtin import gtin
from crawler.extract.product.payloads import in_attributes, payloads
from crawler.extract.product.statements import availability_word
from crawler.extract.product.titles import heading_of, title_of
from crawler.extract.resolver.candidates import Account
from crawler.extract.structured import text
from crawler.extract.values import money
from crawler.extract.values.long_text import long_text
from crawler.extract.values.text import words
from crawler.extract.words import any_word, word_list
from crawler.items import Offer

Data = dict[str, Any]

_NAMES = word_list("state_keys.name")
_PRICES = word_list("state_keys.price")
_AMOUNTS = (*_PRICES, *word_list("state_keys.amount"))
_LIST_PRICES = word_list("state_keys.list_price")
_VARIANTS = word_list("state_keys.variants")
_IN_STOCK = word_list("state_keys.in_stock")
_SLUGS = word_list("state_keys.slug")
_TELLING_KEYS = frozenset([*_NAMES, *_VARIANTS])
_OF_STOCK = re.compile("stock|availab", re.IGNORECASE)
_FORMER = re.compile(any_word("price_names.former"), re.IGNORECASE)
_VARIANTS_KEY = '"variants'
_MAX_OBJECTS = 30_000
_DEEPEST_PRICE = 4  # levels of objects around an amount
_MOST_ROWS = 20  # of a list that may hold the variants
_MAY_BE_CENTS = 100  # a bare 1299 may as well be 12.99


class State(NamedTuple):
    data: Data
    is_priced: bool  # by keys that we know; an article has the page's name too


def product_state(document: Document) -> State:
    """The embedded object that has the page's name, or its address. It is empty if there is none."""
    name = heading_of(document) or title_of(document) or ""
    wanted = words(name)
    slug = document.url.partition("?")[0].rstrip("/").rpartition("/")[2]
    found = []
    for _, data in zip(range(_MAX_OBJECTS), structured.walk(payloads(document, name)), strict=False):
        has_the_name = bool(name) and name in data.values()  # under any key
        if _TELLING_KEYS.isdisjoint(data) and not has_the_name:
            continue
        own = words(_first_text(data, *_NAMES) or "")
        if not own:  # analytics may name only the variants, as "Product - Variant"
            own = [word for each in variants_of(data)[:1] for word in words(text(each.get("name")) or "")]
            own = own[: len(wanted)]
        keys = [data.get(key) for key in _SLUGS]
        has_the_slug = slug and slug in [str(each) for each in keys if isinstance(each, str | int)]
        if has_the_name or (own and (own == wanted or has_the_slug)):
            found.append(State(data, "variants" in data or not data.keys().isdisjoint(_PRICES)))
    return max(
        found,
        key=lambda each: (
            bool(variants_of(each.data)),
            each.is_priced,
            _has_figures(each.data),
            len(each.data),
        ),
        default=State({}, is_priced=False),
    )


def mentions_variants(document: Document) -> bool:
    return bool(document.scripts_with(_VARIANTS_KEY)) or any(
        _VARIANTS_KEY in each for each in in_attributes(document)
    )


def _has_figures(data: Data) -> bool:
    """As a product has, and a breadcrumb of its name has not."""
    return any(isinstance(each, int | float | dict) or _rows(each) for each in data.values())


def state_account(document: Document, key: DataPrice | None) -> Account:
    """`key` is where the shop's other pages have shown the price to be."""
    data, is_priced = document.lasting(product_state)
    offers = [state_offer(each, key=key) for each in variants_of(data)]
    if key and key.rows not in _VARIANTS:
        learnt = [state_offer(each, key=key) for each in _rows(data.get(key.rows))]
        offers = learnt if _may_be_variants(learnt) else offers
    own = state_offer(data, key=key)
    if not (is_priced or any(each.price for each in (own, *offers))):
        return Account("state", {})
    values = {
        "name": _first_text(data, *_NAMES),
        "sku": code(_first_text(data, *word_list("state_keys.sku"))),
    }
    priced = [each for each in offers if each.price]
    stated = with_offers({}, [own]) | with_offers(values | descriptive_values(document), priced)
    return Account("state", stated, {"price": ".".join(key.path)} if key else {})


def descriptive_values(document: Document) -> dict[str, object]:
    """What the state says of the product, apart from its name, its code and its terms."""
    data = document.lasting(product_state).data
    images = structured.values(data.get("images") or data.get("image"))
    return {
        "brand": _first_text(data, *word_list("state_keys.brand")),
        "seller": _first_text(data, *word_list("state_keys.seller")),
        "description": long_text(structured.markup(data.get("description"))),
        "images": image_urls(document, map(_image, images)),
    }


def _may_be_variants(offers: list[Offer]) -> bool:
    """A list under an unknown key may also hold one price for each quantity or currency."""
    labels = [each.sku or each.name for each in offers]
    are_told_apart = all(label and label not in money.CODES for label in labels)
    return len(offers) == 1 or (
        bool(offers) and are_told_apart and len({each.currency for each in offers}) == 1
    )


def keys_of_price(document: Document, price: Decimal) -> list[DataPrice]:
    """The places in the product's state that hold this amount, in units or in cents."""
    data = document.lasting(product_state).data
    tables = [("", [data]), *((name, _rows(value)[:_MOST_ROWS]) for name, value in data.items())]
    found = {
        DataPrice(name, path, amount != price)
        for name, rows in tables
        for row in rows
        for path, amount in _numbers(row, _DEEPEST_PRICE)
        if amount in (price, 100 * price) and not _FORMER.search(" ".join(path))
    }
    return sorted(found, key=lambda each: (not each.rows, each.path[0] not in _PRICES, each))


def _numbers(data: Data, depth: int) -> Iterator[tuple[tuple[str, ...], Decimal | None]]:
    for key, value in data.items():
        if isinstance(value, dict) and depth:
            yield from (((key, *path), amount) for path, amount in _numbers(value, depth - 1))
        elif isinstance(value, int | float) or (isinstance(value, str) and value.replace(".", "").isdigit()):
            yield (key,), money.amount(value)


def _first_text(data: Data, *keys: str) -> str | None:
    return next(filter(None, (text(data[key]) for key in keys if key in data)), None)


def _image(image: Any) -> str | None:
    address = (image.get("url") or image.get("src")) if isinstance(image, dict) else image
    return address if isinstance(address, str) and "/" in address else None


def variants_of(data: Data) -> list[Data]:
    return next(filter(None, (_rows(data[key]) for key in _VARIANTS if key in data)), [])


def _rows(value: object) -> list[Data]:
    if isinstance(value, dict):  # a GraphQL connection
        value = value.get("nodes") or [edge.get("node") for edge in structured.children(value, "edges")]
    return [each for each in value[:MAX_OFFERS] if isinstance(each, dict)] if isinstance(value, list) else []


def state_offer(data: Data, *, key: DataPrice | None = None, in_cents: bool = False) -> Offer:
    in_cents = key.in_cents if key else in_cents
    price, currency = _price(data, _PRICES, in_cents=in_cents, is_known=bool(key))
    if key and (amount := money.amount(reduce(_member, key.path, data))):
        price = amount.scaleb(-2) if in_cents else amount
    in_stock = next((data[name] for name in _IN_STOCK if isinstance(data.get(name), bool)), None)
    said = (value for name, value in data.items() if isinstance(value, str) and _OF_STOCK.search(name))
    return Offer(
        name=_first_text(data, "public_title", "title", "name", "label"),
        sku=code(_first_text(data, "sku", "code")),
        gtin=next(
            filter(None, (gtin(text(data[k])) for k in word_list("state_keys.gtin") if k in data)), None
        ),
        mpn=code(_first_text(data, *word_list("state_keys.mpn"))),
        price=price,
        list_price=_price(data, _LIST_PRICES, in_cents=in_cents, is_known=bool(key))[0],
        currency=currency,
        availability=next(
            filter(None, map(availability_word, said)),
            None if in_stock is None else "InStock" if in_stock else "OutOfStock",
        ),
    )


def _member(data: Any, key: str) -> Any:
    return data.get(key) if isinstance(data, dict) else None


def _price(
    data: Data, keys: tuple[str, ...], *, in_cents: bool, is_known: bool, depth: int = _DEEPEST_PRICE
) -> tuple[Decimal | None, str | None]:
    """An amount and its currency. `is_known` says that the shop's other pages have shown its unit."""
    currency = money.currency_code(_first_text(data, *word_list("state_keys.currency")))
    if (cents := money.amount(data.get("centAmount"))) and data.get("fractionDigits", 2) in (0, 2, 3):
        return cents.scaleb(-int(data.get("fractionDigits", 2))), currency
    for value in (data[key] for key in keys if key in data):
        if isinstance(value, dict) and depth:
            price, inner = _price(
                value, _AMOUNTS, in_cents=in_cents and is_known, is_known=is_known, depth=depth - 1
            )
            if price:
                return price, inner or currency
        elif price := money.amount(value, currency):
            if in_cents and (isinstance(value, int) or (is_known and str(value).isdigit())):
                return price.scaleb(-2), currency
            is_unclear = str(value).isdigit() and price >= _MAY_BE_CENTS and not is_known
            return (None if is_unclear else price), currency
    return None, currency
