"""When two requests are for the same page."""

from functools import lru_cache
from hashlib import blake2b
from urllib.parse import unquote_to_bytes

from scrapy import Request

from crawler.urls import without_tracking


class Fingerprinter:
    """Fragments, tracking parameters, the order of the others and the style of escapes make no new page."""

    def fingerprint(self, request: Request) -> bytes:
        return blake2b(_page(request.method, request.url) + request.body, digest_size=20).digest()


@lru_cache(maxsize=1024)  # asked when a page is found, and again by the cache when it is fetched
def _page(method: str, url: str) -> bytes:
    # A request's URL is already normalised in all other ways.
    address, _, query = without_tracking(url).partition("?")
    segments = [unquote_to_bytes(segment) for segment in address.split("/")]
    if len(segments) == 3:  # no path at all
        segments.append(b"")
    pairs = (pair.partition("=") for pair in query.replace("+", " ").split("&"))
    parameters = sorted((unquote_to_bytes(name), unquote_to_bytes(value)) for name, _, value in pairs)
    return repr((method, segments, parameters)).encode()
