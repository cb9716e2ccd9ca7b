"""A response as the cache holds it."""

from dataclasses import dataclass
from typing import Self

import msgpack
import zstandard
from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

FORMAT = 1  # part of every key, so that entries of another format are simply missed

_COMPRESSOR = zstandard.ZstdCompressor(level=1)


@dataclass(slots=True)
class Entry:
    fetched: float  # when the site last sent or confirmed it
    status: int
    headers: dict[bytes, list[bytes]]
    body: bytes
    flags: list[str]

    @classmethod
    def of(cls, response: Response, fetched: float) -> Self:
        return cls(fetched, response.status, dict(response.headers), response.body, list(response.flags))

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return cls(*msgpack.unpackb(zstandard.decompress(packed)))

    def pack(self) -> bytes:
        fields = [self.fetched, self.status, self.headers, self.body, self.flags]
        return _COMPRESSOR.compress(msgpack.packb(fields))

    def conditions(self) -> dict[bytes, bytes]:
        """The headers that ask the site whether this is still its page."""
        pairs = ((b"Etag", b"If-None-Match"), (b"Last-Modified", b"If-Modified-Since"))
        return {
            ask: self.headers[name][0] for name, ask in pairs if name in self.headers and self.status == 200
        }

    def response(self, request: Request) -> Response:
        headers = Headers(self.headers)
        cls = responsetypes.from_args(headers=headers, url=request.url, body=self.body)
        return cls(
            request.url, status=self.status, headers=headers, body=self.body, flags=[*self.flags, "cached"]
        )
