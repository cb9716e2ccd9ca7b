"""Requests that the crawler makes on a page's behalf, such as for robots.txt. They are never queued."""

from typing import Any, Final

from scrapy import Request

from crawler.frontier.lease import CURRENT

OPTIONS: Final = "crawler_options"  # meta key: the options of the page that the request is made for


def side_meta(page: Request) -> dict[str, Any]:
    """Call in the page's own task, where its lease is the current one."""
    lease = CURRENT.get()
    meta: dict[str, Any] = dict.fromkeys(
        ("dont_obey_robotstxt", "dont_cache", "dont_retry", "allow_offsite"), True
    )
    meta[OPTIONS] = lease.options if lease else page.meta.get(OPTIONS, {})
    meta |= lease.inherited if lease else {}
    return meta | {name: page.meta[name] for name in ("proxy", "cookiejar") if name in page.meta}
