"""Records on their way through Redis: a line of JSON for each, and a stream entry for each page."""

from decimal import Decimal

import orjson

from crawler.fields import OFFER_AMOUNTS, PRODUCT_AMOUNTS
from crawler.items import (
    CardRead,
    Comment,
    Gone,
    Link,
    ListedUrl,
    Notice,
    Offer,
    Product,
    Record,
    RulesUsed,
    SeenOnCard,
    ShopLayout,
    WatchList,
    WebPage,
)
from crawler.store.values import with_amounts

_KINDS: dict[str, type[Record | Notice]] = {
    "product": Product,
    "comment": Comment,
    "page": WebPage,
    "gone": Gone,
    "card": SeenOnCard,
    "card_read": CardRead,
    "rules": RulesUsed,
    "layout": ShopLayout,
    "watch_list": WatchList,
}
_NAMES = {cls: name for name, cls in _KINDS.items()}


def encode(record: Record | Notice) -> bytes:
    name = _NAMES.get(type(record)) or next(name for name, cls in _KINDS.items() if isinstance(record, cls))
    return orjson.dumps((name, record), default=_plain, option=orjson.OPT_NON_STR_KEYS)


def decode(line: bytes) -> Record | Notice:
    name, fields = orjson.loads(line)
    if name == "product":
        fields = with_amounts(fields, PRODUCT_AMOUNTS)
        fields["offers"] = [Offer(**with_amounts(offer, OFFER_AMOUNTS)) for offer in fields["offers"]]
    elif name == "page":
        fields["links"] = [Link(**link) for link in fields["links"]]
    elif name == "watch_list":
        entries = (entry | {"cells": list(map(tuple, entry["cells"]))} for entry in fields["entries"])
        fields["entries"] = [ListedUrl(**entry) for entry in entries]
    return _KINDS[name](**fields)


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return str(value)
    raise TypeError
