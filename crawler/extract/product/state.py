"""A product's fields from the state that a framework embeds."""

from decimal import Decimal
from typing import Any

from crawler.extract import money, structured
from crawler.extract.document import Document
from crawler.extract.long_text import long_text
from crawler.extract.product.address import with_query
from crawler.extract.product.draft import MAX_OFFERS, Draft
from crawler.extract.product.fields import code, image_urls
from crawler.extract.product.gtin import gtin
from crawler.extract.product.payloads import payloads
from crawler.extract.product.stock import availability_word
from crawler.extract.structured import text
from crawler.extract.text import words
from crawler.extract.words import word_list
from crawler.items import Offer

State = dict[str, Any]

_NAMES = word_list("state_keys.name")
_PRICES = word_list("state_keys.price")
_AMOUNTS = (*_PRICES, *word_list("state_keys.amount"))
_IN_STOCK = word_list("state_keys.in_stock")
_SLUGS = word_list("state_keys.slug")
_MAX_OBJECTS = 30_000
_DEEPEST_PRICE = 4  # levels of objects around an amount
_MAY_BE_CENTS = 100  # a bare 1299 may as well be 12.99


def product_state(document: Document, name: str | None) -> State | None:
    """The embedded object with a price that has the page's name, or its address."""
    wanted = words(name or "")
    slug = document.url.partition("?")[0].rstrip("/").rpartition("/")[2]
    found = []
    for _, state in zip(range(_MAX_OBJECTS), structured.walk(payloads(document)), strict=False):
        if "variants" not in state and state.keys().isdisjoint(_PRICES):
            continue
        own = words(_name(state) or "")
        keys = [state.get(key) for key in _SLUGS]
        if own and (own == wanted or (slug and slug in [str(k) for k in keys if isinstance(k, str | int)])):
            found.append(state)
    return max(found, key=lambda state: ("variants" in state, len(state)), default=None)


def read_state(document: Document, state: State, draft: Draft) -> None:
    images = structured.values(state.get("images") or state.get("image"))
    draft.fill(
        "state",
        name=_name(state),
        sku=code(_first_text(state, *word_list("state_keys.sku"))),
        brand=_first_text(state, *word_list("state_keys.brand")),
        seller=_first_text(state, *word_list("state_keys.seller")),
        description=long_text(structured.markup(state.get("description"))),
        images=image_urls(document, (_image(image) for image in images)),
    )
    draft.fill_from_offers("state", state_variants(document, state))
    draft.fill_from_offers("state", [_offer(state, is_shopify=_is_shopify(state))])


def state_variants(document: Document, state: State) -> list[Offer]:
    offers = []
    for variant in _variants(state)[:MAX_OFFERS]:
        offer = _offer(variant, is_shopify=_is_shopify(state))
        if _is_shopify(state) and (number := (text(variant.get("id")) or "").rpartition("/")[2]).isdigit():
            offer.url = with_query(document.url, f"variant={number}")
        offers.append(offer)
    return [offer for offer in offers if offer.price]


def _is_shopify(state: State) -> bool:
    return "variants" in state and ("handle" in state or "gid" in state)


def _name(state: State) -> str | None:
    """Shopify's analytics object names only its variants, as "Product - Variant"."""
    if "gid" in state and "title" not in state and (variants := _variants(state)):
        return (text(variants[0].get("name")) or "").removesuffix(
            f" - {text(variants[0].get('public_title'))}"
        )
    return _first_text(state, *_NAMES)


def _first_text(state: State, *keys: str) -> str | None:
    return next(filter(None, (text(state[key]) for key in keys if key in state)), None)


def _image(image: Any) -> str | None:
    address = (image.get("url") or image.get("src")) if isinstance(image, dict) else image
    return address if isinstance(address, str) and "/" in address else None


def _variants(state: State) -> list[State]:
    variants = state.get("variants")
    if isinstance(variants, dict):  # a GraphQL connection
        edges = structured.children(variants, "edges")
        variants = variants.get("nodes") or [edge.get("node") for edge in edges]
    return [variant for variant in structured.values(variants) if isinstance(variant, dict)]


def _offer(state: State, *, is_shopify: bool) -> Offer:
    # Shopify's product JSON counts in hundredths, whatever the currency.
    price, currency = _price(state, _PRICES, hundredths=is_shopify)
    in_stock = next((state[key] for key in _IN_STOCK if isinstance(state.get(key), bool)), None)
    said = availability_word(_first_text(state, *word_list("state_keys.availability")))
    return Offer(
        name=_first_text(state, "public_title", "title", "name"),
        sku=code(_first_text(state, "sku")),
        gtin=next(filter(None, (gtin(text(state.get(key))) for key in word_list("state_keys.gtin"))), None),
        mpn=code(_first_text(state, *word_list("state_keys.mpn"))),
        price=price,
        list_price=_price(state, word_list("state_keys.list_price"), hundredths=is_shopify)[0],
        currency=currency,
        availability=said or (None if in_stock is None else "InStock" if in_stock else "OutOfStock"),
    )


def _price(
    state: State, keys: tuple[str, ...], *, hundredths: bool, depth: int = _DEEPEST_PRICE
) -> tuple[Decimal | None, str | None]:
    currency = money.currency_code(_first_text(state, *word_list("state_keys.currency")))
    if (cents := money.amount(state.get("centAmount"))) and state.get("fractionDigits", 2) in (0, 2, 3):
        return cents.scaleb(-int(state.get("fractionDigits", 2))), currency
    for value in (state[key] for key in keys if key in state):
        if isinstance(value, dict) and depth:
            price, inner = _price(value, _AMOUNTS, hundredths=False, depth=depth - 1)
            if price:
                return price, inner or currency
        elif price := money.amount(value, currency):
            if isinstance(value, int) and hundredths:
                return price.scaleb(-2), currency
            return (None if str(value).isdigit() and price >= _MAY_BE_CENTS else price), currency
    return None, currency
