"""What happens to each kind of page. A request carries one task, which says what the page is for.

start ─┬─▶ home ─┬─▶ catalogue ──────────────┐
       │         ├─▶ robots ─▶ sitemap ──────┤
       ├─────────┴─▶ category ─▶ listing ────┼─▶ product ─▶ reviews
       └─▶ search ─────────────▶ listing ────┘
"""

from collections.abc import Mapping
from typing import Any

import msgspec

from crawler.spiders.tasks.catalogue import CatalogueTask
from crawler.spiders.tasks.category import CategoryTask, MenuTask
from crawler.spiders.tasks.home import HomeTask
from crawler.spiders.tasks.listing import ListingTask
from crawler.spiders.tasks.migration import migrated
from crawler.spiders.tasks.product import ProductTask, ReviewsStartTask
from crawler.spiders.tasks.reviews import ReviewsTask
from crawler.spiders.tasks.sitemap import RobotsTask, SitemapTask
from crawler.spiders.tasks.start import SearchTask, StartTask
from crawler.spiders.tasks.task import KIND, Task
from crawler.spiders.tasks.unfinished_reviews import HeldReviewsTask, WholeReviewTask

_FOR_START_PAGES: dict[str, Task] = {
    "search": StartTask(),
    "product": ProductTask(),
    "comments": ReviewsStartTask(),
}
_BY_KIND: dict[object, type[Task]] = {
    task.__struct_config__.tag: task
    for task in (
        *(StartTask, SearchTask, HomeTask, MenuTask, CategoryTask, ListingTask, CatalogueTask),
        *(RobotsTask, SitemapTask, ProductTask, ReviewsTask, WholeReviewTask, HeldReviewsTask),
    )
}


def task_of(stage: str, cb_kwargs: Mapping[str, Any]) -> Task:
    """The task that a request carries. A start page carries none, and gets its stage's."""
    if not cb_kwargs:
        return _FOR_START_PAGES[stage]
    if KIND not in cb_kwargs:
        cb_kwargs = migrated(stage, cb_kwargs)
    return msgspec.convert(cb_kwargs, _BY_KIND[cb_kwargs[KIND]])
