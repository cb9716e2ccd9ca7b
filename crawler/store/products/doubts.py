"""Doubts about prices: those that a page raised, and the one raised by a tenfold jump."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

import orjson

from crawler.store.backends.backend import Fields

_FAR = 10  # a lost decimal point, or cents read as units, moves a price by at least this factor
_MOVED_FAR = "it moved tenfold or more, from "


def price_doubt(doubts: Mapping[str, str], *, of_variant: bool = False) -> str | None:
    """Why a product's price, or that of one of its variants, may be wrong."""
    return (doubts.get("offers") if of_variant else None) or doubts.get("price") or doubts.get("currency")


def doubts_of_terms(doubts: Mapping[str, str], *, of_variant: bool = False) -> dict[str, str]:
    """The doubts about price, currency and stock, which a row of the history keeps."""
    kept = {name: doubts[name] for name in ("price", "currency", "availability") if name in doubts}
    return kept | ({"price": doubts["offers"]} if of_variant and "offers" in doubts else {})


def doubt_of_move(history: Sequence[Fields], seen: Fields) -> str | None:
    """The doubt about a price that is far from the one before it. It lasts for as long as that price does."""
    priced = [row for row in history if row["price"] is not None]
    if not priced or seen["price"] is None:
        return None
    last = priced[-1]
    if last["currency"] != seen["currency"] and None not in (last["currency"], seen["currency"]):
        return None
    if last["price"] == seen["price"]:
        doubt = _doubt_in(last)
        return doubt if doubt.startswith(_MOVED_FAR) else None
    if not _are_far(last["price"], seen["price"]):
        return None
    trusted = next((row for row in reversed(priced) if not _doubt_in(row)), last)
    # A price that has come back from a doubted one needs no doubt of its own.
    return f"{_MOVED_FAR}{last['price']:.2f}" if _are_far(trusted["price"], seen["price"]) else None


def _doubt_in(row: Fields) -> str:
    return str(orjson.loads(row["doubts"]).get("price", ""))


def _are_far(old: Decimal, new: Decimal) -> bool:
    return old > 0 and (new >= _FAR * old or _FAR * new <= old)
