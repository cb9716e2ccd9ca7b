"""Python's cookie jar, held to RFC 6265 where it would otherwise follow Netscape's older rules."""

from contextlib import suppress
from http import cookiejar

from scrapy.http.cookies import CookieJar


class StrictCookieJar(CookieJar):
    """A cookie that names no domain goes back only to the host that set it."""

    def __init__(self) -> None:
        policy = cookiejar.DefaultCookiePolicy
        super().__init__(policy(strict_ns_domain=policy.DomainStrictNonDomain))
        self.jar = _OneForEachName(self.policy)


class _OneForEachName(cookiejar.CookieJar):
    """Python files a cookie under `shop.com` or `.shop.com`. To the RFC that is one domain."""

    def set_cookie(self, cookie: cookiejar.Cookie) -> None:
        self.clear(cookie.domain, cookie.path, cookie.name)
        super().set_cookie(cookie)

    def clear(self, domain: str | None = None, path: str | None = None, name: str | None = None) -> None:
        if domain is None:
            super().clear()
            return
        for spelling in (domain.lstrip("."), f".{domain.lstrip('.')}"):
            with suppress(KeyError):
                super().clear(spelling, path, name)
