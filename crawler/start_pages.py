"""Queues a user's start URLs, for a spider or for `seed`."""

from itertools import islice

from scrapy import Request
from scrapy.utils.request import RequestFingerprinterProtocol

from crawler.arguments import Arguments
from crawler.frontier import entries
from crawler.frontier.job import Job
from crawler.frontier.seeding import BATCH, Seeding


async def add_start_pages(
    job: Job, arguments: Arguments, stage: str, fingerprinter: RequestFingerprinterProtocol, *, persist: bool
) -> Seeding:
    """Streams them. A resumed run has seen its start pages, so they are not added again."""
    seeding = Seeding(job, arguments.source, arguments.options, persist)
    requests = map(Request, arguments.start_urls())
    pages = (
        entries.found(request, stage, entries.short_fingerprint(fingerprinter.fingerprint(request), stage))
        for request in requests
    )
    while True:
        batch = list(islice(pages, BATCH))
        await seeding.add(batch, last=len(batch) < BATCH)
        if len(batch) < BATCH:
            return seeding
