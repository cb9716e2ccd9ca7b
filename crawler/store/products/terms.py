"""Writes one job's own prices, stock and variants of products (their "terms"), and their histories."""

from collections.abc import Mapping, Sequence

import orjson

from crawler.fields import OFFER_FIELDS
from crawler.items import Offer, Type
from crawler.store import values
from crawler.store.backends.backend import Backend, Fields
from crawler.store.products import variants
from crawler.store.products.doubts import doubt_of_move, doubts_of_terms
from crawler.store.products.history import History
from crawler.store.products.jobs import JobProducts
from crawler.store.products.sightings import (
    PRICES_ONLY,
    Sighting,
    is_stale,
    later_card,
    offer_rows,
    offers_of,
    with_prices,
)
from crawler.store.queries.rows import offers_by_product
from crawler.store.tables import JOBS_OWN, OFFER_HISTORY, OFFERS, PRICE_HISTORY, TERMS

# The fields of a history that a rule for a field of the product can change.
_CHANGED_BY_RULE = {
    "price": ("price", "currency"),
    "currency": ("currency",),
    "availability": ("availability",),
    "offers": ("price", "currency", "availability", "gone"),
}


class TermsWriter:
    """Writes one fetch of each of several products. Call `add` for each, and then `save`."""

    def __init__(self, backend: Backend, tracked: JobProducts, urls: list[str]) -> None:
        self._backend = backend
        self._tracked = tracked
        tracked.load(urls)
        self._prices = History(backend, PRICE_HISTORY, tracked.job, urls)
        self._variants = History(backend, OFFER_HISTORY, tracked.job, urls)
        self._stored_offers = offers_by_product(backend, tracked.job, urls)
        self._offers: dict[str, list[Fields]] = {}
        self.changed: set[str] = set()  # the products whose terms, or whose variants' terms, have changed

    def add(self, seen: Sighting, product: Fields | None, rules: Mapping[str, str]) -> dict[str, str]:
        """Returns the doubts that the job's earlier prices raise. `product` is its stored row."""
        row, url, tracked = seen.row, seen.row["url"], self._tracked
        before = dict(tracked.rows.get(url, {}))
        own = tracked.see_listed(url, row["fetched_at"])
        tracked.note_extent(url, seen.only)
        offers = [offer | {"job": tracked.job} for offer in seen.offers]
        if is_stale(row, own):
            if own["confirmed_by"] == "card" and not (self._stored_offers[url] or own["gone_at"]):
                self._offers[url] = offers  # a cached page has what the card lacked
            return {}
        if seen.only in PRICES_ONLY and product and own["fetched_at"]:
            its_offers = values.stored(self._old_offers(url), Type.OFFERS)
            earlier = product | {name: own[name] for name in JOBS_OWN} | {"offers": its_offers}
            row = with_prices(earlier, row, seen.only)
            if offers:
                completed = offer_rows(url, row["fetched_at"], offers_of(row))
                offers = [offer | {"job": tracked.job} for offer in completed]
        # What better rules find in a cached page was true when it was first read, and so is no news.
        is_same_fetch = own["fetched_at"] == row["fetched_at"]
        run = before["last_run"] if is_same_fetch else tracked.run
        when = {
            "product_url": url,
            "job": tracked.job,
            "seen_at": row["fetched_at"],
            "run": run,
            "gone": False,
        }
        reread = _read_by_other_rules(own["rules"], rules)
        doubts = orjson.loads(row["doubts"])
        raised = {}
        if "price" not in reread and (doubt := doubt_of_move(self._prices.rows(url), row)):
            raised["price"] = doubt
        kept = doubts_of_terms(raised | doubts)
        if self._prices.add(row | when, kept, reread=reread - {"gone"}, is_same_fetch=is_same_fetch):
            self.changed.add(url)
        if offers or seen.only not in PRICES_ONLY:
            self._offers[url] = offers
            raised |= self._add_offers(row, when, own, reread, is_same_fetch=is_same_fetch)
        own |= {name: row[name] for name in JOBS_OWN} | later_card(own, row)
        own |= {"doubts": values.as_json(raised | doubts), "rules": values.as_json(dict(rules))}
        return raised

    def save(self) -> None:
        """Offers are saved last, since a replay uses the old ones to find renamed variants."""
        self._prices.save()
        self._variants.save()
        stored = {(url, row["variant"]): row for url in self._offers for row in self._stored_offers[url]}
        current = [
            (stored.pop((url, r["variant"]), None), r) for url, its in self._offers.items() for r in its
        ]
        self._backend.save(OFFERS, current)
        for url, variant in stored:
            self._backend.delete(
                OFFERS, {"product_url": [url], "job": [self._tracked.job], "variant": [variant]}
            )

    def _add_offers(
        self, row: Fields, when: Fields, own: Fields, reread: set[str], *, is_same_fetch: bool
    ) -> dict[str, str]:
        url, history, raised = row["url"], self._variants, {}
        offers, old_keys = self._offers[url], {offer["variant"] for offer in self._stored_offers[url]}
        if old_keys - {offer["variant"] for offer in offers}:
            for old, new in variants.new_keys(list(map(_offer, offers)), self._old_offers(url)).items():
                history.rename(url, old, new)
        told = self._told_by_cards(url)
        shared_doubts = doubts_of_terms(orjson.loads(row["doubts"]), of_variant=True)
        for offer in offers:
            doubts = shared_doubts
            if "price" not in reread and (doubt := doubt_of_move(history.rows(url, offer["variant"]), offer)):
                doubts = {"price": doubt} | doubts
                raised = {"offers": f"{offer['name'] or offer['variant']}: {doubt}"}
            no_news = reread | {name for name in told if offer[name] == own[name]}
            if history.add(offer | when, doubts, reread=no_news, is_same_fetch=is_same_fetch):
                self.changed.add(url)
        for key in set(history.variants(url)) - {offer["variant"] for offer in offers}:
            gone = dict.fromkeys(TERMS) | when | {"variant": key, "gone": True}
            if not is_same_fetch and history.add(gone, {}, reread=reread):
                self.changed.add(url)
        return raised

    def _told_by_cards(self, url: str) -> list[str]:
        """The fields in which a card has shown a change since the variants were last read."""
        if not (offers := self._stored_offers[url]):
            return []
        rows = self._prices.rows(url)
        then = next((row for row in reversed(rows) if row["seen_at"] <= offers[0]["fetched_at"]), None)
        return [name for name in ("price", "availability") if then and then[name] != rows[-1][name]]

    def _old_offers(self, url: str) -> Sequence[Offer]:
        return list(map(_offer, self._stored_offers[url]))


def _offer(row: Fields) -> Offer:
    return Offer(**{name: row[name] for name in OFFER_FIELDS})


def _read_by_other_rules(stored: str | None, rules: Mapping[str, str]) -> set[str]:
    """The history's fields whose rule has changed since the last fetch. A first fetch has none."""
    earlier = rules if stored is None else orjson.loads(stored)
    return {
        name for key, its in _CHANGED_BY_RULE.items() if earlier.get(key) != rules.get(key) for name in its
    }
