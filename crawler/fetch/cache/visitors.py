"""Who a request's page was made for, so that one login's page never reaches another.

The cookies themselves will not do as a key: shops hand out new ones on every visit, and nothing would
ever be found again. But what a shop hands out follows from what the visitor brought: the cookies that
the user supplied, and the URL by which the run came in, which may choose a currency or hold a token.
"""

from dataclasses import dataclass, field

from scrapy import Request
from scrapy.http import Response


@dataclass(slots=True)
class Visitor:
    """One cookie jar on one host."""

    brought: set[bytes] = field(default_factory=set)  # name=value of cookies that the site did not set
    given: dict[bytes, str] = field(default_factory=dict)  # name -> key of the page that first set it
    # A form may have logged it in without changing its cookies, so nothing tells it from others.
    has_posted: bool = False

    def note_request(self, request: Request) -> None:
        for pair in _cookies(request):
            if request.cookies or pair.partition(b"=")[0] not in self.given:
                self.brought.add(pair)

    def note_response(self, response: Response, key: str) -> None:
        for cookie in response.headers.getlist("Set-Cookie"):
            self.given.setdefault(cookie.partition(b"=")[0].strip(), key)

    def identity(self, entry_url: str) -> list[bytes]:
        return [entry_url.encode(), *sorted(self.brought)]


def _cookies(request: Request) -> list[bytes]:
    return [pair.strip() for header in request.headers.getlist("Cookie") for pair in header.split(b";")]
