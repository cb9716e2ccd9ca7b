"""Sends news through Apprise. The destination's URL is a secret, so nothing here shows or logs it."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import unquote

from crawler.errors import CannotRun, WrongUsage
from crawler.store import Store
from crawler.store.changes import Change, Trouble
from crawler.store.tables import WATCH_LISTS
from crawler.watch import message
from crawler.watch.comparison import compare
from crawler.watch.lists import WatchLists
from crawler.watch.sellers import Sellers
from crawler.watch.undercuts import first_runs, undercuts

if TYPE_CHECKING:
    from apprise import NotifyBase

_SENDING_SECONDS = 120
_AROUND_THE_TITLE = 32  # characters that Apprise may add, or keep free
_LOGGERS = ("apprise", "urllib3")


def check_destination(url: str) -> None:
    _service(url)


def send(
    url: str,
    store: Store,
    job: str,
    changes: Sequence[Change],
    troubles: Sequence[Trouble],
    our_price: str | None = None,
) -> None:
    """Raises CannotRun unless the service has accepted the message."""
    service = _service(url)
    from apprise import Apprise, NotifyFormat, NotifyType, OverflowMode

    # A service would refuse a message that is too long, and so again every day.
    if service.overflow_mode == OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.SPLIT
    news = _news(store, job, changes, troubles, our_price)
    title = message.title(job, news)
    body = message.body(news, lambda text: _fits(service, f"{title}\n{text}"))
    with _unlogged():
        result = Apprise(service).notify(
            body,
            title,
            NotifyType.WARNING if troubles else NotifyType.INFO,
            body_format=NotifyFormat.TEXT,  # so that Apprise escapes it for a service that takes markup
            timeout=_SENDING_SECONDS,
            log_level=logging.WARNING,
        )
    with result:
        if not result:
            cause = next((entry.message for entry in result.logs()), "it gave no answer")
            raise CannotRun(
                f"the message to {service.service_name} was not sent, and the next call will try again:"
                f" {_without_parts_of(url, cause)}"
            )


def _news(
    store: Store, job: str, changes: Sequence[Change], troubles: Sequence[Trouble], our_price: str | None
) -> message.News:
    # A job that crawls a whole shop has no list of its own, and is held against those of the others.
    scope = job if any(store.part(WATCH_LISTS, job=[job])) else None
    lists = WatchLists(store, scope, our_price)
    if not our_price and not (sellers := Sellers(lists, ())).source_of_our_price:
        return message.News(changes, troubles, [], lists, sellers)
    comparison = compare(store, scope, our_price)
    found = undercuts(comparison, changes, first_runs(store, job))
    listed = [each for each in comparison.products if each.listed]
    return message.News(changes, troubles, found, lists, comparison.sellers, listed)


def _fits(service: "NotifyBase", text: str) -> bool:
    """Whether the text fits in one message once Apprise has escaped it for the service."""
    from apprise import NotifyFormat
    from apprise.conversion import convert_between

    markup = service.resolve_format(NotifyFormat.TEXT)
    escaped = convert_between(NotifyFormat.TEXT, markup, text)  # type: ignore[no-untyped-call]
    longest = max(len(escaped), len(service.dialect_convert(escaped, markup)))
    return longest + _AROUND_THE_TITLE <= service.body_maxlen


def _service(url: str) -> "NotifyBase":
    try:
        from apprise import Apprise, AppriseAsset
    except ImportError:
        raise CannotRun("--notify needs Apprise: pip install '.[alerts]'") from None

    # With no pictures, which the recipient's program would fetch from Apprise's site.
    asset = AppriseAsset(
        app_id="fleet-crawler", app_desc="fleet-crawler", image_url_mask="", image_url_logo=""
    )
    with _unlogged():
        service = Apprise.instantiate(url.strip(), asset=asset)
    if service is None:
        hint = "; a webhook is jsons://HOST/PATH, or json:// with no TLS" if url.startswith("http") else ""
        raise WrongUsage(
            f"--notify takes an Apprise URL, such as mailtos://USER:PASSWORD@HOST?to=ADDRESS{hint}"
        )
    return service


@contextmanager
def _unlogged() -> Iterator[None]:
    """Keeps Apprise's and urllib3's log lines out of ours, since they quote the secret URL."""
    loggers = [logging.getLogger(name) for name in _LOGGERS]
    before = [logger.propagate for logger in loggers]
    for logger in loggers:
        logger.propagate = False
    try:
        yield
    finally:
        for logger, propagate in zip(loggers, before, strict=True):
            logger.propagate = propagate


def _without_parts_of(url: str, text: str) -> str:
    """Hides every part of the URL in the text, since even the host's place may hold the token."""
    address = url.partition("://")[2]
    parts = {part for each in (address, unquote(address)) for part in re.split(r"[/:@?&=#,]", each)}
    # Short words, such as "to", are the names of options.
    for part in sorted((part for part in parts if len(part) > 2), key=len, reverse=True):
        text = text.replace(part, "***")
    return " ".join(text.split())
