"""Fills in a shop's login form, as a browser without scripts would."""

from collections.abc import Mapping
from typing import Any, Final
from urllib.parse import urljoin, urlsplit

from form2request import form2request
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse, XmlResponse
from scrapy.utils.response import response_status_message

from crawler.fetch.cache import READ_ONLY
from crawler.fetch.messages import header
from crawler.fetch.pace import CAN_POSTPONE
from crawler.fetch.sessions.jars import cookie_site
from crawler.fetch.sessions.meta import SESSION, side_meta
from crawler.frontier.verdicts import Fail, TryAgain
from crawler.processes.pool import Pool
from crawler.shops.access.pages import Seen, look_for_login
from crawler.shops.access.settings import ShopSettings

LOGIN_STEP: Final = "crawler_login_step"  # meta key: where the form may be sent, as `form_sites` gives it

_FORM_TRIES = 2  # one blank answer is no reason to give up on a shop


class LoginFailed(Fail):
    """Trying again would fare no better, and could get the account locked."""


class NoForm(LoginFailed):
    """No password has been sent. If the form was there before, the shop is having an outage."""


class LoginForm:
    def __init__(
        self, crawler: Crawler, settings: ShopSettings, options: Mapping[str, str], page: Request
    ) -> None:
        """`page` is the first that needed the login. Paths are taken to be on its host."""
        assert settings.login
        self._crawler = crawler
        self._settings = settings
        self._login = settings.login
        self._options = options
        self._page = page.url
        if is_downgrade(page.url, options):
            self._page = page.url.replace("http:", "https:", 1)
        self._url = urljoin(self._page, settings.login.url or "")
        # The user named these pages, which is why robots.txt has no say: most shops' forbid their login.
        self._meta = side_meta(page) | {READ_ONLY: True, CAN_POSTPONE: True}
        self._meta[LOGIN_STEP] = (cookie_site(self._url), cookie_site(self._page), urlsplit(self._url).scheme)

    def request(self, session: str, url: str | None = None) -> Request:
        return Request(url or self._page, meta=self._meta | {SESSION: session})

    async def log_in(self, session: str, *, is_first: bool) -> str:
        """Returns a page on which to check the session later."""
        if not self._login.url:
            if url := await self._check_page(session):
                return url
            raise LoginFailed("nothing matches login.logged_in; the cookie or header may have expired")
        for _ in range(_FORM_TRIES):
            page = await self._fetch(self.request(session, self._url))
            submission = self._filled_in(page, session)
            is_in = await self.look(page) is Seen.LOGGED_IN
            if is_in and is_first and submission:
                raise LoginFailed("login.logged_in also matches on the login page, before logging in")
            if submission or is_in:
                break
        else:
            raise NoForm(self._why_no_form(page))
        answer = await self._fetch(submission) if submission else page
        assert answer.request
        was_led_on = answer.request.method == "GET"
        if was_led_on and not self._login.check and await self.look(answer) is Seen.LOGGED_IN:
            return answer.url
        if url := await self._check_page(session):
            return url
        status = f" (HTTP {response_status_message(answer.status)})" if answer.status >= 400 else ""
        raise LoginFailed(
            f"after sending the form{status}, nothing matches login.logged_in;"
            " check the user name, the password and that selector"
        )

    async def is_logged_in(self, session: str, url: str) -> bool:
        return await self.look(await self._fetch(self.request(session, url))) is Seen.LOGGED_IN

    async def look(self, response: Response) -> Seen:
        if not isinstance(response, TextResponse) or isinstance(response, XmlResponse) or not response.body:
            return Seen.NOTHING
        page = (response.url, header(response, "Content-Type"), response.body)
        return await Pool.of(self._crawler).run(
            look_for_login, *page, self._options["site"], self._settings.shop
        )

    async def _check_page(self, session: str) -> str | None:
        for place in [self._login.check] if self._login.check else [self._page, "/"]:
            if await self.is_logged_in(session, url := urljoin(self._page, place)):
                return url
        return None

    async def _fetch(self, request: Request) -> Response:
        response = await self._crawler.engine.download_async(request)
        if response.status >= 500:
            raise TryAgain(f"cannot log in: HTTP {response_status_message(response.status)}")
        return response

    def _filled_in(self, page: Response, session: str) -> Request | None:
        """Of the forms that have every field, the smallest: a form to register has the same ones and more."""
        fields = self._settings.fields
        forms = [(len(names), form) for form, names in _forms(page) if names >= fields.keys()]
        if not forms:
            return None
        form = min(forms, key=lambda pair: pair[0])[1]
        # Always a POST, since a GET would put the password in a URL.
        sent = form2request(form, fields, method="POST", enctype="application/x-www-form-urlencoded")
        headers = {**dict(sent.headers), "Referer": page.url, "Origin": page.urljoin("/").removesuffix("/")}
        return Request(
            sent.url, method="POST", headers=headers, body=sent.body, meta=self._meta | {SESSION: session}
        )

    def _why_no_form(self, page: Response) -> str:
        if page.status >= 400:
            return f"{self._url} answers HTTP {response_status_message(page.status)}"
        found = [names for form, names in _forms(page) if form.css("input[type=password]")]
        hint = f"; its login form has {', '.join(sorted(found[0]))}" if found else ""
        return f"no form on {self._url} has the fields {', '.join(self._settings.fields)}{hint}"


def check_destination(request: Request) -> None:
    """A form's action, or a redirect that repeats the POST, must not take the password elsewhere."""
    *sites, scheme = request.meta[LOGIN_STEP]
    target = urlsplit(request.url)
    if request.method == "POST" and (
        cookie_site(request.url) not in sites or target.scheme not in (scheme, "https")
    ):
        raise LoginFailed(f"the form would send the password to {target.scheme}://{target.netloc}")


def is_downgrade(url: str, options: Mapping[str, str]) -> bool:
    """Whether a shop that the user gave as https is about to be asked in the clear."""
    entry = options.get("entry", "")
    return url.startswith("http:") and entry.startswith("https:") and cookie_site(url) == cookie_site(entry)


def _forms(page: Response) -> list[tuple[Any, set[str]]]:
    forms = page.css("form") if isinstance(page, HtmlResponse) else ()
    return [(form, set(form.xpath(".//*[self::input or self::select]/@name").getall())) for form in forms]
