"""Records on their way through Redis: a line of JSON for each, and a stream entry for each page."""

from decimal import Decimal

import orjson

from crawler.fields import OFFER_AMOUNTS, PRODUCT_AMOUNTS
from crawler.items import Comment, Link, Offer, Product, Record, WebPage
from crawler.store.values import with_amounts

_KINDS: dict[str, type[Record]] = {"product": Product, "comment": Comment, "page": WebPage}
_NAMES = {cls: name for name, cls in _KINDS.items()}


def encode(record: Record) -> bytes:
    name = _NAMES.get(type(record)) or next(name for name, cls in _KINDS.items() if isinstance(record, cls))
    return orjson.dumps((name, record), default=_plain, option=orjson.OPT_NON_STR_KEYS)


def decode(line: bytes) -> Record:
    name, fields = orjson.loads(line)
    if name == "product":
        fields = with_amounts(fields, PRODUCT_AMOUNTS)
        fields["offers"] = [Offer(**with_amounts(offer, OFFER_AMOUNTS)) for offer in fields["offers"]]
    elif name == "page":
        fields["links"] = [Link(**link) for link in fields["links"]]
    return _KINDS[name](**fields)


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return str(value)
    raise TypeError
