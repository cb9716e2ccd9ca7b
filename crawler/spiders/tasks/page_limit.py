"""Under `max_pages`, has a menu's categories and an index's sitemaps queued a few at a time.

A page counts towards the limit as it is queued, so a hundred such links would leave no room for a product.
Each request carries those that wait behind it, and the next of them is queued once its own page is read.
"""

from collections.abc import Sequence
from typing import Any, Final

from scrapy import Request

from crawler.frontier.entries import NEWS
from crawler.spiders.tasks.task import Task
from crawler.spiders.tasks.visit import Visit

WAITING: Final = "crawler_waiting"  # meta key: the address and the packed task of each link behind this one
_SHARE = 20  # one page in so many may be such a link that has not been read yet

Link = tuple[str, Task]


def emit_in_turns(visit: Visit, links: Sequence[Link], meta: dict[str, Any] | None = None) -> None:
    """With no limit, every link is queued at once."""
    limit = visit.max_pages or len(links) * _SHARE
    lanes = max(1, limit // _SHARE)
    for lane, link in enumerate(links[:lanes]):
        waiting = [(url, task.packed()) for url, task in links[lane + lanes : limit : lanes]]
        visit.emit(ahead_of(link, waiting, meta))


def ahead_of(link: Link, waiting: Sequence[Any], meta: dict[str, Any] | None = None) -> Request:
    url, task = link
    request = task.request(url, meta)
    if waiting:
        request.meta[WAITING] = waiting
        # It is queued even if the run has met it before, or those behind it would be lost.
        request.meta[NEWS].append(f"{request.meta[NEWS][0]} before {waiting[0][0]} of {len(waiting)}")
    return request
