"""A shop gets the cookies that RFC 6265 would send it."""

import pytest
from scrapy import Request
from scrapy.http import Response

from crawler.fetch.sessions.cookies import LocalCookiesMiddleware
from crawler.fetch.sessions.jar import SharedJar

SHOP, BRANCH = "https://shop.com/", "https://de.shop.com/"


@pytest.mark.parametrize(
    ("answers", "url", "sent"),
    [
        ([(SHOP, "a=1")], SHOP, "a=1"),
        ([(SHOP, "a=1")], BRANCH, None),
        ([(SHOP, "a=1; Domain=shop.com")], BRANCH, "a=1"),
        ([(BRANCH, "a=1; Domain=shop.com")], SHOP, "a=1"),
        ([(SHOP, "a=1"), (SHOP, "a=2; Domain=shop.com")], SHOP, "a=2"),
        ([(SHOP, "a=1; Domain=.shop.com"), (SHOP, "a=2")], SHOP, "a=2"),
        ([(SHOP, "a=1; Domain=.shop.com"), (SHOP, "a=2")], BRANCH, None),
        ([(SHOP, "a=1"), (SHOP, "a=; Domain=shop.com; Max-Age=0")], SHOP, None),
        ([(SHOP, "a=1"), (SHOP, "a=2; Path=/p")], f"{SHOP}p/1", "a=2; a=1"),
        ([(SHOP, "a=1; Path=/p")], f"{SHOP}products", None),
        ([(f"{SHOP}de/start", "a=1")], f"{SHOP}en/", None),
        ([(SHOP, "a=1; Secure")], "http://shop.com/", None),
        ([(SHOP, "a=1; Domain=de.shop.com")], BRANCH, None),
        ([("https://a.myshopify.com/", "a=1; Domain=myshopify.com")], "https://b.myshopify.com/", None),
        ([("http://localhost/", "a=1")], "http://localhost/", "a=1"),
        ([("http://127.0.0.1/", "a=1")], "http://127.0.0.1/", "a=1"),
    ],
)
def test_what_is_sent_back(answers, url, sent):
    middleware, request = LocalCookiesMiddleware(), Request(url)
    middleware.jars[None] = SharedJar(None, 0, "shop.com", is_for_shop=True).cookies
    for origin, cookie in answers:
        middleware.process_response(Request(origin), Response(origin, headers={"Set-Cookie": cookie}))

    middleware.process_request(request)

    assert request.headers.get("Cookie") == (sent and sent.encode())
