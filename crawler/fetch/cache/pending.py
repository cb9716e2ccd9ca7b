"""Responses are cached only when their page is done, since only the spider can tell a block page."""

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.http import Response

from crawler.frontier.lease import Lease, current_lease, page_lease

_Writes = dict[Request | None, Callable[[], None]]

_pending: WeakKeyDictionary[Lease, _Writes] = WeakKeyDictionary()


def store_when_done(request: Request, write: Callable[[], None]) -> None:
    if lease := current_lease():
        if lease not in _pending:
            _pending[lease] = {}
            lease.when_done(partial(_store, _pending[lease]))
        _pending[lease][request] = write


def keep_in_cache() -> None:
    """For a real page that does not end as done, so that it can be extracted again."""
    _store(_pending.get(page_lease(), {}))


def keep_out_of_cache(response: Response) -> None:
    """For one bad response among those of a page that ends as done."""
    _pending.get(page_lease(), {}).pop(response.request, None)


def _store(writes: _Writes) -> None:
    while writes:
        writes.popitem()[1]()
