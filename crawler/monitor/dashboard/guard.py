"""Keeps other websites and strangers out.

With no token the server is on loopback and answers only to loopback's names, which defeats DNS rebinding.
A token travels in a header and never in a cookie, so no other site can have a browser send it.
"""

import secrets
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_from_this_machine(request: web.Request) -> bool:
    """False behind a proxy, which either passes on its own host name or adds a forwarding header."""
    is_forwarded = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For"))
    return is_loopback(_hostname(request.host)) and not is_forwarded


def guard(token: str | None) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not token and not is_loopback(_hostname(request.host)):
            raise web.HTTPForbidden(text="with no token, the dashboard answers only to localhost")
        if request.match_info.route.name != "page":  # which is the same for everyone
            if _is_from_another_site(request):
                raise web.HTTPForbidden(text="another website may not use the dashboard")
            if token and not _has_token(request, token):
                raise web.HTTPUnauthorized(
                    text="send CRAWLER_DASHBOARD_TOKEN as a Bearer token",
                    headers={"WWW-Authenticate": "Bearer"},
                )
        # A form cannot send this type, and another site's script would have to ask first.
        if request.method == "POST" and request.content_type != "application/json":
            raise web.HTTPForbidden(text="an action needs Content-Type: application/json")
        return await handler(request)

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_from_another_site(request: web.Request) -> bool:
    origin = request.headers.get("Origin")
    if origin is not None and origin.partition("://")[2] != request.host:
        return True
    return request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")


def _has_token(request: web.Request, token: str) -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(
        given.strip().encode(errors="replace"), token.encode(errors="replace")
    )
