"""Requests as the queue holds them. A body is the URL, followed only by what differs from a bare request."""

import re
import zlib
from hashlib import blake2b
from typing import Any, Final, NamedTuple

import msgpack
from scrapy import Request, Spider
from scrapy.utils.httpobj import urlparse_cached

from crawler.frontier import values

STAGE: Final = "crawler_stage"  # meta key: the stage that a request is for, if not its parent's
# Meta key: texts that stand for what the parent page held. The request is queued only if the run has
# not met them all before, which ends a pager that goes on for ever.
NEWS: Final = "crawler_news"
# Meta key: if true, the request is parked until the run has nothing else to do. See lua/shared/parked.lua.
LAST: Final = "crawler_last"
# Meta key: a text such as `currency=GBP`. One address is queued once in each edition, and not once a run.
EDITION: Final = "crawler_edition"
START: Final = "s"  # precedes the fingerprint of a start request that has dont_filter; see lua/seed.lua
FEED_MARKER: Final = b"\xc1"  # the one byte that msgpack never uses; a raw feed entry follows

_VERBATIM: Final = "verbatim_url"  # Scrapy's meta key
_ESCAPED: Final = re.compile(
    r"https?://[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63})*(?::[1-9]\d{0,3}|:[1-5]\d{4})?"
    r"(?:/(?!\.|%2[eE])[\w%.~-]*)+(?:\?[\w%.~=&+-]+)?",
    re.ASCII,
)
_UNSAID: Final = {"method": "GET", "encoding": "utf-8"}

# A Referer or a search's URL mostly repeats the page's own, so a body with more than a URL is deflated.
# The dictionary is part of the stored format. It is addressed from its end, so add to its start only.
_DEFLATED: Final = b"z"
_DICTIONARY: Final = (
    b"\xa4task\xa7reviews\xa8declared\xa5shown\xa4read\xa4size\xa8promised\xc3\xa4task\xa7product\xa4card"
    b"\xa6digest\xabis_promised\xc3\xaais_counted\xc3\xa7is_owed\xc3\xadholds_context\xc3\xa9is_walked\xc3"
    b"dont_filter\xc3\xa8callback\xa5parse\xa7errback\xabretry_times.html?page=/reviews/products//search?q="
    b"\xa9fallbacks\xa6source\xa6before\xa7product\xa5found\xa9cb_kwargs\x81\xa5found"
    b"\x83\xa7headers\x81\xc4\x07Referer\x91\xc4\xa4meta\x81\xa5depth\x01\xa9cb_kwargshttp://https://www."
)
_RAW_DEFLATE: Final = -11  # no header or checksum, and a window small enough to set up quickly


class QueueEntry(NamedTuple):
    """A page on its way into the queue; see lua/shared/offer.lua."""

    stage: str
    priority: int
    host: str
    body: bytes
    fingerprint: str  # empty to pass the seen-set
    news: list[str] | None = None
    distance: int = 0  # from the start; a page that was only seen farther away is queued again
    last: bool = False  # see LAST


def host_of(request: Request) -> str:
    """What lanes and the pace are kept for: the host's name, and its port unless that is the usual one."""
    return urlparse_cached(request).netloc.rpartition("@")[2].removesuffix(":80").removesuffix(":443")


def short_fingerprint(fingerprint: bytes, scope: str) -> str:
    """A signed 64-bit number, which Redis keeps in 8 bytes."""
    digest = blake2b(fingerprint + scope.encode(), digest_size=8).digest()
    return str(int.from_bytes(digest, signed=True))


def from_request(request: Request, stage: str, fingerprint: str, spider: Spider | None = None) -> QueueEntry:
    fields = request.to_dict(spider=spider)
    fields["meta"] = {name: value for name, value in request.meta.items() if name not in (STAGE, NEWS, LAST)}
    if fields.pop("_class", None):
        fields["class"] = values.class_name(type(request))
    del fields["id"], fields["parent_id"]  # they count one process's requests, and mean nothing to another
    url, priority = fields.pop("url"), fields.pop("priority")
    fields = {name: value for name, value in fields.items() if value and _UNSAID.get(name) != value}
    news = request.meta.get(NEWS)
    news = news and [short_fingerprint(text.encode(), NEWS) for text in news]
    body, last = _body(url, fields), bool(request.meta.get(LAST))
    return QueueEntry(stage, int(priority), host_of(request), body, fingerprint, news, last=last)


def to_request(body: bytes, priority: int, spider: Spider) -> Request:
    url, fields = _parts(body)
    cls = Request
    if name := fields.pop("class", None):
        cls = values.known_class(name, lambda candidate: issubclass(candidate, Request))
    for role in fields.keys() & {"callback", "errback"}:
        fields[role] = getattr(spider, fields[role])
    return (new_request if cls is Request else cls)(url=url, priority=priority, **fields)


def new_request(url: str, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
    """As `Request`, but quicker for a URL that has nothing to escape."""
    if not _ESCAPED.fullmatch(url) or (meta and _VERBATIM in meta):
        return Request(url, meta=meta, **fields)
    request = Request(url, meta={**(meta or {}), _VERBATIM: True}, **fields)
    del request.meta[_VERBATIM]
    return request


def url_of(body: bytes) -> str:
    """The page's URL, or a feed entry's text. It needs none of the spider's classes."""
    if body.startswith(FEED_MARKER):
        return body[1:].decode(errors="replace")
    return str(msgpack.unpackb(_inflated(body), strict_map_key=False, unicode_errors="replace")[0])


def with_meta(body: bytes, **changes: int) -> bytes:
    """The body with these counters in its meta. A counter of 0 is left out."""
    url, fields = _parts(body)
    meta = fields.get("meta", {}) | changes
    fields["meta"] = {name: value for name, value in meta.items() if name not in changes or value}
    return _body(url, fields)


def _body(url: str, fields: dict[str, Any]) -> bytes:
    if not fields:
        return values.pack([url])
    deflater = zlib.compressobj(wbits=_RAW_DEFLATE, memLevel=2, zdict=_DICTIONARY)
    return _DEFLATED + deflater.compress(values.pack([url, fields])) + deflater.flush()


def _inflated(body: bytes) -> bytes:
    if not body.startswith(_DEFLATED):
        return body
    return zlib.decompressobj(_RAW_DEFLATE, _DICTIONARY).decompress(body[1:])


def _parts(body: bytes) -> tuple[str, dict[str, Any]]:
    url, *fields = values.unpack(_inflated(body))
    return url, fields[0] if fields else {}
