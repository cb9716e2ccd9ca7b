"""Pairs a product's variants with those that it had before. Pure: no database."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from crawler.items import Offer, variant_keys

_IDENTIFIERS = ("sku", "gtin", "url", "name")  # the surest first
_KEPT_IF_UNREAD = (*_IDENTIFIERS, "mpn", "currency", "availability")


def paired(new: Sequence[Offer], old: Sequence[Offer]) -> dict[int, int]:
    """Maps each new variant's index to an old one's, if those two alone share an identifier."""
    pairs: dict[int, int] = {}
    for name in _IDENTIFIERS:
        news, olds = _places(new, name), _places(old, name)
        taken = set(pairs.values())
        for value in news.keys() & olds.keys():
            if news[value] not in pairs and olds[value] not in taken:
                pairs[news[value]] = olds[value]
    return pairs


def new_keys(new: Sequence[Offer], old: Sequence[Offer]) -> dict[str, str]:
    """Maps old key to new key, for each variant that has gained, lost or changed an identifier."""
    news, olds = variant_keys(new), variant_keys(old)
    if not (added := set(news) - set(olds)):
        return {}
    dropped = set(olds) - set(news)
    keys = {olds[was]: news[now] for now, was in paired(new, old).items()}
    return {was: now for was, now in keys.items() if was in dropped and now in added}


def completed(new: Sequence[Offer], old: Sequence[Offer]) -> list[Offer]:
    """The variants of a price check, with their empty fields filled from the earlier variants."""
    offers = list(new)
    for now, was in paired(new, old).items():
        unread = [name for name in _KEPT_IF_UNREAD if getattr(new[now], name) is None]
        offers[now] = replace(new[now], **{name: getattr(old[was], name) for name in unread})
    return offers


def _places(offers: Sequence[Offer], name: str) -> dict[str, int]:
    """Maps each value of the field to its variant's index, unless several variants have that value."""
    places = defaultdict(list)
    for place, offer in enumerate(offers):
        places[getattr(offer, name)].append(place)
    return {value: its[0] for value, its in places.items() if value and len(its) == 1}
