"""In an incremental run, drops the requests for what is already stored.

That is the reviews of a product whose declared count is unchanged, and with `incremental=cards` also
the page of a product whose card is unchanged. Every run notes the cards, so that the next one can tell.
"""

from datetime import UTC, datetime

from scrapy import Request
from scrapy.http import Response

from crawler.fetch.cache import NOT_BEFORE, fetched_at
from crawler.frontier.entries import STAGE
from crawler.items import BY_LASTMOD, CardRead, Product, SeenOnCard, shop_of
from crawler.shops import aliases
from crawler.spiders.tasks import new_reviews, task_of
from crawler.spiders.tasks.digests import contradicts, terms_digest
from crawler.spiders.tasks.product import ProductTask
from crawler.spiders.tasks.reviews import ReviewsTask
from crawler.spiders.tasks.visit import Visit
from crawler.store.runs.incremental import StoredCard
from crawler.store.writer import stream
from crawler.store.writer.known import HandOver
from crawler.urls import without_secrets

_SAMPLE = "crawler_sample"  # in a request's meta: the terms that its page should still have


async def compare_with_store(visit: Visit, response: Response) -> None:
    """Call once the page's task has run."""
    mode = visit.options.get("incremental", "0")
    if isinstance(task := visit.task, ProductTask) and task.digest:
        _note_card(visit, task, task.digest)
    elif isinstance(task, ProductTask) and mode == "cards" and not (visit.is_start_page or task.quoted):
        visit.lease.count("cards_without_price")
    if mode != "0":
        await _drop_stored_reviews(visit)
    if mode == "cards" and visit.lease.stage == "search":
        await _drop_unchanged_pages(visit, response)


def _note_card(visit: Visit, task: ProductTask, digest: str) -> None:
    lease = visit.lease
    for product in (each for each in visit.outputs if isinstance(each, Product)):
        terms = terms_digest(product)
        if not contradicts(task.card, product):  # or a stale page's price would stand for good
            card = CardRead(url=product.url, digest=digest, terms=terms, alias=aliases.digest(product))
            lease.add_record(stream.encode(card))
        if expected := visit.request.meta.get(_SAMPLE):
            lease.count("cards_sampled")
            if terms != expected:
                lease.count(f"cards_unreliable: {shop_of(visit.asked_url)}")
                visit.note(_unreliable(visit.asked_url), "yes")


async def _drop_stored_reviews(visit: Visit) -> None:
    product = next((each for each in visit.outputs if isinstance(each, Product)), None)
    if not (product and (declared := product.review_count) and (routes := _take_requests(visit, "comments"))):
        return
    stored = await (await HandOver.of(visit.crawler).known(visit.lease.run)).reviews(product.url)
    if stored and stored.declared == declared:
        visit.lease.count("reviews_unchanged")
    elif stored and stored.latest_day and stored.declared < declared:
        before = new_reviews.Stored(stored.declared, stored.latest_day, stored.on_latest_day)
        visit.emit(*filter(None, (_only_new(route, before) for route in routes)))
    else:
        visit.emit(*routes)


def _only_new(request: Request, stored: new_reviews.Stored) -> Request | None:
    task = task_of("comments", request.cb_kwargs)
    if not isinstance(task, ReviewsTask):
        return request
    shortened = task.only_new(stored)
    return shortened.request(request.url) if shortened else None


async def _drop_unchanged_pages(visit: Visit, listing: Response) -> None:
    if not (pages := _take_requests(visit, "product")):
        return
    known = await HandOver.of(visit.crawler).known(visit.lease.run)
    digests = [page.cb_kwargs.get("digest") for page in pages]
    cards = await known.cards(list(filter(None, digests)))
    for page, digest in zip(pages, digests, strict=True):
        card = cards.get(digest) if digest else None
        if digest:  # or the cache may answer from before the card's change
            page.meta[NOT_BEFORE] = fetched_at(listing)
        if card and not card.is_sample:
            _confirm_by_card(visit, page, card, listing)
            continue
        if card:
            page.meta[_SAMPLE] = card.terms
        visit.emit(page)


def _confirm_by_card(visit: Visit, page: Request, card: StoredCard, listing: Response) -> None:
    search, number, rank = page.cb_kwargs.get("found") or (None, None, None)
    seen = SeenOnCard(
        url=card.url,
        confirmed_by="sitemap" if page.cb_kwargs["digest"].startswith(BY_LASTMOD) else "card",
        search_url=search and without_secrets(search),
        search_page=number,
        search_rank=rank,
        fetched_at=datetime.fromtimestamp(fetched_at(listing), UTC).isoformat(timespec="milliseconds"),
    )
    visit.lease.add_record(stream.encode(seen))
    aliases.note_address(card.url, card.alias)
    visit.lease.add_alias(page)  # or a sitemap, or another listing's card, would have it fetched after all
    visit.lease.when_noted(_unreliable(page.url), page)


def _take_requests(visit: Visit, stage: str) -> list[Request]:
    """Takes this stage's requests out of what the task has emitted."""
    taken = [each for each in visit.outputs if isinstance(each, Request) and each.meta.get(STAGE) == stage]
    ids = set(map(id, taken))
    visit.outputs[:] = [each for each in visit.outputs if id(each) not in ids]
    return taken


def _unreliable(url: str) -> str:
    """The note that queues, after all, the pages that were skipped because their cards had not changed."""
    return f"cards unreliable {shop_of(url)}"
