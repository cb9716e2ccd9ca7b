"""A running demo shop, with the handles that a test needs."""

import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Self

from aiohttp import web
from aiohttp.typedefs import Middleware

from crawler.demo.catalogue import SEARCH_PATH, Catalogue
from crawler.demo.currencies import routes_in_any_currency
from crawler.demo.options import Options
from crawler.demo.request_log import LoggedRequest, RequestLog
from crawler.demo.server import BackgroundServer
from crawler.demo.trouble import Fault, Trouble
from crawler.errors import CannotRun
from crawler.items import Comment, Product


class DemoShop:
    """Serves from a background thread inside a `with` block. Products are numbered from 1, in search order.

    Entered again, it comes back on the same port with the same contents.
    """

    def __init__(
        self,
        options: Options | None = None,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        log: bool = True,
        log_file: Path | None = None,
    ) -> None:
        self.options = options or Options()
        self.catalogue = Catalogue(self.options)
        self.host = host
        self.port = port
        self._log = RequestLog(keep=log)
        self._log_file = log_file
        self._trouble = Trouble(self.options)

    def __enter__(self) -> Self:
        app = web.Application(middlewares=self._middlewares())
        app.add_routes(routes_in_any_currency(self.catalogue))
        with ExitStack() as stack:
            if self._log_file:
                try:
                    self._log.file = stack.enter_context(self._log_file.open("ab", buffering=0))
                except OSError as error:
                    raise CannotRun(f"cannot write {self._log_file}: {error.strerror}") from error
            server = BackgroundServer(app, self.host, self.port)
            stack.callback(server.close)
            self.port = server.port
            self._open = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._open.close()

    def _middlewares(self) -> list[Middleware]:
        return [self._log.record, self._trouble.interfere]

    @contextmanager
    def away(self) -> Iterator[None]:
        """Cuts every connection, and refuses new ones until the block ends."""
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    @property
    def url(self) -> str:
        """The scheme, host and port, with no slash at the end."""
        return f"http://[{self.host}]:{self.port}" if ":" in self.host else f"http://{self.host}:{self.port}"

    @property
    def search_url(self) -> str:
        return self.url + SEARCH_PATH

    # What a crawl should store

    def product(self, number: int) -> Product:
        return self.catalogue.product(self.url, number)

    def in_currency(self, currency: str) -> Self:
        """For what a visitor should store who chose a currency, as with `&currency=GBP` on the search URL."""
        view = copy(self)
        view.catalogue = self.catalogue.in_currency(currency)
        return view

    def products(self) -> Iterator[Product]:
        return self.catalogue.products(self.url)

    def comments(self, number: int | None = None) -> Iterator[Comment]:
        return self.catalogue.comments(self.url, number)

    # What the shop was asked

    @property
    def requests(self) -> list[LoggedRequest]:
        """Every request so far in order of arrival, those still unanswered included."""
        return self._log.entries.copy()

    @property
    def page_requests(self) -> list[LoggedRequest]:
        return [request for request in self.requests if request.path != "/robots.txt"]

    def clear_log(self) -> None:
        self._log.entries.clear()

    # Live changes

    def set_price(self, number: int, price: Decimal | str, *, variant: int | None = None) -> None:
        self.catalogue.set_price(number, price, variant)

    def set_availability(self, number: int, availability: str, *, variant: int | None = None) -> None:
        self.catalogue.set_availability(number, availability, variant)

    def remove(self, number: int, status: int = 404) -> None:
        """Take a product out of every list, and answer for its pages with this status."""
        self.catalogue.removed[number] = status

    def restore(self, number: int) -> None:
        del self.catalogue.removed[number]

    def add_review(
        self,
        number: int,
        *,
        author: str = "Newcomer N.",
        rating: int = 4,
        title: str | None = "Just arrived",
        body: str = "Unpacked it this morning, and so far so good.",
    ) -> None:
        """Put a review at the top, which moves every other one down a place."""
        self.catalogue.add_review(number, author, rating, title, body)

    def fault(
        self,
        path_pattern: str,
        status: int | None = None,
        *,
        times: float = 1,
        delay: float = 0,
        headers: Mapping[str, str] | None = None,
        body: str | bytes | None = None,
        drop: bool = False,
    ) -> None:
        """Spoil the next `times` requests in whose path and query the regular expression is found.

        The status is 503 unless given, but a `delay` alone gives the real page, late. `drop` cuts the
        connection with no answer. `times` and `delay` may be `math.inf`.
        """
        only_slow = delay > 0 and not headers and body is None
        self._trouble.faults.append(
            Fault(
                pattern=re.compile(path_pattern),
                times=times,
                delay=delay,
                drop=drop,
                status=status or (None if only_slow else 503),
                headers=headers or {},
                body=body,
            )
        )

    def blank(self) -> AbstractContextManager[None]:
        """Answers for every page but robots.txt with an empty 200, until the block ends."""
        return self._answering("")

    @contextmanager
    def _answering(self, body: str | bytes) -> Iterator[None]:
        self.fault(r"^(?!/robots\.txt)", 200, times=inf, body=body)
        fault = self._trouble.faults[-1]
        try:
            yield
        finally:
            fault.times = 0

    def mend(self) -> None:
        """Withdraw every fault. Requests that one already holds stay held."""
        self._trouble.faults = []
