"""The quick ways with a plain URL give what Scrapy's own would."""

import random

from scrapy import Request

from crawler.frontier.entries import new_request

ORIGINS = [
    "http://shop.test",
    "https://a-1.shop.test",
    "http://127.0.0.1",
    "https://u:p@shop.test",
    "http://Shop.test",
]
PORTS = ["", "", ":80", ":443", ":8000", ":080", ":0443", ":"]
PIECES = [*"/////??&&==..%+~-_a1Z", "%20", "%zz", "%7e", "..", "#", " ", "é", ";", "[", "'"]


def urls():
    chance = random.Random(1)
    for _ in range(5000):
        yield (
            chance.choice(ORIGINS)
            + chance.choice(PORTS)
            + "/"
            + "".join(chance.choices(PIECES, k=chance.randint(0, 6)))
        )


def test_a_request_has_the_same_url_and_meta():
    for url in urls():
        ours, stock = new_request(url, {"depth": 1}), Request(url, meta={"depth": 1})
        assert (ours.url, ours.meta) == (stock.url, stock.meta)
