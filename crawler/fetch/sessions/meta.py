"""What a request's meta says about its session."""

from collections.abc import Mapping
from typing import Final

from scrapy import Request

from crawler.fetch.side_requests import OPTIONS
from crawler.frontier.lease import current_lease
from crawler.frontier.verdicts import TryAgain

SESSION: Final = "crawler_session"  # names a cookie jar apart from the site's usual one, such as a login's
ACCOUNT: Final = "crawler_account"  # a digest of the login. To the cache, all its sessions are one
PAGE_SESSION: Final = "crawler_page_session"  # of a browser's request: the SESSION that its page began in


class SessionChanged(TryAgain):
    """The login was renewed while a browser had the page open with the old one's cookies."""


def options_of(request: Request) -> Mapping[str, str]:
    lease = current_lease()
    options: Mapping[str, str] = request.meta.get(OPTIONS) or (lease.options if lease else {})
    return options
