"""What happened to one product between two runs. Pure: no database."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Final, NamedTuple

import orjson

from crawler.items import shop_of
from crawler.store.backends.backend import Fields
from crawler.store.products.doubts import price_doubt
from crawler.store.products.jobs import MISSES_TO_BE_UNLISTED

LABELS: Final = {
    "new": "New",
    "repriced": "Repriced",
    "unpriced": "Price withdrawn",
    "priced": "Priced again",
    "restocked": "Restocked",
    "sold_out": "Sold out",
    "vanished": "Vanished",
    "unlisted": "Left the results, but its page answers",
    "new_reviews": "New reviews",
}
KINDS: Final = tuple(kind for kind in LABELS if kind != "new_reviews")

ON_SALE = {"InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder"}
_SAME_PERCENT = Decimal("0.5")  # points by which rounding each variant's price may part one discount
# The parts of a _State that come from each field of a history.
_PARTS = {
    "price": ("price", "has_price", "price_doubt"),
    "currency": ("currency",),
    "availability": ("availability", "stock_doubt"),
}


@dataclass(frozen=True, kw_only=True)
class Change:
    kind: str
    url: str
    shop: str = ""
    name: str | None = None
    variant: str | None = None  # its key; None for the product as a whole
    variant_name: str | None = None
    price: Decimal | None = None
    currency: str | None = None
    availability: str | None = None
    old_price: Decimal | None = None
    old_currency: str | None = None
    old_availability: str | None = None
    percent: Decimal | None = None  # negative for a cut; None between two currencies
    doubt: str | None = None  # why its new or its old value may be wrong
    reviews: int | None = None  # how many are new
    run: int = 0  # that found it


class _State(NamedTuple):
    """A product or a variant after a run. A value that the page no longer shows keeps its last reading."""

    price: Decimal | None
    currency: str | None
    availability: str | None
    has_price: bool
    gone: bool
    run: int  # of its last change
    price_doubt: str | None
    stock_doubt: str | None

    @property
    def is_on_sale(self) -> bool | None:
        if self.gone:
            return False
        return self.availability in ON_SALE if self.availability else None


@dataclass
class ProductHistory:
    url: str
    name: str | None
    first_run: int
    last_run: int
    misses: list[int]  # the complete runs that lacked it and asked for its page, since it was last listed
    rows: list[Fields] = field(default_factory=list)
    variant_rows: dict[str, list[Fields]] = field(default_factory=dict)
    variant_names: dict[str, str | None] = field(default_factory=dict)
    watched: Collection[str] = ()  # the variants that its start pages chose, if each chose one

    @cached_property
    def eventful_runs(self) -> set[int]:
        histories = (self.rows, *self.variant_rows.values())
        return {self.first_run, *self.misses, *(row["run"] for rows in histories for row in rows)}

    def between(self, after: int, until: int) -> Iterator[Change]:
        """The net changes that the runs later than `after` found, up to and with `until`."""
        if after < self.first_run <= until:
            yield self._change("new", _state(self.rows, self.first_run), run=self.first_run)
        after = max(after, self.first_run)
        if not any(after < run <= until for run in self.eventful_runs):
            return
        was, now = _ends(self.rows, after, until)
        if now and was:
            yield from self._absences(was, now, after, until)
            if not now.gone:
                yield from self._terms(was, now, after, until)

    def _absences(self, was: _State, now: _State, after: int, until: int) -> Iterator[Change]:
        # A complete run that asked for its page and found no product there is as good as a 404.
        unanswered = [run for run in self.misses if run > self.last_run][:1]
        if vanished := unanswered + [now.run] * (now.gone and not was.gone):
            if after < min(vanished) <= until:
                yield self._change("vanished", now, run=min(vanished))
        elif len(self.misses) >= MISSES_TO_BE_UNLISTED:
            run = self.misses[MISSES_TO_BE_UNLISTED - 1]
            if after < run <= until and not now.gone:
                yield self._change("unlisted", now, run=run)

    def _terms(self, was: _State, now: _State, after: int, until: int) -> Iterator[Change]:
        """The changes in price and stock. One that all variants share is given once, for the product."""
        own = list(self._compare(was, now))
        states = {key: _ends(rows, after, until) for key, rows in self.variant_rows.items()}
        kept = {key: (a, b) for key, (a, b) in states.items() if a and b and not (a.gone or b.gone)}
        if not kept:  # it has no variants, or they cannot be told from the earlier ones
            yield from own
            return
        variants = [change for key, (a, b) in states.items() if b for change in self._compare(a, b, key)]
        if self.watched and all(key in states for key in self.watched):
            yield from (change for change in variants if change.variant in self.watched)
            yield from (change for change in own if was.gone and change.kind == "restocked")
            return
        for change in own:
            if change.kind == "repriced" and not _moved_alike(variants, len(kept)):
                # Its price is that of its cheapest or its first variant, and may only have passed to another.
                old_prices = {a.price for a, _ in states.values() if a}
                if was.price in old_prices and now.price in {b.price for _, b in states.values() if b}:
                    continue
                yield change
            else:
                alike = (each.doubt for each in variants if each.kind == change.kind and each.doubt)
                doubt = change.doubt or next(alike, None)
                variants = [each for each in variants if each.kind != change.kind]
                yield replace(change, doubt=doubt)
        yield from variants

    def _compare(self, was: _State | None, now: _State, variant: str | None = None) -> Iterator[Change]:
        if was is None:
            if not now.gone:
                yield self._change("new", now, variant)
            return
        # A variant with no stated stock is on sale for as long as the page offers it.
        before, after = (s.is_on_sale if variant is None else s.is_on_sale is not False for s in (was, now))
        stock_changed = None not in (before, after) and before != after
        if stock_changed:
            kind = "restocked" if after else "sold_out"
            old_stock = None if was.gone and variant else was.availability
            doubt = _either(now.stock_doubt, was.stock_doubt) or now.price_doubt
            yield self._change(kind, now, variant, old_availability=old_stock, doubt=doubt)
        if now.gone:
            return
        old = {
            "old_price": was.price,
            "old_currency": was.currency,
            "doubt": _either(now.price_doubt, was.price_doubt),
        }
        same_currency = was.currency == now.currency or None in (was.currency, now.currency)
        if was.price is not None and now.price is not None and (was.price != now.price or not same_currency):
            percent = _percent(was.price, now.price) if same_currency else None
            yield self._change("repriced", now, variant, percent=percent, **old)
        elif was.has_price != now.has_price and not stock_changed:  # many shops hide a sold-out price
            change = self._change("priced" if now.has_price else "unpriced", now, variant, **old)
            yield change if now.has_price else replace(change, price=None, currency=None)

    def _change(self, kind: str, state: _State | None, variant: str | None = None, **more: Any) -> Change:
        if state:
            availability = None if state.gone and variant else state.availability
            terms = {"price": state.price, "currency": state.currency, "availability": availability}
            more = terms | {"run": state.run, "doubt": state.price_doubt} | more
        more |= {"name": self.name, "variant": variant, "variant_name": self.variant_names.get(variant or "")}
        return Change(kind=kind, url=self.url, shop=shop_of(self.url), **more)


def _state(rows: Sequence[Fields], run: int) -> _State | None:
    if not (known := [row for row in rows if row["run"] <= run]):
        return None
    last = known[-1]
    priced = next((row for row in reversed(known) if row["price"] is not None), last)
    stocked = next((row for row in reversed(known) if row["availability"]), last)
    return _State(
        price=priced["price"],
        currency=priced["currency"],
        availability=stocked["availability"],
        has_price=last["price"] is not None,
        gone=last["gone"],
        run=last["run"],
        price_doubt=price_doubt(orjson.loads(priced["doubts"])),
        stock_doubt=orjson.loads(stocked["doubts"]).get("availability"),
    )


def _ends(rows: Sequence[Fields], after: int, until: int) -> tuple[_State | None, _State | None]:
    """The states before and after. If a field's rule changed between them, it is compared from then on."""
    was = _state(rows, after)
    for place, row in enumerate(rows, 1):
        if after < row["run"] <= until and (reread := orjson.loads(row["reread"])):
            then = _state(rows[:place], until)
            if "gone" in reread:
                was = then
            elif was and then:
                was = was._replace(**{name: getattr(then, name) for each in reread for name in _PARTS[each]})
    return was, _state(rows, until)


def _either(new_doubt: str | None, old_doubt: str | None) -> str | None:
    return new_doubt or (old_doubt and f"the earlier value: {old_doubt}")


def _percent(old: Decimal, new: Decimal) -> Decimal | None:
    """The change in percent, to one decimal, or to more if it would otherwise round to zero."""
    if not old:
        return None
    exact = 100 * (new - old) / old
    return Decimal(round(10 * exact)) / 10 or round(exact, -exact.adjusted())


def _moved_alike(changes: Sequence[Change], variants: int) -> bool:
    """Whether every variant's price moved by one amount or by one percentage, which is one piece of news."""
    repriced = [change for change in changes if change.kind == "repriced"]
    if len(repriced) < variants:
        return False
    percents = [change.percent or 0 for change in repriced]
    amounts = {(change.price or 0) - (change.old_price or 0) for change in repriced}
    return len(amounts) == 1 or max(percents) - min(percents) <= _SAME_PERCENT
