"""The table of fields: what a page can state about a product, a variant or a review, and its type.

It is read from the records in items.py, and drives the rules file, the three databases, the exports,
`extract` and the fill rates. A new field takes a line there, a reader and a migration.
"""

from typing import Annotated, Final, get_args, get_origin, get_type_hints

from crawler.items import Comment, Offer, Product, Type


def _fields_of(record: type) -> dict[str, Type]:
    hints = get_type_hints(record, include_extras=True)
    return {name: get_args(hint)[1] for name, hint in hints.items() if get_origin(hint) is Annotated}


PRODUCT_FIELDS: Final = _fields_of(Product)
OFFER_FIELDS: Final = _fields_of(Offer)
COMMENT_FIELDS: Final = _fields_of(Comment)

PRODUCT_AMOUNTS: Final = tuple(name for name, type_ in PRODUCT_FIELDS.items() if type_ is Type.MONEY)
OFFER_AMOUNTS: Final = tuple(name for name, type_ in OFFER_FIELDS.items() if type_ is Type.MONEY)


def is_stated(value: object) -> bool:
    """Whether a field has a value. Zero and False are values."""
    return value not in (None, "", [], {})
