"""Writes what a batch says of products: their pages, their cards, and that they are gone.

Where there are no transactions, the order of the writes lets a replay finish a broken batch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from crawler.fields import OFFER_FIELDS, PRODUCT_FIELDS, is_stated
from crawler.items import CardRead, Gone, Offer, Product, SeenOnCard, shop_of, variant_keys
from crawler.store import values
from crawler.store.backend import Backend, Fields
from crawler.store.history import History
from crawler.store.incremental import next_card
from crawler.store.jobs import JobProducts
from crawler.store.tables import (
    JOBS_OWN,
    OFFER_HISTORY,
    OFFERS,
    PRICE_HISTORY,
    PRODUCTS,
    SEARCH_POSITION,
    START_PAGES,
    TERMS,
)
from crawler.urls import without_secrets

_COPIED = (*PRODUCT_FIELDS, *SEARCH_POSITION, "sources", "extra", "doubts")
_GONE = "Discontinued"  # schema.org's nearest word


class Sighting(NamedTuple):
    row: Fields
    offers: list[Fields]
    start_page: Fields | None


def product_sighting(product: Product) -> Sighting:
    """Raises one of values.UNFIT."""
    url, fetched_at = values.address(product.url), values.moment(product.fetched_at or values.now())
    row = {
        "url": url,
        **{name: values.stored(getattr(product, name), PRODUCTS.type_of(name)) for name in _COPIED},
        "shop": shop_of(url),
        **dict.fromkeys(("fetched_at", "first_seen", "confirmed_at", "details_at"), fetched_at),
        **dict.fromkeys(("counted_at", "reviews_since")),
        "confirmed_by": "page",
        "gone_at": None,
        "filled": sum(is_stated(getattr(product, name)) << bit for bit, name in enumerate(PRODUCT_FIELDS)),
    }
    start_page = {"url": _as_start_page(product.start_url or url), "product_url": url, "gone_at": None}
    start_page["variant"] = values.text(product.variant)
    return Sighting(
        row, offer_rows(url, fetched_at, product.offers), start_page if product.start_url else None
    )


def offer_rows(url: str, fetched_at: str, offers: Sequence[Offer]) -> list[Fields]:
    return [
        {"product_url": url, "variant": values.text(key), "position": position, "fetched_at": fetched_at}
        | {name: values.stored(getattr(offer, name), type_) for name, type_ in OFFER_FIELDS.items()}
        for position, (key, offer) in enumerate(zip(variant_keys(offers), offers, strict=True), 1)
    ]


def notice_row(notice: Gone | SeenOnCard) -> Fields:
    """Raises one of values.UNFIT."""
    row = {name: values.stored(value, PRODUCTS.type_of(name)) for name, value in asdict(notice).items()}
    return row | {
        "url": values.address(notice.url),
        "fetched_at": values.moment(row["fetched_at"] or values.now()),
    }


class ProductWriter:
    def __init__(self, backend: Backend, tracked: JobProducts) -> None:
        self._backend = backend
        self._tracked = tracked
        self._job = tracked.job
        self._start_pages: dict[str, Fields] = {}
        self._former_cards: dict[str, str | None] = {}

    def write_pages(self, sightings: Sequence[Sighting]) -> None:
        for distinct in _in_rounds(sightings):
            stored = self._backend.keyed(PRODUCTS, "url", url=list(distinct))
            changes = [
                (stored.get(url), _merged(stored.get(url), seen.row)) for url, seen in distinct.items()
            ]
            self._backend.save(PRODUCTS, changes)
            self._write_jobs_own(distinct)

    def remember_cards(self, cards: dict[str, CardRead]) -> None:
        """Not for a page from the cache, which may be older than what its card shows."""
        began = values.run_start(self._tracked.run)
        for url, card in cards.items():
            if (own := self._tracked.rows.get(url)) and (own["fetched_at"] or "") >= began:
                own["card"] = next_card(self._former_cards.get(url), card)

    def write_cards(self, cards: Sequence[Fields]) -> None:
        latest = {card["url"]: card for card in sorted(cards, key=_ranked_last)}
        if not latest:
            return
        self._tracked.load(latest)
        changes: list[tuple[Fields | None, Fields]] = []
        for url, stored in self._backend.keyed(PRODUCTS, "url", url=list(latest)).items():
            card = latest[url]
            confirmation = {"confirmed_by": card["confirmed_by"], "confirmed_at": card["fetched_at"]}
            own = self._tracked.see_listed(url, card["fetched_at"])
            if card["fetched_at"] > (own["confirmed_at"] or ""):
                own |= confirmation
            if card["fetched_at"] > stored["confirmed_at"]:
                position = {name: card[name] for name in SEARCH_POSITION if card[name] is not None}
                changes.append((stored, stored | confirmation | position))
        self._backend.save(PRODUCTS, changes)

    def write_gone(self, notices: Sequence[Fields]) -> None:
        """A URL that never gave the job a product leaves no trace."""
        if not (times := self._products_behind(notices)):
            return
        history = History(self._backend, PRICE_HISTORY, self._job, list(times))
        changes: list[tuple[Fields | None, Fields]] = []
        gone = []
        for url, stored in self._backend.keyed(PRODUCTS, "url", url=list(times)).items():
            own, state = self._tracked.rows[url], {"availability": _GONE, "gone_at": times[url]}
            if _goes(stored, times[url]):
                changes.append((stored, stored | state | {"offers": "[]"}))
            if _goes(own, times[url]):
                own |= state | {"card": None}
                history.add(own | {"seen_at": times[url], "gone": True, "run": self._tracked.run})
                gone.append(url)
        self._backend.save(PRODUCTS, changes)
        history.save()
        if gone:
            self._backend.delete(OFFERS, {"product_url": gone, "job": [self._job]})

    def save_start_pages(self) -> None:
        if pages := self._start_pages:
            stored = self._backend.keyed(START_PAGES, "url", job=[self._job], url=list(pages))
            self._backend.save(START_PAGES, [(stored.get(url), page) for url, page in pages.items()])

    def _write_jobs_own(self, sightings: dict[str, Sighting]) -> None:
        self._tracked.load(sightings)
        urls, job = list(sightings), {"job": self._job}
        prices = History(self._backend, PRICE_HISTORY, self._job, urls)
        variants = History(self._backend, OFFER_HISTORY, self._job, urls)
        offers: dict[str, list[Fields]] = {}
        for url, (row, its_offers, start_page) in sightings.items():
            before = dict(self._tracked.rows.get(url, {}))
            own = self._tracked.see_listed(url, row["fetched_at"])
            if start_page:
                self._start_pages[start_page["url"]] = start_page | job
            if _is_stale(row, own):
                continue
            # What better rules find in a cached page was true when it was first read, and so is no news.
            is_reread = own["fetched_at"] == row["fetched_at"]
            run = before["last_run"] if is_reread else self._tracked.run
            when = {"product_url": url, "seen_at": row["fetched_at"], "run": run, "gone": False} | job
            own |= {name: row[name] for name in JOBS_OWN} | _later_card(own, row)
            self._former_cards.setdefault(url, own["card"])
            own["card"] = own["card"] if is_reread else None
            prices.add(row | when, is_reread=is_reread)
            offers[url] = [offer | job for offer in its_offers]
            for offer in its_offers:
                variants.add(offer | when, is_reread=is_reread)
            for key in set(variants.variants(url)) - {offer["variant"] for offer in its_offers}:
                if not is_reread:
                    variants.add(dict.fromkeys(TERMS) | when | {"variant": key, "gone": True})
        prices.save()
        variants.save()
        self._replace_offers(offers)

    def _replace_offers(self, offers: dict[str, list[Fields]]) -> None:
        if not offers:
            return
        rows = self._backend.read(OFFERS, product_url=list(offers), job=[self._job])
        stored = {(row["product_url"], row["variant"]): row for row in rows}
        current = [(stored.pop((url, row["variant"]), None), row) for url in offers for row in offers[url]]
        self._backend.save(OFFERS, current)
        for url, variant in stored:
            self._backend.delete(OFFERS, {"product_url": [url], "job": [self._job], "variant": [variant]})

    def _products_behind(self, notices: Sequence[Fields]) -> dict[str, str]:
        """When each was found gone, by the product's own URL, which a listed URL may only have led to."""
        asked = {notice["url"]: notice["fetched_at"] for notice in notices}
        if not asked:
            return {}
        start_pages = self._backend.keyed(
            START_PAGES, "url", job=[self._job], url=list(map(_as_start_page, asked))
        )
        self._tracked.load({*asked, *(page["product_url"] for page in start_pages.values())})
        times = {}
        for url, time in asked.items():
            page = start_pages.get(_as_start_page(url))
            product_url = page["product_url"] if page and url not in self._tracked.rows else url
            if product_url not in self._tracked.rows:
                continue
            own = self._tracked.check(product_url, [time])
            if page and not page["gone_at"]:
                self._start_pages[page["url"]] = page | {"gone_at": time}
            # One of its addresses may be dead, a variant's say, while another answers.
            if product_url == url or not (own["last_run"] == self._tracked.run or (page and page["gone_at"])):
                times[product_url] = time
        return times


def _ranked_last(card: Fields) -> tuple[bool, str]:
    return card["search_rank"] is not None, card["fetched_at"]


def _as_start_page(url: str) -> str:
    return without_secrets(values.address(url))


def _in_rounds(sightings: Sequence[Sighting]) -> Iterator[dict[str, Sighting]]:
    """A product that is here twice is written twice, so that each of its prices reaches the history."""
    waiting = sorted(sightings, key=lambda seen: seen.row["fetched_at"])
    while waiting:
        distinct: dict[str, Sighting] = {}
        waiting = [seen for seen in waiting if distinct.setdefault(seen.row["url"], seen) is not seen]
        yield distinct


def _is_stale(seen: Fields, stored: Fields) -> bool:
    time: str = seen["fetched_at"]
    return time < (stored["fetched_at"] or "") or time <= (stored["gone_at"] or "")


def _goes(stored: Fields, time: str) -> bool:
    return not stored["gone_at"] and time >= (stored["fetched_at"] or "")


def _later_card(stored: Fields, seen: Fields) -> Fields:
    is_later = (stored["confirmed_at"] or "") > seen["confirmed_at"]
    return {name: stored[name] for name in ("confirmed_by", "confirmed_at") if is_later}


def _merged(stored: Fields | None, seen: Fields) -> Fields:
    if stored is None:
        return seen
    older, newer = (seen, stored) if _is_stale(seen, stored) else (stored, seen)
    position = {name: older[name] for name in SEARCH_POSITION if newer[name] is None}
    return newer | position | _later_card(stored, newer) | {"first_seen": stored["first_seen"]}
