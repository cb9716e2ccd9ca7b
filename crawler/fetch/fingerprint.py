"""When two requests are for the same page."""

from hashlib import blake2b

from scrapy import Request
from w3lib.url import canonicalize_url

from crawler.urls import without_tracking


class Fingerprinter:
    """Fragments, tracking parameters and the order of the other parameters make no new page."""

    def fingerprint(self, request: Request) -> bytes:
        url = canonicalize_url(without_tracking(request.url))
        return blake2b(f"{request.method} {url} ".encode() + request.body, digest_size=20).digest()
