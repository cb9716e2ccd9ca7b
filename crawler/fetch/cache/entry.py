"""A response as the cache holds it."""

from dataclasses import dataclass
from typing import Self

import msgpack
from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from crawler.fetch.zstd import zstd

FORMAT = 2  # part of every key, so that entries of another format are simply missed

_COMPRESSOR = zstd.ZstdCompressor(
    options={zstd.CompressionParameter.compression_level: 1, zstd.CompressionParameter.checksum_flag: True}
)
_CONDITIONS = {b"Etag": b"If-None-Match", b"Last-Modified": b"If-Modified-Since"}


@dataclass(slots=True)
class Entry:
    fetched: float  # when the site last sent or confirmed it
    url: str  # less any keys
    status: int
    headers: dict[bytes, list[bytes]]  # with names in title case
    body: bytes
    flags: list[str]
    # See sessions.py.
    start: str = ""
    session: str = ""
    cookies: str = ""

    def __post_init__(self) -> None:
        self.headers = {name.title(): values for name, values in self.headers.items()}

    @classmethod
    def unpack(cls, packed: bytes) -> Self | None:
        """None if it is damaged."""
        try:
            return cls(*msgpack.unpackb(zstd.decompress(packed)))
        except (zstd.ZstdError, ValueError, TypeError, MemoryError):
            return None

    def pack(self) -> bytes:
        return _COMPRESSOR.compress(
            msgpack.packb([getattr(self, name) for name in self.__slots__]), _COMPRESSOR.FLUSH_FRAME
        )

    def conditions(self) -> dict[bytes, bytes]:
        """The headers that ask the site whether this is still its page."""
        names = _CONDITIONS.keys() & self.headers.keys() if self.status == 200 else ()
        return {_CONDITIONS[name]: self.headers[name][0] for name in names}

    def response(self, request: Request) -> Response:
        headers = Headers(self.headers)
        cls = responsetypes.from_args(headers=headers, url=request.url, body=self.body)
        return cls(
            request.url, status=self.status, headers=headers, body=self.body, flags=[*self.flags, "cached"]
        )
