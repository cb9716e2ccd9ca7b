"""What may be cached, and for how long it stays fresh."""

import time
from email.utils import formatdate

from scrapy import Request
from scrapy.extensions.httpcache import DummyPolicy
from scrapy.http import Response
from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings
from scrapy.utils.misc import load_object

from crawler.errors import WrongUsage
from crawler.fetch.cache.entry import Entry

_PARTIAL = frozenset({"dataloss", "download_stopped"})
_GOOD = frozenset({200, 203, 301, 302, 303, 307, 308})


def has_chosen_lifetime(settings: BaseSettings) -> bool:
    """Whether the user has said for how long a page is good."""
    return (settings.getpriority("HTTPCACHE_EXPIRATION_SECS") or 0) > SETTINGS_PRIORITIES["project"]


class Policy:
    """HTTPCACHE_POLICY, within two bounds: only a whole and good answer is stored, and entries expire."""

    def __init__(self, settings: BaseSettings) -> None:
        try:
            self._chosen = load_object(settings["HTTPCACHE_POLICY"])(settings)
        except (ImportError, NameError, TypeError, ValueError) as error:
            raise WrongUsage(f"cannot load HTTPCACHE_POLICY: {error}") from None
        self._goes_by_age = type(self._chosen) is DummyPolicy
        # Our default lifetime does not apply under a policy that reads the shop's own Cache-Control.
        self._always_expires = has_chosen_lifetime(settings) or self._goes_by_age
        self._lifetime = settings.getfloat("HTTPCACHE_EXPIRATION_SECS") or float("inf")
        self._good = _GOOD - {int(code) for code in settings.getlist("HTTPCACHE_IGNORE_HTTP_CODES")}

    def may_cache(self, request: Request) -> bool:
        return bool(self._chosen.should_cache_request(request))

    def may_store(self, request: Request, response: Response) -> bool:
        if response.status not in self._good or not _PARTIAL.isdisjoint(response.flags):
            return False
        if "playwright" in request.meta:  # a rendered page has no headers to go by
            return True
        return bool(self._chosen.should_cache_response(response, request))

    def is_fresh(self, request: Request, entry: Entry) -> bool:
        is_young = entry.fetched > time.time() - self._lifetime
        if self._goes_by_age or "playwright" in request.meta or (self._always_expires and not is_young):
            return is_young
        cached = entry.response(request)
        cached.headers.setdefault("Date", formatdate(entry.fetched, usegmt=True))
        # A copy, since the policy would add the conditions that the middleware adds and takes away.
        return bool(self._chosen.is_cached_response_fresh(cached, request.copy()))

    def could_be_fresh(self, entry: Entry, moment: float) -> bool:
        """Whether it may have been used at that moment or since."""
        return entry.fetched > moment - (self._lifetime if self._goes_by_age else 0)

    def stands_in(self, request: Request, stale: Entry, response: Response) -> bool:
        """Whether the stale entry is to be used in place of this answer, such as a server's error."""
        if self._goes_by_age:
            return False
        return bool(self._chosen.is_cached_response_valid(stale.response(request), response, request))
