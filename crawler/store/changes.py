"""What a job's latest run found changed since an earlier one. Each kind of change is streamed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter

from crawler.store.backend import Fields
from crawler.store.outcome import COMPLETE, Outcome
from crawler.store.store import Store
from crawler.store.tables import COMMENTS, JOB_PRODUCTS, PRICE_HISTORY, PRODUCTS, RUNS

_ON_SALE = {"InStock", "LimitedAvailability", "OnlineOnly", "InStoreOnly", "MadeToOrder"}
_PRODUCT = ("url", "name", "price", "currency", "availability")
_REVIEW = ("product_url", "id", "author", "rating", "title", "body", "published")
_PORTION = 500


class Changes:
    """For a job that has stored something. With no earlier run, everything is new."""

    def __init__(self, store: Store, job: str, back: int = 1, outcomes: Iterable[Outcome] = ()) -> None:
        self._store = store
        self._job = job
        waiting: dict[int, Fields] = {
            o.run: {"outcome": o.verdict, "scope": o.scope} for o in outcomes if o.store_id == store.id
        }
        runs = [run | waiting.get(run["run"], {}) for run in store.part(RUNS, job=[job])]
        before = runs[:-back]
        self.latest = runs[-1]
        self.earlier = before[-1] if before else None
        self._earlier_run: int = before[-1]["run"] if before else 0
        # The greatest, since a page from the cache is dated when it was fetched.
        self._since = max((run["last_fetch"] for run in before), default="")
        self._until = max(run["last_fetch"] for run in runs)

        alike = [run for run in runs[:-1] if run["scope"] and run["scope"] == self.latest["scope"]]
        # What was gone by the last complete one of these is no news.
        settled = [run["run"] for run in alike if run in before and run["outcome"] == COMPLETE]
        self._witnesses = {run["run"] for run in alike if run["run"] >= max(settled, default=0)}

    def by_kind(self) -> dict[str, Iterator[Fields]]:
        return {
            "new": self._products(lambda seen: seen["first_run"] > self._earlier_run),
            "repriced": self._repriced(),
            "restocked": self._stock_changed(to_on_sale=True),
            "sold_out": self._stock_changed(to_on_sale=False),
            "vanished": iter(()) if self.why_none_vanished() else self._vanished(),
            "new_reviews": self._new_reviews(),
        }

    def why_none_vanished(self) -> str | None:
        """Why the latest run cannot say which products have vanished, if it cannot."""
        outcome = self.latest["outcome"]
        if outcome is None:
            return "the latest run has not ended"
        if outcome != COMPLETE:
            return f"the latest run is incomplete: {outcome}"
        if not self._witnesses:
            return "no earlier run had the same start pages and query"
        if not any(self._products(lambda seen: seen["last_run"] == self.latest["run"])):
            return "the latest run stored no product"
        return None

    def _vanished(self) -> Iterator[Fields]:
        return self._products(lambda seen: seen["last_run"] in self._witnesses)

    def _repriced(self) -> Iterator[Fields]:
        for product, was, now in self._then_and_now("price"):
            if (was["price"], was["currency"]) != (now["price"], now["currency"]):
                yield product | {
                    "price": now["price"],
                    "currency": now["currency"],
                    "old_price": was["price"],
                    "old_currency": was["currency"],
                }

    def _stock_changed(self, *, to_on_sale: bool) -> Iterator[Fields]:
        for product, was, now in self._then_and_now("availability"):
            if (was["availability"] not in _ON_SALE) == (now["availability"] in _ON_SALE) == to_on_sale:
                yield product | {"availability": now["availability"], "old_availability": was["availability"]}

    def _new_reviews(self) -> Iterator[Fields]:
        for urls in self._urls(lambda seen: seen["last_run"] > self._earlier_run):
            for review in self._store.part(COMMENTS, product_url=urls):
                if self._since < review["first_seen"] <= self._until:
                    yield {name: review[name] for name in _REVIEW}

    def _then_and_now(self, column: str) -> Iterator[tuple[Fields, Fields, Fields]]:
        """Each product whose history has moved, with the last rows of each time that state the column."""
        for urls in self._urls(lambda seen: seen["first_run"] <= self._earlier_run < seen["last_run"]):
            moved = {}
            for url, rows in groupby(
                self._store.part(PRICE_HISTORY, product_url=urls), itemgetter("product_url")
            ):
                stated = [row for row in rows if row[column] is not None and row["seen_at"] <= self._until]
                then = [row for row in stated if row["seen_at"] <= self._since]
                if then and then[-1] is not stated[-1]:
                    moved[url] = (then[-1], stated[-1])
            for product in self._described(list(moved)) if moved else ():
                yield product, *moved[product["url"]]

    def _products(self, wanted: Callable[[Fields], bool]) -> Iterator[Fields]:
        for urls in self._urls(wanted):
            yield from self._described(urls)

    def _described(self, urls: list[str]) -> Iterator[Fields]:
        return ({name: row[name] for name in _PRODUCT} for row in self._store.part(PRODUCTS, url=urls))

    def _urls(self, wanted: Callable[[Fields], bool]) -> Iterator[list[str]]:
        urls = (
            seen["product_url"] for seen in self._store.part(JOB_PRODUCTS, job=[self._job]) if wanted(seen)
        )
        while portion := list(islice(urls, _PORTION)):
            yield portion
