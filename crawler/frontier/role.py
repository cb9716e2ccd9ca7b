"""What a spider does for which job."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from scrapy import Spider
from twisted.python.failure import Failure


@dataclass(frozen=True, slots=True, kw_only=True)
class Role:
    """A spider may have one as its `role`. Any other spider is a job of one stage, under its own name."""

    job: str
    stages: tuple[str, ...] = ("pages",)  # those that it serves, the most urgent first
    start_stage: str = "pages"  # the one of them that start pages go to
    upstream: tuple[str, ...] = ()  # others that may still find work for it
    options: Mapping[str, str] = field(
        default_factory=dict
    )  # for start pages that come with no command of their own
    errback: Callable[[Failure], Any] | None = None  # for requests with none; naming it costs queue memory
    # A spider that joins waits for its job to be seeded, and a run ends as soon as it is done. For other
    # spiders a run lasts until they close, as it does under scrapy-redis.
    joins: bool = False


def role_of(spider: Spider) -> Role:
    role = getattr(spider, "role", None)
    if isinstance(role, Role):
        return role
    return Role(job=quote(spider.settings.get("CRAWLER_JOB") or spider.name, safe=""))
