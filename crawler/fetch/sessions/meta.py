"""What a request's meta says about its session."""

from collections.abc import Mapping
from typing import Any, Final

from scrapy import Request

from crawler.frontier.lease import CURRENT, current_lease
from crawler.frontier.verdicts import TryAgain

OPTIONS: Final = "crawler_options"  # of the page that a side request is made for
SESSION: Final = "crawler_session"  # names a cookie jar apart from the site's usual one, such as a login's
ACCOUNT: Final = "crawler_account"  # a digest of the login. To the cache, all its sessions are one
PAGE_SESSION: Final = "crawler_page_session"  # of a browser's request: the SESSION that its page began in
# The start URL that a page descends from, or "" for its group's first. A page that an earlier version
# queued has none, and goes on with the cookies that it had then.
START: Final = "crawler_start"
SCOPE: Final = "crawler_scope"  # names the start URLs that share a jar; see starts.py


class SessionChanged(TryAgain):
    """The login was renewed while a browser had the page open with the old one's cookies."""


def side_meta(page: Request) -> dict[str, Any]:
    """For a request on a page's behalf, such as for robots.txt. Call it in the page's own task."""
    lease = CURRENT.get()
    meta: dict[str, Any] = dict.fromkeys(
        ("dont_obey_robotstxt", "dont_cache", "dont_retry", "allow_offsite"), True
    )
    meta[OPTIONS] = lease.options if lease else page.meta.get(OPTIONS, {})
    meta |= lease.inherited if lease else {}
    return meta | {name: page.meta[name] for name in ("proxy", "cookiejar") if name in page.meta}


def options_of(request: Request) -> Mapping[str, str]:
    lease = current_lease()
    options: Mapping[str, str] = request.meta.get(OPTIONS) or (lease.options if lease else {})
    return options


def start_of(request: Request) -> str | None:
    """The start URL whose cookies the request is sent with."""
    lease = current_lease()
    start: str | None = request.meta.get(START, lease.inherited.get(START) if lease else None)
    return options_of(request).get("entry", "") if start == "" else start


def jar_name(request: Request) -> str:
    """Tells a site's cookie jars apart, once the middlewares have given the request its session."""
    scope = [request.meta[SCOPE]] if SCOPE in request.meta else []
    return repr((request.meta.get("cookiejar"), request.meta.get(SESSION), *scope))
