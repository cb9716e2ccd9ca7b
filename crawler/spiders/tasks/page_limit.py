"""Under `max_pages`, has a menu's categories and an index's sitemaps queued a few at a time.

A page counts towards the limit as it is queued, so a hundred such links would leave no room for a product.
Each request carries those that wait behind it, and queues the next of them when its own page comes.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from scrapy import Request

from crawler.frontier.entries import NEWS
from crawler.spiders.tasks.task import Task

WAITING: Final = "crawler_waiting"  # meta key: the address and the packed task of each link behind this one
_SHARE = 20  # one page in so many may be such a link that has not been read yet

Link = tuple[str, Task]


def in_turns(
    links: Sequence[Link], options: Mapping[str, str], meta: dict[str, Any] | None = None
) -> list[Request]:
    """The requests to queue now. With no limit, that is one for each link."""
    limit = int(options.get("max_pages", len(links) * _SHARE))
    lanes = max(1, limit // _SHARE)
    return [
        first_of(link, [(url, task.packed()) for url, task in links[lane + lanes : limit : lanes]], meta)
        for lane, link in enumerate(links[:lanes])
    ]


def first_of(link: Link, waiting: Sequence[Any], meta: dict[str, Any] | None = None) -> Request:
    url, task = link
    request = task.request(url, meta)
    if waiting:
        request.meta[WAITING] = waiting
        # It is queued even if the run has met it before, or those behind it would be lost.
        request.meta[NEWS].append(f"{request.meta[NEWS][0]} before {waiting[0][0]} of {len(waiting)}")
    return request
