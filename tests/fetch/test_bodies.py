"""A body that is cut short is a failed download, also where HTTP itself does not say so."""

import gzip
import random
import zlib
from contextlib import closing

import brotli
import pytest
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import HtmlResponse, Response

from crawler.fetch.bodies import whole
from crawler.fetch.zstd import zstd
from tests.sessions.shops import RawSite, prices
from tests.support.site import Reply, listing_page, product_page

LIMIT = 2**20
FILLER = "".join(f"<p>{random.Random(number).getrandbits(200):x}</p>" for number in range(200))
PAGE = product_page("Kettle", extra=FILLER).encode()
PACKERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd.compress),
]


def received(body, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return whole(Response("http://shop.test/", body=body, headers=headers), LIMIT)


@pytest.mark.parametrize(("coding", "pack"), PACKERS)
def test_a_compressed_body_is_unpacked_whole_or_not_at_all(coding, pack):
    packed, bomb = pack(PAGE), pack(b" " * 20 * LIMIT)

    page = received(packed, Content_Encoding=coding, Content_Type="text/html")

    assert (type(page), page.body, "Content-Encoding" in page.headers) == (HtmlResponse, PAGE, False)
    assert received(bomb, Content_Encoding=coding).body == bomb
    for end in random.Random(1).sample(range(20, len(packed) - 100), 20):
        with pytest.raises(ResponseDataLossError):
            received(packed[:end], Content_Encoding=coding, Content_Length=end)


@pytest.mark.parametrize(
    "body",
    [
        PAGE,
        b'{"reviews": [{"body": "It boils", "rating": 4.5, "verified": true, "reply": null}], "more": false}',
        b'<?xml version="1.0"?><urlset><url><loc>http://shop.test/1</loc></url><url></url></urlset>',
        b"<div class='reviews'><div>It boils</div><div>It pours well, and it is quiet enough</div></div>",
    ],
    ids=["page", "json", "xml", "fragment"],
)
def test_a_body_with_no_length_must_end_as_its_syntax_requires(body):
    assert received(body).body == body
    for end in range(30, len(body) - 8, 1 if len(body) < 200 else 37):
        assert received(body[:end], Content_Length=end).body == body[:end]
        with pytest.raises(ResponseDataLossError):
            received(body[:end])


@pytest.mark.parametrize(
    "body", [b"<!doctype html><title>A</title><div><p>Minified</div>", b"User-agent: *", b"", b'{"a": 1} x']
)
def test_what_may_be_whole_is_taken_as_whole(body):
    assert received(body).body == body


def test_a_page_that_is_always_cut_fails_after_its_retries_and_is_never_cached(cli, cleanup):
    def answer(asked):
        is_cut = is_ailing and (asked.path != "/p/once" or len(site.asked_for("/p/once")) == 1)
        if asked.path == "/search":
            return listing_page("/p/gzip", "/p/plain", "/p/once")
        body = gzip.compress(PAGE) if asked.path == "/p/gzip" else PAGE
        headers = {"Content-Encoding": "gzip"} if asked.path == "/p/gzip" else {}
        return Reply(body[: len(body) // 2] if is_cut else body, headers=headers)

    is_ailing, site = True, cleanup.enter_context(closing(RawSite(answer)))

    assert "2 pages failed" in cli.crawl(f"{site.url}/search", status=3).cause
    assert [row["url"] for row in cli.rows("products")] == [f"{site.url}/p/once"]
    assert len(site.asked_for("/p/gzip")) == len(site.asked_for("/p/plain")) == 4

    is_ailing = False
    cli.crawl(f"{site.url}/search")
    assert (len(cli.rows("products")), prices(cli), len(site.asked_for("/p/gzip"))) == (3, ["10.00"], 5)
