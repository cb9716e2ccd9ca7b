"""What one fetch says of a product, as rows, and how that combines with what is stored. Pure: no database."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

import orjson

from crawler.fields import OFFER_AMOUNTS, OFFER_FIELDS, PRODUCT_FIELDS
from crawler.items import Gone, Offer, Only, Product, SeenOnCard, Type, shop_of, variant_keys
from crawler.store import values
from crawler.store.backends.backend import Fields
from crawler.store.products import variants
from crawler.store.tables import PRODUCTS, SEARCH_POSITION
from crawler.urls import without_secrets

PRICES_ONLY = ("prices", "card")  # the values of `only` that leave most fields unread

_COPIED = (*PRODUCT_FIELDS, *SEARCH_POSITION, "sources", "extra", "doubts")
_BLANK = (None, "", "[]", "{}")
_OLD_VARIANTS = "the product's price has changed since its variants were read"


class Sighting(NamedTuple):
    row: Fields  # of products
    offers: list[Fields]
    start_page: Fields | None
    only: Only | None


def product_sighting(product: Product) -> Sighting:
    """Raises one of values.UNFIT."""
    url, fetched_at = values.address(product.url), values.moment(product.fetched_at or values.now())
    row = {
        "url": url,
        **{name: values.stored(getattr(product, name), PRODUCTS.type_of(name)) for name in _COPIED},
        "shop": shop_of(url),
        **dict.fromkeys(("fetched_at", "first_seen", "confirmed_at"), fetched_at),
        "confirmed_by": "card" if product.only == "card" else "page",
        "details_at": None if product.only in PRICES_ONLY else fetched_at,
        **dict.fromkeys(("gone_at", "reviews_since")),
    }
    for name in ("sources", "extra", "doubts"):
        if not row[name].startswith("{"):
            raise TypeError(f"{name} is not a dict")
    if product.only == "card" and product.availability:
        row["sources"] = values.as_json(product.sources | {"availability": "card"})
    start_page = {"url": as_start_page(product.start_url or url), "product_url": url, "gone_at": None}
    start_page["variant"] = values.text(product.variant)
    offers = offer_rows(url, fetched_at, product.offers)
    return Sighting(row, offers, start_page if product.start_url else None, product.only)


def offer_rows(url: str, fetched_at: str, offers: Sequence[Offer]) -> list[Fields]:
    return [
        {"product_url": url, "variant": values.text(key), "position": position, "fetched_at": fetched_at}
        | {name: values.stored(getattr(offer, name), type_) for name, type_ in OFFER_FIELDS.items()}
        for position, (key, offer) in enumerate(zip(variant_keys(offers), offers, strict=True), 1)
    ]


def offers_of(row: Fields) -> list[Offer]:
    return [Offer(**values.with_amounts(offer, OFFER_AMOUNTS)) for offer in orjson.loads(row["offers"])]


def notice_row(notice: Gone | SeenOnCard) -> Fields:
    """Raises one of values.UNFIT."""
    row = {name: values.stored(value, PRODUCTS.type_of(name)) for name, value in asdict(notice).items()}
    return row | {
        "url": values.address(notice.url),
        "fetched_at": values.moment(row["fetched_at"] or values.now()),
    }


def as_start_page(url: str) -> str:
    return without_secrets(values.address(url))


def is_stale(seen: Fields, stored: Fields) -> bool:
    time: str = seen["fetched_at"]
    return time < (stored["fetched_at"] or "") or time <= (stored["gone_at"] or "")


def later_card(stored: Fields, seen: Fields) -> Fields:
    is_later = (stored["confirmed_at"] or "") > seen["confirmed_at"]
    return {name: stored[name] for name in ("confirmed_by", "confirmed_at") if is_later}


def merged(stored: Fields | None, seen: Fields, only: Only | None) -> Fields:
    """The product's row after a new fetch. Each field is from the latest fetch that read it."""
    row = seen
    if stored:
        if not is_stale(seen, stored):
            older, row = stored, with_prices(stored, seen, only) if only in PRICES_ONLY else seen
        elif (seen["details_at"] or "") > (stored["details_at"] or "") and not stored["gone_at"]:
            older, row = seen, with_prices(seen, stored, "prices")  # a cached page, after a price check
        else:
            older, row = seen, stored
        row = row | {name: older[name] for name in SEARCH_POSITION if row[name] is None}
        row |= later_card(stored, row) | {name: stored[name] for name in ("first_seen", "reviews_since")}
    return row | {"filled": sum((row[name] not in _BLANK) << bit for bit, name in enumerate(PRODUCT_FIELDS))}


def with_prices(fuller: Fields, seen: Fields, only: Only | None) -> Fields:
    """Combines a price check with an earlier full row, which gives the fields that the check left out."""
    taken = _fields_read(fuller, seen, only)
    row = seen | {name: fuller[name] for name in PRODUCT_FIELDS if name not in taken}
    row["details_at"] = fuller["details_at"]
    row["extra"] = values.as_json(orjson.loads(fuller["extra"]) | orjson.loads(seen["extra"]))
    notes = {
        column: {name: note for name, note in orjson.loads(fuller[column]).items() if name not in taken}
        | {name: note for name, note in orjson.loads(seen[column]).items() if name in taken}
        for column in ("sources", "doubts")
    }
    if earlier := offers_of(fuller):
        if "offers" in taken:
            row["offers"] = values.stored(variants.completed(offers_of(seen), earlier), Type.OFFERS)
        elif row["price"] not in (fuller["price"], *(offer.price for offer in earlier)):
            notes["doubts"]["offers"] = _OLD_VARIANTS
    return row | {column: values.as_json(its) for column, its in notes.items()}


def _fields_read(fuller: Fields, seen: Fields, only: Only | None) -> set[str]:
    stated = {name for name in PRODUCT_FIELDS if seen[name] not in _BLANK}
    taken = {name for name in stated if fuller[name] in _BLANK}
    taken |= stated & {"price", "list_price", "currency", "availability", "offers"}
    if only == "prices" or seen["price"] not in (None, fuller["price"]):
        taken |= {"price", "list_price"}
    if only == "prices" or not fuller["details_at"]:  # a card may shorten the name
        taken |= stated & {"name"}
    # A card that has lost its "Sold out" badge no longer says so, and neither does a page that is back.
    if fuller["gone_at"] or orjson.loads(fuller["sources"]).get("availability") == "card":
        taken.add("availability")
    return taken
