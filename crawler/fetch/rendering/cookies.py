"""Carries the session's cookies into a browser, and what its scripts changed back out."""

from collections.abc import Iterable, Mapping
from http.cookiejar import Cookie
from typing import Any
from urllib.parse import urlsplit

from crawler.urls import is_secret_name, without_secrets

BrowserCookie = Mapping[str, Any]  # as Playwright takes and gives them


def for_browser(url: str, jar: Iterable[Cookie], supplied: Mapping[str, str]) -> list[BrowserCookie]:
    """The user's own cookies win, and scripts cannot read those of them that may be secret."""
    hostname = urlsplit(url).hostname or ""
    cookies: list[BrowserCookie] = [
        {
            "name": cookie.name,
            "value": cookie.value or "",
            "domain": _domain(cookie, hostname),
            "path": cookie.path,
            "secure": cookie.secure,
            "httpOnly": any(map(cookie.has_nonstandard_attr, ("HttpOnly", "httponly", "HTTPOnly"))),
        }
        for cookie in jar
        if cookie.name not in supplied
    ]
    for name, value in supplied.items():
        is_secret = is_secret_name(name) or without_secrets(value) != value
        cookie = {"name": name, "value": value, "domain": hostname, "path": "/", "httpOnly": is_secret}
        cookies.append(cookie | {"secure": url.startswith("https:")})
    return cookies


def changes(before: Iterable[BrowserCookie], after: Iterable[BrowserCookie]) -> list[str]:
    """As Set-Cookie headers, which the jar takes, and the cache repeats with the rendered page."""
    known = set(map(_header, before))
    return [header for header in map(_header, after) if header not in known]


def _domain(cookie: Cookie, hostname: str) -> str:
    """Python adds .local to a name with no dot, and may put a dot before an address."""
    is_address = hostname.replace(".", "").isdigit()
    return hostname if is_address or cookie.domain == f"{hostname}.local" else cookie.domain


def _header(cookie: BrowserCookie) -> str:
    parts = [f"{cookie['name']}={cookie['value']}", f"Path={cookie['path']}"]
    if cookie["domain"].startswith("."):
        parts.append(f"Domain={cookie['domain']}")
    parts += [flag for key, flag in (("secure", "Secure"), ("httpOnly", "HttpOnly")) if cookie.get(key)]
    return "; ".join(parts)
