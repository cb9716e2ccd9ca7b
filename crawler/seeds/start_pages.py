"""Queues a user's start URLs, for a spider or for `seed`."""

import logging
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from scrapy import Request
from scrapy.settings import BaseSettings
from scrapy.utils.request import RequestFingerprinterProtocol

from crawler.errors import WrongUsage
from crawler.fetch.cache.policy import has_chosen_lifetime
from crawler.fetch.sessions.starts import first_starts
from crawler.frontier import entries
from crawler.frontier.job import Job
from crawler.frontier.seeding import BATCH, Seeding
from crawler.seeds import link_scope
from crawler.seeds.arguments import Arguments
from crawler.seeds.url_lists.batches import batches
from crawler.shops.access.options import shop_options

logger = logging.getLogger(__name__)

_ERROR_RATES = (1e-12, 0.1)
# Seconds. Longer than a restart or a lunch break, and shorter than the wait for a daily command.
_REFRESH_AFTER = 3 * 3600
_LASTING_STAGES = ("comments",)  # prices go stale overnight, and reviews do not
_WHY_REPEATED = {
    "stale": "This run was stopped long ago. It will be finished, and then its products read again for"
    " today's prices; its reviews are kept.",
    "other options": "This run already has these start pages, with other options. They will be finished as"
    " they were begun, and then crawled with the new options. To drop the earlier crawl, `cancel` first.",
}


async def add_start_pages(
    job: Job,
    arguments: Arguments,
    stage: str,
    fingerprinter: RequestFingerprinterProtocol,
    settings: BaseSettings,
    *,
    for_workers: bool = False,
) -> Seeding:
    """Queues them in batches. A resumed run has seen its start pages, so they are not added again.

    `for_workers` says that this command crawls nothing, so the workers' arguments may add to its own.
    """

    def entry(url: str) -> entries.QueueEntry:
        request = Request(url)
        fingerprint = entries.short_fingerprint(fingerprinter.fingerprint(request), stage)
        return entries.from_request(request, stage, fingerprint)

    is_map, persist = stage == link_scope.STAGE, settings.getbool("SCHEDULER_PERSIST")
    if "only" in arguments.options and stage not in ("search", "product"):
        raise WrongUsage("only is for the spiders that read products: shop, search and product")
    await _refuse_to_mix(job, is_map=is_map)
    options = {**_options(settings), **arguments.options}
    options |= shop_options(options, arguments.start_urls, settings)
    lifetime = settings.getfloat("HTTPCACHE_EXPIRATION_SECS")  # 0 means for ever
    refresh_after = lifetime if has_chosen_lifetime(settings) else _REFRESH_AFTER
    seeding = Seeding(
        job,
        arguments.source,
        options,
        source=f"{stage} {arguments.source} {options.get('query', '')}",
        persist=persist,
        unclaimed=for_workers,
        refresh_after=None if is_map or persist else refresh_after,
        lasting_stages=() if stage in _LASTING_STAGES else _LASTING_STAGES,
    )
    # One batch ahead, to know which is the last.
    for batch, following in pairwise(chain(_batches(arguments), [None])):
        assert batch
        urls, records = batch
        pages = list(map(link_scope.queue_entry if is_map else entry, urls))
        known = {} if is_map else first_starts(urls)
        await seeding.add(pages, last=following is None, records=b"" if is_map else records, known=known)
    if seeding.repeats == "stale":
        await job.retry_failed(seeding.run)
    if seeding.repeats:
        logger.warning(_WHY_REPEATED[seeding.repeats])
    return seeding


def _batches(arguments: Arguments) -> Iterator[tuple[Sequence[str], bytes]]:
    """URLs, each lot with the record of what a list says beside them."""
    if arguments.urls:
        yield arguments.urls, b""
    if arguments.file:
        yield from batches(arguments.file, BATCH, needs_address=not arguments.urls)


async def _refuse_to_mix(job: Job, *, is_map: bool) -> None:
    """No spider serves both a link map and a shop, so a mixture would silently leave a part undone."""
    snapshot = await job.look()
    if snapshot.state != "running" or snapshot.is_done() or not snapshot.stages:
        return
    if is_map != (link_scope.STAGE in snapshot.stages):
        raise WrongUsage(
            f"job {job.name!r} has an unfinished run of {'a shop' if is_map else 'a link map'};"
            " finish it, `cancel` it, or name another job"
        )


def _options(settings: BaseSettings) -> dict[str, str]:
    """The settings that travel with the start pages, so that all workers act alike."""
    options = {}
    if domains := settings.getlist("CRAWLER_DOMAINS"):
        options["domains"] = link_scope.parse_domains(",".join(domains))
    if rate := settings.getfloat("CRAWLER_SEEN_ERROR_RATE"):
        least, most = _ERROR_RATES
        if not least <= rate <= most:
            raise WrongUsage(f"CRAWLER_SEEN_ERROR_RATE must be 0, or from {least} to {most}, not {rate:g}")
        options["seen_error_rate"] = str(rate)
    return options
