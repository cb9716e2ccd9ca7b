"""Answers that a product's page is gone. They wait in a table until losses.py has judged their run."""

from collections.abc import Sequence

import orjson

from crawler.store.backends.backend import Backend, Edit, Fields, portions
from crawler.store.products.doubts import price_doubt
from crawler.store.products.history import History
from crawler.store.products.jobs import JobProducts
from crawler.store.products.sightings import as_start_page
from crawler.store.tables import GONE_ANSWERS, JOB_PRODUCTS, OFFERS, PRICE_HISTORY, PRODUCTS, START_PAGES

_GONE = "Discontinued"  # schema.org's nearest word


def hold_answers(backend: Backend, job: str, run: int, notices: Sequence[Fields]) -> None:
    latest = {notice["url"]: notice for notice in notices}
    stored = backend.keyed(GONE_ANSWERS, "url", job=[job], url=list(latest))
    changes: list[Edit] = []
    for url, notice in latest.items():
        was = stored.get(url)
        if not was or was["run"] <= run:
            first_seen = was["first_seen"] if was else notice["fetched_at"]
            changes.append((was, notice | {"job": job, "run": run, "first_seen": first_seen}))
    backend.save(GONE_ANSWERS, changes)


def products_lost(backend: Backend, job: str, answers: Sequence[Fields]) -> dict[str, str]:
    """Maps each URL that answered "gone" to the job's product that it belongs to, if there is one."""
    lost = {}
    for urls in portions(answer["url"] for answer in answers):
        pages = backend.keyed(START_PAGES, "url", job=[job], url=list(map(as_start_page, urls)))
        led_to = {url: page["product_url"] for url, page in pages.items() if not page["gone_at"]}
        known = backend.keyed(JOB_PRODUCTS, "product_url", job=[job], product_url=[*urls, *led_to.values()])
        for url in urls:
            own = known.get(url) or known.get(led_to.get(as_start_page(url)))
            if own and not own["gone_at"]:
                lost[url] = own["product_url"]
    return lost


def write_gone(backend: Backend, job: str, run: int, answers: Sequence[Fields]) -> None:
    """Marks the products behind these answers as gone. A URL that never gave a product is ignored."""
    for portion in portions(answers):
        tracked = JobProducts(backend, job, run)
        asked = {answer["url"]: answer["fetched_at"] for answer in portion}
        times, start_pages = _products_behind(backend, tracked, asked)
        if times:
            _mark_gone(backend, tracked, times)
        tracked.save()
        backend.save(START_PAGES, start_pages)
        backend.delete(GONE_ANSWERS, {"job": [job], "url": list(asked)})


def _mark_gone(backend: Backend, tracked: JobProducts, times: dict[str, str]) -> None:
    history = History(backend, PRICE_HISTORY, tracked.job, list(times))
    changes: list[Edit] = []
    gone = []
    for url, stored in backend.keyed(PRODUCTS, "url", url=list(times)).items():
        own, state = tracked.rows[url], {"availability": _GONE, "gone_at": times[url]}
        if _is_newly_gone(stored, times[url]):
            changes.append((stored, stored | state | {"offers": "[]"}))
        if _is_newly_gone(own, times[url]):
            own |= state | {"card": None}
            last = own | {"seen_at": times[url], "gone": True, "run": tracked.run}
            doubt = price_doubt(orjson.loads(own["doubts"]))
            history.add(last, {"price": doubt} if doubt else {})
            gone.append(url)
    backend.save(PRODUCTS, changes)
    history.save()
    if gone:
        backend.delete(OFFERS, {"product_url": gone, "job": [tracked.job]})


def _products_behind(
    backend: Backend, tracked: JobProducts, asked: dict[str, str]
) -> tuple[dict[str, str], list[Edit]]:
    """Returns when each product was found gone, by its URL, and the start pages that are now dead."""
    start_pages = backend.keyed(START_PAGES, "url", job=[tracked.job], url=list(map(as_start_page, asked)))
    tracked.load({*asked, *(page["product_url"] for page in start_pages.values())})
    times = {}
    dead: dict[str, Edit] = {}
    for url, time in asked.items():
        page = start_pages.get(as_start_page(url))
        product_url = page["product_url"] if page and url not in tracked.rows else url
        if product_url not in tracked.rows:
            continue
        own = tracked.check(product_url, [time])
        if page and not page["gone_at"] and (product_url != url or _is_newly_gone(own, time)):
            dead[page["url"]] = (page, page | {"gone_at": time})
        # One of its addresses may be dead, a variant's say, while another answers.
        if product_url == url or not (own["last_run"] == tracked.run or (page and page["gone_at"])):
            times[product_url] = time
    return times, list(dead.values())


def _is_newly_gone(stored: Fields, time: str) -> bool:
    return not stored["gone_at"] and time >= (stored["fetched_at"] or "")
