"""Sends a signal for many items, looking up its handlers and their parameters only once."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from inspect import CO_VARKEYWORDS, isawaitable
from typing import Any

from pydispatch import dispatcher, robustapply
from scrapy.crawler import Crawler
from scrapy.utils.defer import ensure_awaitable

logger = logging.getLogger("scrapy.utils.signal")


async def send_for_each(crawler: Crawler, signal: object, items: Sequence[Any], **arguments: Any) -> None:
    """Sends the signal once for each item."""
    handlers = [
        _bound(handler, {"signal": signal, "sender": crawler, **arguments})
        for handler in dispatcher.liveReceivers(dispatcher.getAllReceivers(crawler, signal))
    ]
    for item in items:
        for handler, takes_item in handlers:
            try:
                result = handler(item=item) if takes_item else handler()
                if result is not None and isawaitable(result):
                    await ensure_awaitable(result)
            except Exception:
                logger.exception("Error caught on signal handler: %s", handler.func)


def _bound(handler: Callable[..., Any], arguments: dict[str, Any]) -> tuple[partial[Any], bool]:
    """The handler with those of the arguments that it names, and whether it names the item."""
    function, code, first = robustapply.function(handler)
    if code.co_flags & CO_VARKEYWORDS:
        return partial(function, **arguments), True
    names = code.co_varnames[first : code.co_argcount]
    return partial(
        function, **{name: arguments[name] for name in names if name in arguments}
    ), "item" in names
