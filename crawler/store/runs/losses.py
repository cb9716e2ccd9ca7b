"""Which products a run has lost. A shop that is down can answer 404 to all, so a large loss needs proof."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from statistics import median_low

from crawler.items import shop_of
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.products.jobs import COMPLETE, MISSES_TO_BE_UNLISTED, missed_runs
from crawler.store.runs.gone import products_lost, write_gone
from crawler.store.runs.moves import follow_moves
from crawler.store.tables import GONE_ANSWERS, JOB_PRODUCTS, RUNS
from crawler.store.values import as_json, run_start

_FEWEST = 3  # products, for a loss to be large
# The share of a shop's products that makes a loss large: if it says that they are gone, and if it does not.
_SHARE_GONE, _SHARE_UNANSWERED = 0.5, 0.2
_LONGER_THAN_AN_OUTAGE_MS = timedelta(days=7) // timedelta(milliseconds=1)


@dataclass
class _Shop:
    """How many of the job's products at one shop a run has found, and how many it has not."""

    found: int = 0
    last_found: str = ""
    gone: list[Fields] = field(
        default_factory=list
    )  # answers of "gone" for products that no listing had dropped
    unlisted: list[Fields] = field(default_factory=list)  # the answers for products that the results lacked
    unanswered: int = 0  # products that the results lacked, and whose pages showed none

    def doubted_answers(self) -> list[Fields]:
        """The "gone" answers to hold back, because a shop that is down would give them too.

        They are believed if they are few, if the results still list other products, or if a product was
        fetched after most of them.
        """
        answers = self.gone if self.found else self.gone + self.unlisted
        if not self._is_large(len(answers), _SHARE_GONE):
            return []
        return [] if self.last_found >= median_low(each["fetched_at"] for each in answers) else answers

    def doubted_silences(self) -> int:
        return self.unanswered if self._is_large(self.unanswered, _SHARE_UNANSWERED) else 0

    def _is_large(self, lost: int, share: float) -> bool:
        return lost >= max(_FEWEST, share * (lost + self.found))


def mark_missing(backend: Backend, job: str, run: int, searches: Collection[str]) -> list[str]:
    runs = [each for each in backend.read(RUNS, job=[job]) if each["run"] < run]
    complete = {each["run"] for each in runs if each["outcome"] == COMPLETE}
    theirs = {each["run"]: set((each["searches"] or each["scope"] or "").split()) for each in runs}
    related = {earlier for earlier, its in theirs.items() if its.intersection(searches)}
    if not related:
        return []
    answered = set(products_lost(backend, job, _answers_of(backend, job, run)).values())
    missing, shops = [], set()
    for row in backend.read(JOB_PRODUCTS, job=[job]):
        if row["last_run"] >= run:
            shops.add(shop_of(row["product_url"]))
        elif row["listed_run"] in related and not row["gone_at"] and row["product_url"] not in answered:
            missing.append(row)
    missing = [
        row
        for row in missing
        if len(complete.intersection(missed_runs(row))) < MISSES_TO_BE_UNLISTED
        # A run that had other searches too does not say which of them listed the product.
        and (theirs[row["listed_run"]] <= set(searches) or shop_of(row["product_url"]) in shops)
    ]
    marked = [
        {"checked_run": run, "missed_runs": as_json(sorted({*missed_runs(row), run}))} for row in missing
    ]
    backend.save(JOB_PRODUCTS, [(row, row | mark) for row, mark in zip(missing, marked, strict=True)])
    return [row["product_url"] for row in missing]


def _answers_of(backend: Backend, job: str, run: int) -> list[Fields]:
    return [answer for answer in backend.read(GONE_ANSWERS, job=[job]) if answer["run"] == run]


def settle_losses(backend: Backend, job: str, run: int, failed: Collection[str] | None) -> dict[str, int]:
    """Marks as gone the products whose loss is proved. Returns, by shop, how many stay in doubt."""
    answers = _answers_of(backend, job, run)
    follow_moves(backend, job, run, set(products_lost(backend, job, answers).values()), failed)
    shops = _shops(backend, job, run, answers)
    doubted = {shop: its.doubted_answers() for shop, its in shops.items()}
    held = {answer["url"] for its in doubted.values() for answer in its}
    write_gone(backend, job, run, [answer for answer in answers if answer["url"] not in held])
    counts = {shop: len(doubted[shop]) + its.doubted_silences() for shop, its in shops.items()}
    earlier = [answer["url"] for answer in backend.read(GONE_ANSWERS, job=[job]) if answer["run"] < run]
    for urls in portions(url for url in earlier if shop_of(url) in shops and not counts[shop_of(url)]):
        backend.delete(GONE_ANSWERS, {"job": [job], "url": urls})
    return {shop: count for shop, count in counts.items() if count}


def _shops(backend: Backend, job: str, run: int, answers: list[Fields]) -> dict[str, _Shop]:
    lost = products_lost(backend, job, answers)
    answer_for = {lost[answer["url"]]: answer for answer in answers if answer["url"] in lost}
    complete = {each["run"] for each in backend.read(RUNS, job=[job]) if each["outcome"] == COMPLETE} - {run}
    long_ago = run - _LONGER_THAN_AN_OUTAGE_MS
    shops: defaultdict[str, _Shop] = defaultdict(_Shop)
    for row in backend.read(JOB_PRODUCTS, job=[job]):
        url = row["product_url"]
        if row["last_run"] >= run:
            shop = shops[shop_of(url)]
            shop.found += 1
            shop.last_found = max(shop.last_found, row["confirmed_at"] or "")
            continue
        misses = [each for each in missed_runs(row) if each > row["last_run"]]
        if answer := answer_for.get(url):
            if not (answer["shop_is_well"] or answer["first_seen"] < run_start(long_ago)):
                shop = shops[shop_of(url)]
                (shop.unlisted if run in misses else shop.gone).append(answer)
        elif run in misses and not (row["gone_at"] or complete.intersection(misses) or misses[0] < long_ago):
            shops[shop_of(url)].unanswered += 1
    return shops
