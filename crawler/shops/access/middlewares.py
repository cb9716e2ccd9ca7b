"""Gives each request its shop's headers, cookies and login, and lets no logged-out answer through."""

import re
import time
from collections.abc import Mapping
from typing import Final

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from crawler.digests import digest_of
from crawler.errors import WrongUsage
from crawler.fetch.cache import FROM_THIS_RUN, NOT_BEFORE, is_offline
from crawler.fetch.messages import first_url, header
from crawler.fetch.probes import PROBE
from crawler.fetch.sessions.cookies import cookie_header, parse_cookies
from crawler.fetch.sessions.jars import cookie_site
from crawler.fetch.sessions.meta import (
    ACCOUNT,
    PAGE_SESSION,
    SCOPE,
    SESSION,
    SessionChanged,
    options_of,
    start_of,
)
from crawler.fetch.sessions.starts import choice_in, hand_down_start, is_start_page, scope_of
from crawler.frontier.lease import current_lease
from crawler.frontier.once import Once
from crawler.frontier.per_crawler import Component
from crawler.frontier.verdicts import Fail, Postpone, Skip, TryAgain
from crawler.frontier.worker import Worker
from crawler.items import shop_of
from crawler.shops.access.account import Account
from crawler.shops.access.default_headers import (
    DefaultHeaders,
    add_headers,
    remove_added_headers,
    without_secret_headers,
)
from crawler.shops.access.login import LOGIN_STEP, LoginForm, check_destination, is_downgrade
from crawler.shops.access.pages import Seen
from crawler.shops.access.revisit import Revisits
from crawler.shops.access.settings import ShopSettings, settings_for
from crawler.shops.access.signs import Signs
from crawler.urls import without_keys

# Meta keys.
_LOGIN: Final = "crawler_login"  # the Account and the Session that the request is sent in
_FIXED: Final = "crawler_fixed_cookies"  # the names of those that the user set
_RENEWALS: Final = "crawler_renewals"  # how often the request has been answered logged out

_MOST_RENEWALS = 5
_LOGOUT = re.compile(r"(?i)[/=](log|sign)[-_]?(out|off)(\.\w+)?/?($|[?&])|[?&]mylogout")


class AccessMiddleware(Component):
    """It stands in for Scrapy's DefaultHeadersMiddleware, before the cookies and the cache."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._worker = Worker.of(crawler)
        self._accept = crawler.settings.getdict("DEFAULT_REQUEST_HEADERS").get("Accept")
        self._default_headers = DefaultHeaders(crawler)
        self._offline = is_offline(crawler.settings)
        self._has_cookies = crawler.settings.getbool("COOKIES_ENABLED")
        self._revisits = Revisits(crawler)
        self._signs = Signs(crawler)
        self._accounts: dict[str, Account] = {}
        self._run = 0
        self._joined = 0
        self._worker.on_join.append(self._note_time)

    async def process_request(self, request: Request) -> None:
        self._clean(request)
        await self._worker.joined.wait()
        if (lease := current_lease()) and lease.request is request:
            await hand_down_start(Once.of(self._crawler), lease, request)
        options = options_of(request)
        _hide_keys_in_referer(request, options)
        try:
            await self._give_access(request, options)
        except WrongUsage as error:  # this worker's fault, and another may do better
            self._worker.error = error
            raise Postpone from None
        if self._accept:
            request.headers.setdefault("Accept", self._accept)

    def process_response(self, request: Request, response: Response) -> Response:
        self._clean(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._clean(request)

    async def _give_access(self, request: Request, options: Mapping[str, str]) -> None:
        own = settings_for(options, request.url)
        headers = await self._default_headers.for_page(options, request.url)
        _add_headers_and_cookies(request, headers, own, withholds_secrets=is_downgrade(request.url, options))
        _require_url_login(request, options)
        if LOGIN_STEP in request.meta:
            check_destination(request)
        elif _is_for_robots(request):
            # One worker fetches it for all, and not in every run, so no session can depend on it.
            request.meta["dont_merge_cookies"] = True
        elif (shop := own or _start_shop_on_same_site(request, options)) and shop.login:
            await self._join_login(request, shop, options)
        else:
            _choose_jar(request, shop, options)
        if self._has_cookies and not self._offline:
            await self._revisits.before(request, options)

    async def _join_login(self, request: Request, shop: ShopSettings, options: Mapping[str, str]) -> None:
        if not self._has_cookies:
            raise WrongUsage(f"the login to {shop.shop} needs COOKIES_ENABLED")
        if _LOGOUT.search(request.url):
            raise Skip("it would end the login")
        request.meta[ACCOUNT] = shop.account
        if self._offline:
            return
        choice, lease = choice_in(start_of(request) or ""), current_lease()
        is_start = options.get("entry") == first_url(request)
        is_start |= bool(choice and lease and is_start_page(lease))
        if is_start and not request.meta.get(FROM_THIS_RUN):  # it may choose a currency for the new session
            request.meta[NOT_BEFORE] = time.time()
        account = self._account(f"{shop.name} {choice}".strip(), request, shop, options)
        if PROBE in request.meta:  # it asks only whether the shop is up, and a login would wait for that
            request.meta[SESSION] = account.latest_jar
            return
        session = await account.session()
        if request.meta.get(PAGE_SESSION, session.name) != session.name:
            raise SessionChanged("the login lapsed while the page was being rendered")
        request.meta.update({SESSION: session.name, _LOGIN: (account, session)})
        await self._signs.before(request)

    def _account(
        self, name: str, request: Request, shop: ShopSettings, options: Mapping[str, str]
    ) -> Account:
        if self._run != self._worker.snapshot.run:
            self._run, self._accounts = self._worker.snapshot.run, {}
        if name not in self._accounts:
            is_own = settings_for(options, request.url) is not None
            page = request if is_own else request.replace(url=options["entry"])
            form = LoginForm(self._crawler, shop, options, page)
            self._accounts[name] = Account(self._crawler, name, shop, form, joined=self._joined)
        return self._accounts[name]

    async def _note_time(self) -> None:
        self._joined = self._worker.snapshot.now

    @staticmethod
    def _clean(request: Request) -> None:
        remove_added_headers(request)
        for key in (_LOGIN, _FIXED, ACCOUNT, SCOPE):
            request.meta.pop(key, None)
        if LOGIN_STEP not in request.meta:
            request.meta.pop(SESSION, None)


class SessionCheckMiddleware(Component):
    """It sees an answer before the cache and the cookie jar do, so that neither keeps a logged-out one."""

    def __init__(self, crawler: Crawler) -> None:
        self._signs = Signs(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if "cached" in response.flags:
            return response
        if (fixed := request.meta.get(_FIXED)) and "Set-Cookie" in response.headers:
            cookies = response.headers.pop("Set-Cookie")
            names = (cookie.partition(b"=")[0].strip().decode("latin-1") for cookie in cookies)
            if kept := [cookie for cookie, name in zip(cookies, names, strict=True) if name not in fixed]:
                response.headers["Set-Cookie"] = kept
        # A rendered page is made of answers that have been checked, and the rest carry no page.
        is_checked = not (
            "playwright" in request.meta or response.status in (304, 429, 430) or response.status >= 500
        )
        if is_checked and _LOGIN in request.meta:
            return response if await self._is_logged_in(request, response) else _again(request)
        return response

    async def _is_logged_in(self, request: Request, response: Response) -> bool:
        account, session = request.meta[_LOGIN]
        seen = await account.form.look(response)
        if seen is not Seen.LOGGED_IN and not await session.is_alive():
            return False
        if seen is Seen.LOGIN_LINK and response.status == 200 and not account.settings.login.check:
            raise TryAgain(
                "the page links to the login and nothing on it matches login.logged_in;"
                " if that is so for every visitor, give login.check"
            )
        account.note_good_page()
        await self._signs.check(request, response, has_sign=seen is Seen.LOGGED_IN)
        return True


def _choose_jar(request: Request, shop: ShopSettings | None, options: Mapping[str, str]) -> None:
    """Two commands, or two start URLs, may give one shop different currencies, which its cookies keep."""
    if shop or "headers" in options:
        request.meta[SESSION] = digest_of(shop and shop.name, options.get("headers"))
    if start := start_of(request):
        request.meta[SCOPE] = scope_of(start)


def _again(request: Request) -> Request:
    renewals = request.meta.get(_RENEWALS, 0) + 1
    if renewals > _MOST_RENEWALS:
        raise TryAgain("the login lapses whenever this page is asked for")
    again = request.replace(meta=request.meta | {_RENEWALS: renewals}, dont_filter=True)
    again.headers.pop("Cookie", None)
    return again


def _add_headers_and_cookies(
    request: Request, defaults: Mapping[str, str], own: ShopSettings | None, *, withholds_secrets: bool
) -> None:
    if not (defaults or own):
        return
    headers = without_secret_headers(defaults) if withholds_secrets else defaults
    headers = {name.title(): value for name, value in headers.items()}
    cookies = parse_cookies(headers.pop("Cookie", None))
    if own:
        withheld = own.secret_names if withholds_secrets else ()
        headers |= {name.title(): value for name, value in own.headers.items() if name not in withheld}
        cookies |= {name: value for name, value in own.cookies.items() if name not in withheld}
    if cookies:
        request.meta[_FIXED] = tuple(cookies)
        headers["Cookie"] = cookie_header(parse_cookies(request.headers.get("Cookie")) | cookies)
        request.headers.pop("Cookie", None)
    add_headers(request, headers)


def _start_shop_on_same_site(request: Request, options: Mapping[str, str]) -> ShopSettings | None:
    """A shop's other hosts, such as its API's, share its cookie jar."""
    entry = options.get("entry")
    if entry and "site" in options and cookie_site(entry) == cookie_site(request.url):
        return settings_for(options, entry)
    return None


def _require_url_login(request: Request, options: Mapping[str, str]) -> None:
    """It is never stored, so a page that another process takes up could be fetched logged out."""
    if options.get("http_auth") == urlparse_cached(request).netloc and "Authorization" not in request.headers:
        raise Fail("its start URL had a login; give that as HTTPAUTH_USER, HTTPAUTH_PASS and HTTPAUTH_DOMAIN")


def _is_for_robots(request: Request) -> bool:
    return current_lease() is None and urlparse_cached(request).path == "/robots.txt"


def _hide_keys_in_referer(request: Request, options: Mapping[str, str]) -> None:
    referer = header(request, "Referer")
    if "?" in referer and shop_of(referer) != shop_of(request.url):
        request.headers["Referer"] = without_keys(referer, options.get("entry", ""))
