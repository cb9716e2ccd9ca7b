"""Tells a whole body from one that was cut short where HTTP itself does not, and unpacks it on the way."""

import re
import zlib
from collections.abc import Callable
from typing import Any

import brotli
import orjson
from scrapy.exceptions import ResponseDataLossError
from scrapy.http import Response
from scrapy.responsetypes import responsetypes

from crawler.fetch.zstd import zstd

_END_OF_PAGE = re.compile(rb"(?i)</(html|body)\s*>")
_START_OF_PAGE = re.compile(rb"(?i)<(!doctype\s+html|html)\b")
_OPTIONAL_END_TAG = re.compile(rb"(?i)</(head|p|li)>")  # a page that writes these would write </body> too
_CONTAINER = re.compile(rb"(?i)<(/?)(?:div|main|script|section|table|ul)[\s>]")
_XML_ROOT = re.compile(rb"<([A-Za-z][\w:.-]*)")
_OPENING = 2000  # bytes in which a body shows what it is


def whole(response: Response, limit: int) -> Response:
    """The response, unpacked. Raises ResponseDataLossError, which is retried, if it is not all there.

    Scrapy unpacks as much of a compressed body as has come, and takes a closed connection for the end.
    """
    headers = response.headers
    coding = b",".join(headers.getlist("Content-Encoding")).strip().lower()
    if coding in _DECODERS and response.body:
        return _unpacked(response, _DECODERS[coding], limit or 2**40)
    has_length = (
        "Content-Length" in headers or b"chunked" in (headers.get("Transfer-Encoding") or b"").lower()
    )
    if not has_length and response.status == 200 and _stops_short(response.body):
        raise ResponseDataLossError("the connection closed before the end of the page")
    return response


def _unpacked(response: Response, decode: Callable[[bytes, int], tuple[bytes, bool]], limit: int) -> Response:
    """What is too large or unusual is left as it came, for Scrapy to refuse or to make the best of."""
    try:
        body, has_ended = decode(response.body, limit + 1)
    except (zlib.error, brotli.error, zstd.ZstdError, ValueError):
        return response
    if len(body) > limit:
        return response
    if not has_ended and not _END_OF_PAGE.search(body[-_OPENING:]):  # some servers omit only the checksum
        raise ResponseDataLossError("the compressed page ends too early")
    headers = response.headers.copy()
    del headers["Content-Encoding"]
    cls = responsetypes.from_args(headers=headers, url=response.url, body=body)
    kept: dict[str, Any] = {name: getattr(response, name) for name in Response.attributes}
    kept.update(headers=headers, body=body)
    return cls(**kept)


def _inflate(data: bytes, most: int) -> tuple[bytes, bool]:
    has_header = data[:2] == b"\x1f\x8b" or (
        data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    )
    decoder = zlib.decompressobj(zlib.MAX_WBITS | 32 if has_header else -zlib.MAX_WBITS)
    body = decoder.decompress(data, most)
    if decoder.unused_data.startswith(b"\x1f\x8b"):
        raise ValueError("several streams")
    return body, decoder.eof


def _unbrotli(data: bytes, most: int) -> tuple[bytes, bool]:
    decoder = brotli.Decompressor()
    body = decoder.process(data, output_buffer_limit=most)
    while (
        len(body) < most
        and not decoder.is_finished()
        and (more := decoder.process(b"", output_buffer_limit=most))
    ):
        body += more
    return body, decoder.is_finished()


def _unzstd(data: bytes, most: int) -> tuple[bytes, bool]:
    decoder = zstd.ZstdDecompressor()
    body = decoder.decompress(data, most)
    if decoder.unused_data:
        raise ValueError("several frames")
    return body, decoder.eof


_DECODERS = {b"gzip": _inflate, b"x-gzip": _inflate, b"deflate": _inflate, b"br": _unbrotli, b"zstd": _unzstd}


def _stops_short(body: bytes) -> bool:
    """For a body with no stated length, which only its own syntax can vouch for."""
    text = body.removeprefix(b"\xef\xbb\xbf").strip()
    opening = text[:_OPENING]
    if opening.startswith((b'{"', b"[{", b"{\n", b"[\n", b'{ "')):
        return not _is_json(text)
    if _START_OF_PAGE.search(opening):
        return not _END_OF_PAGE.search(text) and (bool(_OPTIONAL_END_TAG.search(text)) or _is_left_open(text))
    if opening.startswith(b"<?xml") and (root := _XML_ROOT.search(opening)):
        return b"</" + root[1] not in text[-_OPENING:] and not (
            text.endswith(b"/>") and text.count(b"<") <= 2
        )
    return opening.startswith(b"<") and _is_left_open(text)


def _is_left_open(html: bytes) -> bool:
    tags = _CONTAINER.findall(html)
    return not html.endswith(b">") or tags.count(b"") > tags.count(b"/")


def _is_json(text: bytes) -> bool:
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError as error:
        return "unexpected end" not in error.msg  # any other fault is for its reader to judge
    return True
