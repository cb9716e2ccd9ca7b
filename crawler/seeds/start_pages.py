"""Queues a user's start URLs, for a spider or for `seed`."""

from itertools import islice

from scrapy import Request
from scrapy.settings import BaseSettings
from scrapy.utils.request import RequestFingerprinterProtocol

from crawler.errors import WrongUsage
from crawler.frontier import entries
from crawler.frontier.job import Job
from crawler.frontier.seeding import BATCH, Seeding
from crawler.seeds import link_scope
from crawler.seeds.arguments import Arguments

_ERROR_RATES = (1e-12, 0.1)


async def add_start_pages(
    job: Job,
    arguments: Arguments,
    stage: str,
    fingerprinter: RequestFingerprinterProtocol,
    settings: BaseSettings,
) -> Seeding:
    """Streams them. A resumed run has seen its start pages, so they are not added again."""

    def entry(url: str) -> entries.QueueEntry:
        request = Request(url)
        return entries.from_request(
            request, stage, entries.short_fingerprint(fingerprinter.fingerprint(request), stage)
        )

    await _refuse_to_mix(job, stage, arguments.options.get("query"))
    options = {**_options(settings), **arguments.options}
    seeding = Seeding(job, arguments.source, options, settings.getbool("SCHEDULER_PERSIST"))
    pages = map(link_scope.queue_entry if stage == link_scope.STAGE else entry, arguments.start_urls())
    while True:
        batch = list(islice(pages, BATCH))
        await seeding.add(batch, last=len(batch) < BATCH)
        if len(batch) < BATCH:
            return seeding


async def _refuse_to_mix(job: Job, stage: str, query: str | None) -> None:
    """A run has one query, and is a link map or a shop; a mixture would silently leave a part undone."""
    snapshot = await job.look()
    if snapshot.state != "running" or snapshot.is_done():
        return
    is_map = link_scope.STAGE in snapshot.stages
    under_way = (await job.configure({})).get("query")
    if snapshot.stages and is_map != (stage == link_scope.STAGE):
        other = "a link map" if is_map else "a shop"
    elif stage == "search" and snapshot.stages and query != under_way:
        other = f"the query {under_way!r}" if under_way else "a crawl with no query"
    else:
        return
    raise WrongUsage(
        f"job {job.name!r} has an unfinished run of {other}; finish it, `cancel` it, or name another job"
    )


def _options(settings: BaseSettings) -> dict[str, str]:
    """The settings that travel with the job, so that all its workers act alike."""
    options = {}
    if domains := settings.getlist("CRAWLER_DOMAINS"):
        options["domains"] = link_scope.parse_domains(",".join(domains))
    if rate := settings.getfloat("CRAWLER_SEEN_ERROR_RATE"):
        least, most = _ERROR_RATES
        if not least <= rate <= most:
            raise WrongUsage(f"CRAWLER_SEEN_ERROR_RATE must be 0, or from {least} to {most}, not {rate:g}")
        options["seen_error_rate"] = str(rate)
    return options
