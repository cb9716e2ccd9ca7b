"""A product's variants from every source, and the one of them that the page's address chooses."""

from dataclasses import fields
from urllib.parse import parse_qsl

from crawler.extract.product.address import variant_parameters
from crawler.extract.product.draft import Draft
from crawler.items import Offer, variant_keys

_OWN_FIELDS = ("price", "list_price", "gtin", "mpn")  # another variant's value would be wrong for this one
_SHARED_FIELDS = ("sku", "availability", "currency")  # the product's value stands where the variant has none


def complete(offers: list[Offer], others: list[Offer]) -> None:
    """Fills each variant's gaps from another source's account of it."""
    known = {key: each for each in others for key in (each.sku, _query(each.url)) if key}
    if len({each.sku for each in others}) < len(others):
        known = {key: each for key, each in known.items() if key != each.sku}
    for offer in offers:
        if other := known.get(_query(offer.url)) or known.get(offer.sku or ""):
            for field in fields(offer):
                if getattr(offer, field.name) is None:
                    setattr(offer, field.name, getattr(other, field.name))


def chosen_variant(offers: list[Offer], url: str) -> tuple[Offer, dict[str, str]] | None:
    """The variant that a URL's query chooses, and the parameters that do so."""
    asked = dict(parse_qsl(_query(url)))
    if not asked:
        return None
    queries = [dict(parse_qsl(_query(offer.url))) for offer in offers]
    # What all the variants' addresses share, such as the product's id, chooses none of them.
    shared = set.intersection(*(set(query.items()) for query in queries)) if queries else set()
    for offer, query in zip(offers, queries, strict=True):
        own = dict(item for item in query.items() if item not in shared)
        if own and own.items() <= asked.items():
            return offer, own | variant_parameters(url)
    named = variant_parameters(url)
    wanted = {value.casefold() for value in named.values()}
    by_name = [
        offer
        for offer in offers
        if (offer.sku or "").casefold() in wanted or set((offer.name or "").casefold().split(" / ")) == wanted
    ]
    return (by_name[0], named) if len(by_name) == 1 else None


def follow(variant: Offer, draft: Draft, *, is_shown: bool) -> None:
    """The product takes a variant's price, stock and codes. With `is_shown`, the page prints them too."""
    product = draft.product
    source = product.sources["offers"]
    others_skus = {each.sku for each in product.offers}
    for field in _OWN_FIELDS:
        is_printed = is_shown and product.sources.get(field) == "page"
        if getattr(variant, field) is not None or not is_printed:
            draft.correct(source, **{field: getattr(variant, field)})
    for field in _SHARED_FIELDS:
        value = getattr(variant, field)
        if value or (field == "sku" and product.sku in others_skus):
            draft.correct(source, **{field: value})
    place = next(place for place, each in enumerate(product.offers) if each is variant)
    product.variant = variant_keys(product.offers)[place]


def _query(url: str | None) -> str:
    return (url or "").partition("#")[0].partition("?")[2]
