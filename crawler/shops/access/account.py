"""One login for the whole fleet: one worker fills in the form, and the others use its cookies.

Each attempt has a cookie jar of its own, so that a late answer from a lapsed session cannot undo its renewal.
See frontier/lua/login.lua.
"""

import asyncio
import time
from functools import partial
from typing import Any

from scrapy.crawler import Crawler

from crawler.fetch.sessions.jar import DORMANT
from crawler.fetch.sessions.jars import Jars
from crawler.fetch.sessions.shared_call import SharedCall
from crawler.frontier.verdicts import GiveUp, Postpone, TryAgain
from crawler.frontier.worker import Worker
from crawler.shops.access.login import LoginFailed, LoginForm, NoForm
from crawler.shops.access.settings import ShopSettings
from crawler.urls import without_secrets

_POLL_SECONDS = 0.1  # while another worker logs in
_OUTAGE_WAIT = 3  # seconds between looks at a login page that has stopped showing its form
_MOST_FAILED_LOGINS = 5  # in a row, with no page read logged in between them


class Session:
    def __init__(self, form: LoginForm, name: str, number: int, check_url: str) -> None:
        self.name = name  # of its cookie jar
        self.number = number
        self.has_lapsed = False
        self._check = SharedCall(partial(self._ask, form, check_url))

    async def is_alive(self) -> bool:
        """Asks the shop. If the session is alive now, it was alive for every earlier answer too."""
        return not self.has_lapsed and await asyncio.shield(self._check.next())

    async def _ask(self, form: LoginForm, url: str) -> bool:
        self.has_lapsed = self.has_lapsed or not await form.is_logged_in(self.name, url)
        return not self.has_lapsed


class Account:
    def __init__(
        self, crawler: Crawler, name: str, settings: ShopSettings, form: LoginForm, *, joined: int
    ) -> None:
        """`joined` is when this worker did, by Redis's clock. It tries again a login that failed before."""
        self.settings = settings
        self.form = form
        self._name = name
        self._worker = Worker.of(crawler)
        self._jars = Jars.of(crawler)
        self._arguments = {"run": self._worker.snapshot.run, "account": name, "since": joined}
        self._session: Session | None = None
        self._failed_logins = 0
        self._outage_timeout = crawler.settings.getfloat("CRAWLER_OUTAGE_TIMEOUT")
        self._down_since = self._next_try = 0.0
        self._renewal = SharedCall(self._renew)

    @property
    def latest_jar(self) -> str:
        return self._session.name if self._session else self._jar_name(0)

    async def session(self) -> Session:
        """Raises GiveUp, with the cause, if the login has failed."""
        if self._session and not self._session.has_lapsed:
            return self._session
        return await asyncio.shield(self._renewal.next())

    def note_good_page(self) -> None:
        self._failed_logins = 0

    async def _renew(self) -> Session:
        while not self._session or self._session.has_lapsed:
            if time.monotonic() < self._next_try:
                raise Postpone(seconds=_OUTAGE_WAIT)
            match await self._call(lapsed=self._session.number if self._session else 0):
                case [b"in", number, check_url]:
                    self._session = Session(self.form, self._jar_name(number), number, check_url.decode())
                case [b"failed", reason]:
                    raise GiveUp(reason.decode())
                case [b"log in", number, previous]:
                    await self._log_in(number, previous)
                case _ if self._worker.may_fetch:
                    await asyncio.sleep(_POLL_SECONDS)
                case _:
                    raise Postpone
        return self._session

    async def _log_in(self, number: int, previous: int) -> None:
        name = self._jar_name(number)
        try:
            if self._failed_logins >= _MOST_FAILED_LOGINS:
                raise LoginFailed("the shop ends each session before a page is read")
            if previous:  # whose other cookies may have chosen a currency
                old = await self._jars.current(self.form.request(self._jar_name(previous)))
                new = await self._jars.current(self.form.request(name))
                new.inherit(old)
                new.set_note(DORMANT, "1")
            check_url = await self._fill_in_form(name, is_first=not previous)
        except LoginFailed as error:
            self._failed_logins = 0
            await self._call(failure=without_secrets(f"the login to {self.settings.shop} failed: {error}"))
        except Exception:
            await self._call(gave_up=True)
            raise
        else:
            self._failed_logins += 1
            await self._call(succeeded=number, check_url=check_url)

    async def _fill_in_form(self, name: str, *, is_first: bool) -> str:
        """A login that has worked before waits out the shop's outage, as its pages do."""
        try:
            check_url = await self.form.log_in(name, is_first=is_first)
        except (NoForm, TryAgain):
            now = time.monotonic()
            self._down_since = self._down_since or now
            if is_first or now - self._down_since >= self._outage_timeout:
                raise
            self._next_try = now + _OUTAGE_WAIT
            raise Postpone(seconds=_OUTAGE_WAIT) from None
        self._down_since = 0
        return check_url

    def _jar_name(self, number: int) -> str:
        return f"{self._name} {number}"

    async def _call(self, **arguments: object) -> Any:
        return await self._worker.job.call("login", worker=self._worker.id, **self._arguments, **arguments)
