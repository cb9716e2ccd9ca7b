"""Writes what a batch says of products: their pages and their cards.

Where there are no transactions, the order of the writes lets a replay finish a broken batch.
"""

from collections.abc import Iterator, Mapping, Sequence

import orjson

from crawler.items import CardRead
from crawler.store import values
from crawler.store.backends.backend import Backend, Edit, Fields
from crawler.store.products.jobs import JobProducts
from crawler.store.products.sightings import PRICES_ONLY, Sighting, merged
from crawler.store.products.terms import TermsWriter
from crawler.store.reviews.counts import reviews_since
from crawler.store.runs.incremental import next_card
from crawler.store.tables import PRODUCTS, SEARCH_POSITION, START_PAGES


class ProductWriter:
    def __init__(self, backend: Backend, tracked: JobProducts) -> None:
        self._backend = backend
        self._tracked = tracked
        self._start_pages: dict[str, Fields] = {}
        self._former_cards: dict[str, str | None] = {}

    def write_pages(self, sightings: Sequence[Sighting], rules: Mapping[str, Mapping[str, str]]) -> None:
        """`rules` has, by product URL, a digest of each user's rule that read it."""
        for distinct in _in_rounds(sightings):
            stored = self._backend.keyed(PRODUCTS, "url", url=list(distinct))
            terms = TermsWriter(self._backend, self._tracked, list(distinct))
            changes: list[Edit] = []
            for url, seen in distinct.items():
                last_fetch = self._tracked.rows.get(url, {}).get("fetched_at")
                raised = terms.add(seen, stored.get(url), rules.get(url, {}))
                self._drop_card(seen, last_fetch, has_changed=url in terms.changed)
                if seen.start_page:
                    self._start_pages[seen.start_page["url"]] = seen.start_page | {"job": self._tracked.job}
                row = merged(stored.get(url), seen.row, seen.only)
                if raised and row["fetched_at"] == seen.row["fetched_at"]:
                    row["doubts"] = values.as_json(raised | orjson.loads(row["doubts"]))
                if was := stored.get(url):
                    row["reviews_since"] = reviews_since(self._backend, was, row, self._tracked.run)
                changes.append((was, row))
            self._backend.save(PRODUCTS, changes)
            terms.save()

    def remember_cards(self, cards: dict[str, CardRead]) -> None:
        """Stores the card of each page that this run read in full. A cached page may be out of date."""
        began = values.run_start(self._tracked.run)
        for url, card in cards.items():
            own = self._tracked.rows.get(url)
            if own and (own["fetched_at"] or "") >= began and own["limited_to"] not in PRICES_ONLY:
                own["card"] = next_card(self._former_cards.get(url), card)

    def write_cards(self, cards: Sequence[Fields]) -> None:
        latest = {card["url"]: card for card in sorted(cards, key=_ranked_last)}
        if not latest:
            return
        self._tracked.load(latest)
        changes: list[Edit] = []
        for url, stored in self._backend.keyed(PRODUCTS, "url", url=list(latest)).items():
            card = latest[url]
            confirmation = {"confirmed_by": card["confirmed_by"], "confirmed_at": card["fetched_at"]}
            own = self._tracked.see_listed(url, card["fetched_at"])
            if card["fetched_at"] > (own["confirmed_at"] or ""):
                own |= confirmation
                if own["limited_to"] in PRICES_ONLY:  # the card stands for the last fuller fetch
                    own["limited_to"] = None if own["reviewed_run"] else "products"
            if card["fetched_at"] > stored["confirmed_at"]:
                position = {name: card[name] for name in SEARCH_POSITION if card[name] is not None}
                changes.append((stored, stored | confirmation | position))
        self._backend.save(PRODUCTS, changes)

    def save_start_pages(self) -> None:
        if pages := self._start_pages:
            stored = self._backend.keyed(START_PAGES, "url", job=[self._tracked.job], url=list(pages))
            self._backend.save(START_PAGES, [(stored.get(url), page) for url, page in pages.items()])

    def _drop_card(self, seen: Sighting, last_fetch: str | None, *, has_changed: bool) -> None:
        """Forgets the stored card after a new fetch, unless that was a price check that found no change."""
        own = self._tracked.rows[seen.row["url"]]
        self._former_cards.setdefault(seen.row["url"], own["card"])
        if own["fetched_at"] != last_fetch and (has_changed or seen.only not in PRICES_ONLY):
            own["card"] = None


def _ranked_last(card: Fields) -> tuple[bool, str]:
    return card["search_rank"] is not None, card["fetched_at"]


def _in_rounds(sightings: Sequence[Sighting]) -> Iterator[dict[str, Sighting]]:
    """A product that is here twice is written twice, so that each of its prices reaches the history."""
    waiting = sorted(sightings, key=lambda seen: seen.row["fetched_at"])
    while waiting:
        distinct: dict[str, Sighting] = {}
        waiting = [seen for seen in waiting if distinct.setdefault(seen.row["url"], seen) is not seen]
        yield distinct
