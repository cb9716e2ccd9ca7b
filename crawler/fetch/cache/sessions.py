"""Keeps one session's pages from another.

The cookies themselves will not do as a key: shops hand out new ones on every visit, and nothing would ever
be found again. So pages are told apart in two steps.

1. The key holds what the user chose: headers, cookies and login. Once cookies are in play it also holds
   the *start*, which is the start URL and the query, since those may choose a currency or a search.
2. An entry names its *session*, by the run that was given its first cookie. A later run that takes that
   cookie from the cache goes on with the session, and may use its pages. A run that asks the shop for a
   new cookie begins another.
"""

from functools import partial

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.digests import digest_of
from crawler.fetch.cache.entry import FORMAT, Entry
from crawler.fetch.sessions.cookies import supplied_cookies, uses_jar
from crawler.fetch.sessions.jars import Jars
from crawler.fetch.sessions.meta import ACCOUNT, options_of, start_of
from crawler.frontier.lease import current_lease
from crawler.items import shop_of

_digest = partial(digest_of, size=16)
# Request headers that do not choose the page. Any other might be a login, such as X-Api-Key.
_INCIDENTAL = frozenset((b"Accept-Encoding", b"Cookie", b"Proxy-Authorization", b"Referer", b"User-Agent"))
# Notes in the cookie jar.
_SESSION, _FIRST_KEY, _POSTED = "session", "first-key", "posted"


class SessionView:
    """The cache as one request may see it."""

    def __init__(self, crawler: Crawler, request: Request) -> None:
        lease = current_lease()
        options = options_of(request)
        supplied = supplied_cookies(request)
        self._jar = Jars.of(crawler).for_request(request) if uses_jar(request) else None
        self._run = str(lease.run if lease else 0)
        self._account = request.meta.get(ACCOUNT)
        self._start = _digest(start_of(request) or options.get("entry"), options.get("query"))
        has_cookies = self._jar is not None and len(self._jar.cookies) > 0
        self._cookies = _digest(request.headers.get("Cookie")) if has_cookies else ""
        headers = ((name.title(), values) for name, values in request.headers.items())
        page = (
            FORMAT,
            crawler.request_fingerprinter.fingerprint(request),
            sorted(header for header in headers if header[0] not in _INCIDENTAL),
            "playwright" in request.meta and [options.get("query")],  # which a browser may type
            (sorted(supplied.items()), request.cookies, request.meta.get("cookiejar"), self._account),
        )
        shop, digest = shop_of(request.url), _digest(page)
        self._without_cookies = f"{shop}/{digest}"  # the shop is in clear, so that `forget` can find it
        self._with_cookies = f"{shop}/{_digest(digest, self._start)}"

    @property
    def is_closed(self) -> bool:
        """After a POST: a form may have logged the session in, and nothing in the key would tell."""
        return self._jar is not None and self._jar.note(_POSTED) is not None

    def close(self) -> str | None:
        """Gives the entry that would hand this session's cookie to a later run."""
        if self._jar is None or self.is_closed:
            return None
        self._jar.set_note(_POSTED, "1")
        return self._jar.note(_FIRST_KEY)

    def keys(self, *, offline: bool) -> list[str]:
        # Whether the cookies had arrived by this page can differ from run to run.
        return [self._with_cookies] + [self._without_cookies] * (offline or not self._cookies)

    def owns(self, entry: Entry, *, offline: bool) -> bool:
        """Whether the entry is what this session would be given."""
        if entry.cookies == self._cookies or self._account:
            return True
        session = self._jar.note(_SESSION) if self._jar is not None else None
        if not entry.session:
            return offline and entry.start == self._start
        return entry.session == session or (offline and session is None)

    def join(self, entry: Entry) -> None:
        """Goes on with the session of an entry that is about to be used, unless the run has one."""
        if entry.session and self._jar is not None:
            self._jar.set_note_if_absent(_SESSION, entry.session)
            self._jar.set_note_if_absent(_FIRST_KEY, self._with_cookies)

    def label(self, entry: Entry) -> str:
        """Marks an entry that the site has just sent or confirmed, and says where to store it."""
        if self._account:  # a later run has a login of its own, whose cookies must stay
            entry.headers.pop(b"Set-Cookie", None)
        entry.start, entry.cookies = self._start, self._cookies
        if self._jar is None or not (self._cookies or b"Set-Cookie" in entry.headers):
            return self._without_cookies
        entry.session = self._jar.note(_SESSION) or entry.session or self._run
        self.join(entry)
        return self._with_cookies

    def begin_session(self, response: Response) -> None:
        """For an answer that is not stored, but whose cookies the session takes all the same."""
        if self._jar is not None and "Set-Cookie" in response.headers:
            self._jar.set_note_if_absent(_SESSION, self._run)

    @property
    def sent_cookies(self) -> bool:
        return bool(self._cookies)
