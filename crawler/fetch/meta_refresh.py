"""Scrapy's meta refresh, without decoding on the event loop every page that has none."""

from scrapy import Request
from scrapy.downloadermiddlewares import redirect
from scrapy.http import Response

_HEAD = 16_384  # bytes that hold the 4,096 characters that Scrapy looks at


class MetaRefreshMiddleware(redirect.MetaRefreshMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if b"refresh" not in response.body[:_HEAD].lower():
            return response
        return super().process_response(request, response)
